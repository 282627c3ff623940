"""One module for each `phrasewright` command.

A module's docstring is its help: a summary line, then details and an example. It defines
`add_arguments(parser)` and `run(args)`.
"""

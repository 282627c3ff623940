"""What later stages can subscribe to. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `project` and `user`: the user has left the project, or has a role that cannot judge.
judge_withdrawn = Signal()

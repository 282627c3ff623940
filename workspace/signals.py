"""What later stages can subscribe to. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `project` and `user`: the user has left the project, or has a role that cannot judge.
judge_withdrawn = Signal()

# With `project`: it has been deleted, and nothing of it may be shown while its rows are purged.
project_closed = Signal()

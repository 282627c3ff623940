"""What later stages can subscribe to. Each is sent inside the change's transaction."""

from typing import NamedTuple

from django.dispatch import Signal

from annotation.models import Decision, Item


class DecisionChange(NamedTuple):
    item: Item
    decision: Decision | None  # None if the item was reopened
    was_admitted: bool


# With `campaign`, `changes` (a list of DecisionChange) and `user`, who is None for a rule.
decisions_changed = Signal()

# With `campaign`, before it and its items go.
campaign_deleting = Signal()

"""What later stages can subscribe to."""

from typing import NamedTuple

from django.db import transaction
from django.dispatch import Signal

from annotation.models import Campaign, Decision, Item


class DecisionChange(NamedTuple):
    item: Item
    decision: Decision | None  # None if the item was reopened
    was_admitted: bool


# With `campaign`, `changes` (a list of DecisionChange), `labels_before` (by item id) and `user`,
# who is None for a rule. Sent inside the decision's transaction.
decisions_changed = Signal()

# With `campaign`, after a judgement, a decision, new items or new settings have been committed.
campaign_changed = Signal()


def announce_change(campaign: Campaign) -> None:
    # Robust, so that a subscriber's failure cannot make a saved judgement look refused.
    transaction.on_commit(lambda: campaign_changed.send(Campaign, campaign=campaign), robust=True)

"""Expressions that a campaign need not be given: it has them, or they are settled already."""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import Q, QuerySet

from acquisition.services.known import KEY_SOURCES
from annotation.models import Campaign, Item
from workspace.models import Member

# Beyond this, reading all of a project's keys is quicker than asking about each.
ASKED_BY_NAME = 10_000
_JUDGED = ~Q(votes=0, label="")


class LeftOut:
    """`judged` adds what was judged under the same scheme, and `entries` what is in the lexicon."""

    def __init__(self, by: Member, campaign: Campaign, *, judged: bool, entries: bool) -> None:
        self.by, self.entries = by, entries
        self.taken = Q(campaign=campaign.pk or 0)
        if judged:
            alike = Q(campaign__fingerprint=campaign.fingerprint, campaign__kind=campaign.kind)
            self.taken |= alike & _JUDGED

    def among(self, keys: Sequence[str]) -> set[str]:
        items = Item.objects.filter(expression__project=self.by.project)
        found = _with_items(items.filter(self.taken), keys)
        if self.entries and (known := list(self._in_lexicon.intersection(keys))):
            # An entry that was imported or written by hand needs no judging. One that another
            # scheme admitted may still be asked about under this one.
            judged = items.filter(_JUDGED, campaign__kind="expression")
            found |= set(known) - _with_items(judged, known)
        return found

    @cached_property
    def _in_lexicon(self) -> set[str]:
        return set(KEY_SOURCES["in_lexicon"].keys(self.by))


def _with_items(items: QuerySet[Item], keys: Sequence[str]) -> set[str]:
    if len(keys) <= ASKED_BY_NAME:
        items = items.filter(expression__key__in=keys)
    return set(items.values_list("expression__key", flat=True)).intersection(keys)

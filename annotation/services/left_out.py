"""Expressions that a campaign need not be given: it has them, or they are settled already."""

from collections.abc import Collection
from functools import cached_property

import polars as pl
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
        taken = Q(campaign=campaign.pk or 0)
        if judged:
            taken |= _JUDGED & Q(
                campaign__fingerprint=campaign.fingerprint, campaign__kind=campaign.kind
            )
        items = Item.objects.filter(expression__project=by.project, campaign__project=by.project)
        self.taken = _Keys(items.filter(taken))
        self.judged_anyhow = _Keys(items.filter(_JUDGED, campaign__kind="expression"))

    def among(self, keys: Collection[str]) -> set[str]:
        found = self.taken.among(keys)
        if self.entries:
            # An entry that was imported or written by hand needs no judging. One that another
            # scheme admitted may still be asked about under this one.
            listed = self._in_lexicon
            known = set(listed.filter(listed.is_in(list(keys)))) - found
            found |= known - self.judged_anyhow.among(known)
        return found

    @cached_property
    def _in_lexicon(self) -> pl.Series:
        return KEY_SOURCES["in_lexicon"].keys(self.by)


class _Keys:
    """The expressions of some items."""

    def __init__(self, items: QuerySet[Item]) -> None:
        self.keys = items.values_list("expression__key", flat=True)

    def among(self, keys: Collection[str]) -> set[str]:
        if len(keys) <= ASKED_BY_NAME:
            return set(self.keys.filter(expression__key__in=keys))
        return set(keys).intersection(self.keys)  # the queryset keeps its rows for the next call

"""What a lexicographer should look at before a release."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import polars as pl
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from lexicon.entries.pairing import same_pos
from lexicon.models import Entry, Mention
from lexicon.services.finding import loaded
from lexicon.services.outline import entries_outline, told_apart
from workspace.errors import InputError
from workspace.models import Ability, Member

MAX_LISTED = 100
MAX_HOMOGRAPHS = 20


class BrokenRelation(NamedTuple):
    entry: Entry
    target: str


class Checks(NamedTuple):
    """The lists hold at most MAX_LISTED each; the last two are counts."""

    duplicates: list[tuple[Entry, Entry]]
    broken_relations: list[BrokenRelation]
    without_sense: int
    without_example: int


def lexicon_check(*, by: Member) -> Checks:
    by.require(Ability.CURATE)
    entries = entries_outline(by).filter(pl.col("status") != "rejected")
    return Checks(
        _duplicates(by, entries),
        _broken_relations(by, entries),
        len(entries) - int(entries["defined"].sum()),
        len(entries) - int(entries["exemplified"].sum()),
    )


def entries_tell_apart(*, by: Member, entries: Sequence[Entry]) -> None:
    """Record that look-alike entries differ, so that the checks stop listing them."""
    by.require(Ability.CURATE)
    if not 2 <= len(entries) <= MAX_HOMOGRAPHS:
        raise InputError(_("Choose from 2 to %d entries.") % MAX_HOMOGRAPHS, field="ids")
    Mention.objects.bulk_create(
        Mention(project=by.project, entry=one, kind=Mention.Kind.OTHER, value=other.uid)
        for one, other in combinations(entries, 2)
    )


def _broken_relations(by: Member, entries: pl.DataFrame) -> list[BrokenRelation]:
    mentions = Mention.objects.filter(project=by.project)
    targets = by.project.entries.filter(uid=OuterRef("value"), deleted=False)
    heirs = mentions.filter(kind=Mention.Kind.MERGED, value=OuterRef("value"))
    broken = mentions.filter(
        ~Exists(targets.exclude(status="rejected")), ~Exists(heirs), kind=Mention.Kind.RELATION
    )
    found = list(broken.order_by("pk").values_list("entry", "value"))
    shown = set(entries.filter(pl.col("pk").is_in([pk for pk, _target in found]))["pk"])
    found = [(pk, target) for pk, target in found if pk in shown][:MAX_LISTED]
    rows = Entry.objects.in_bulk([pk for pk, _target in found])
    return [BrokenRelation(rows[pk], target) for pk, target in found]


def _duplicates(by: Member, entries: pl.DataFrame) -> list[tuple[Entry, Entry]]:
    """Pairs with one part of speech whose keys are the same but for articles."""
    alike = entries.filter(pl.col("bare").is_duplicated()).sort("sort_key")
    groups = alike.group_by("bare", maintain_order=True).agg(pl.col("pk").head(MAX_HOMOGRAPHS))
    apart = set(told_apart(by.project).select("entry", "value").iter_rows())
    found: list[tuple[Entry, Entry]] = []
    for batch in groups.iter_slices(MAX_LISTED):
        rows = {row.pk: row for row in loaded(Entry, batch["pk"].explode().to_list())}
        documents = {pk: row.document for pk, row in rows.items()}
        found += [
            (rows[one], rows[other])
            for pks in batch["pk"].to_list()
            for one, other in combinations(pks, 2)
            if same_pos(documents[one], documents[other])
            and apart.isdisjoint([(one, rows[other].uid), (other, rows[one].uid)])
        ]
        if len(found) >= MAX_LISTED:
            break
    return found[:MAX_LISTED]

"""What a lexicographer should look at before a release."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from django.utils.translation import gettext as _

from acquisition.languages import get_language
from lexicon.entries.headwords import bare_key
from lexicon.entries.pairing import same_pos
from lexicon.models import Entry, Mention
from lexicon.services.finding import entries_visible, in_full
from workspace.errors import InputError
from workspace.models import Ability, Member

MAX_LISTED = 200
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
    rows = entries_visible(by).exclude(status="rejected")
    mentions = Mention.objects.filter(project=by.project)
    targets = Entry.objects.filter(project=by.project, deleted=False).exclude(status="rejected")
    broken = (
        mentions.filter(kind=Mention.Kind.RELATION, entry__in=rows)
        .exclude(value__in=targets.values("uid"))
        .exclude(value__in=mentions.filter(kind=Mention.Kind.MERGED).values("value"))
        .select_related("entry")
    )
    return Checks(
        _duplicates(by),
        [BrokenRelation(each.entry, each.value) for each in broken.order_by("pk")[:MAX_LISTED]],
        rows.filter(defined=False).count(),
        rows.filter(exemplified=False).count(),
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


def _duplicates(by: Member) -> list[tuple[Entry, Entry]]:
    """Pairs with one part of speech whose keys are the same but for articles."""
    language = get_language(by.project.language)
    rows = entries_visible(by).exclude(status="rejected").order_by("sort_key")
    alike = defaultdict(list)
    for pk, key in rows.values_list("pk", "key"):
        alike[bare_key(key, language)].append(pk)
    others = Mention.objects.filter(project=by.project, kind=Mention.Kind.OTHER)
    apart = {frozenset(pair) for pair in others.values_list("entry__uid", "value")}
    groups = [pks[:MAX_HOMOGRAPHS] for pks in alike.values() if len(pks) > 1]
    found: list[tuple[Entry, Entry]] = []
    for start in range(0, len(groups), MAX_LISTED):
        batch = groups[start : start + MAX_LISTED]
        wanted = Entry.objects.filter(pk__in=[pk for pks in batch for pk in pks])
        loaded = {row.pk: row for row in in_full(wanted)}
        found += [
            (one, other)
            for pks in batch
            for one, other in combinations([loaded[pk] for pk in pks], 2)
            if same_pos(one.document, other.document) and {one.uid, other.uid} not in apart
        ]
        if len(found) >= MAX_LISTED:
            break
    return found[:MAX_LISTED]

"""Loading and searching entries, as far as a member may see them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from acquisition.languages import Language, get_language
from lexicon.entries import shape
from lexicon.entries.headwords import components_of
from lexicon.entries.searching import search_patterns
from lexicon.entries.validation import statuses_named
from lexicon.models import Entry, Listed, Mention
from lexicon.services.blindness import entries_seen, hidden_entries
from workspace.errors import InputError
from workspace.models import Ability, Member

KNOWN = (Mention.Kind.KEY, Mention.Kind.NEAR_KEY)
Row = TypeVar("Row", bound=Listed)


def entries_visible(by: Member, *, with_deleted: bool = False) -> QuerySet[Entry]:
    """Every list, page and export starts here, so that blindness holds."""
    by.require(Ability.READ)
    rows = Entry.objects.filter(project=by.project).exclude(pk__in=hidden_entries(by))
    return rows if with_deleted else rows.filter(deleted=False)


def entries_approved(by: Member) -> QuerySet[Entry]:
    return entries_visible(by).filter(status="approved")


def entry_get(*, by: Member, entry_id: str) -> Entry:
    """The entry with this id, even a deleted or merged one."""
    rows = entries_visible(by, with_deleted=True).select_related("revision", "assignee")
    if row := rows.filter(uid=entry_id).order_by().first():
        row.project = by.project
        entries_seen(by, [entry_id])
        return row
    raise Http404(_("There is no such entry."))


def entries_get(*, by: Member, ids: Sequence[str]) -> list[Entry]:
    """The entries with these ids, in their order."""
    rows = entries_visible(by, with_deleted=True).select_related("revision")
    found = {row.uid: row for row in rows.filter(uid__in=ids)}
    if missing := set(ids) - set(found):
        raise InputError(_("There is no entry %s.") % min(missing), field="ids")
    return [found[entry_id] for entry_id in dict.fromkeys(ids)]


def neighbours(by: Member, entry: Entry) -> tuple[Entry | None, Entry | None]:
    """The entries before and after this one in the alphabet."""
    rows, key = entries_find(by=by).only("uid", "headword"), bytes(entry.sort_key)
    return rows.filter(sort_key__lt=key).last(), rows.filter(sort_key__gt=key).first()


def approved_documents(by: Member) -> Iterator[shape.Entry]:
    rows = entries_approved(by)
    return map(shape.decode, rows.values_list("revision__json", flat=True).iterator())


def unapproved_count(by: Member) -> int:
    return entries_visible(by).exclude(status="approved").count()


def entries_mentioning(by: Member, kinds: Sequence[str], values: Iterable[str]) -> QuerySet[Entry]:
    mentions = Mention.objects.filter(project=by.project, kind__in=kinds, value__in=list(values))
    return entries_visible(by).filter(pk__in=list(mentions.values_list("entry", flat=True)))


def successors(by: Member, entry_ids: Iterable[str]) -> dict[str, str]:
    """For those of the ids that were merged away, the id of the entry that replaces each."""
    merged = Mention.objects.filter(
        project=by.project, kind=Mention.Kind.MERGED, value__in=list(entry_ids)
    )
    return dict(merged.values_list("value", "entry__uid"))


def entries_named(by: Member, entry_ids: Iterable[str]) -> dict[str, Entry]:
    """The live entry that each id now stands for, if there is one."""
    present = {entry_id: entry_id for entry_id in entry_ids}
    present |= successors(by, present)
    rows = {row.uid: row for row in entries_visible(by).filter(uid__in=present.values())}
    return {entry_id: rows[uid] for entry_id, uid in present.items() if uid in rows}


def of_type(rows: QuerySet[Row], types: Sequence[str]) -> QuerySet[Row]:
    """Those that have any of the types or subtypes."""
    return rows.filter(Q(type__in=types) | Q(subtype__in=types)) if types else rows


def _searches(rows: QuerySet[Row], query: str, language: Language) -> Iterator[QuerySet[Row]]:
    """Those with a word beginning with each of the query's words; then the same for its lemmas."""

    def containing(patterns: list[str]) -> QuerySet[Row]:
        return rows.filter(*(Q(words__contains=each) for each in patterns))

    query = query[: shape.MAX_HEADWORD]
    if typed := search_patterns(query, language):
        yield containing(typed)
        lemmas = " ".join(each.lemma for each in components_of([query], language)[0])
        if (patterns := search_patterns(lemmas, language)) and patterns != typed:
            yield containing(patterns)


def matching(rows: QuerySet[Row], query: str, language: Language) -> QuerySet[Row]:
    if not query.strip():
        return rows
    return next((each for each in _searches(rows, query, language) if each.exists()), rows.none())


def matching_pks(rows: QuerySet[Row], query: str, language: Language) -> list[int]:
    """For a page that counts and slices the result: this takes one scan where that takes three."""
    found = (list(each.values_list("pk", flat=True)) for each in _searches(rows, query, language))
    return next(filter(None, found), [])


def entries_find(
    *,
    by: Member,
    q: str = "",
    status: str = "",
    type: str = "",
    assignee: str = "",
    lacks: str = "",
    deleted: bool | None = False,
) -> QuerySet[Entry]:
    """Entries in alphabetical order. A reader gets approved ones unless asking for a status."""
    conditions: dict[str, Any] = {} if deleted is None else {"deleted": deleted}
    if status or not by.can[Ability.CURATE]:
        conditions["status__in"] = statuses_named([status])
    if assignee:
        by.require(Ability.CURATE)
        conditions["assignee__username"] = assignee
    if column := {"sense": "defined", "example": "exemplified"}.get(lacks):
        conditions[column] = False
    rows = of_type(entries_visible(by, with_deleted=True).filter(**conditions), [type] * bool(type))
    return matching(rows, q, get_language(by.project.language)).order_by("sort_key")


def in_full(rows: QuerySet[Row], *related: str) -> list[Row]:
    """A slice of a search with its documents. Only the slice's own rows are read in full."""
    return loaded(rows.model, list(rows.values_list("pk", flat=True)), *related)


def loaded(model: type[Row], pks: Sequence[int], *related: str) -> list[Row]:
    found = model._default_manager.select_related("revision", *related).in_bulk(pks)
    return [found[pk] for pk in pks]

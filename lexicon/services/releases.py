"""Making, comparing and publishing releases."""

import secrets
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl
from django.db import connection
from django.db.models import QuerySet, Value
from django.http import Http404
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotation.services.blindness import hidden_items
from lexicon.entries import shape
from lexicon.entries.differences import Difference, differences
from lexicon.entries.validation import one_line, statuses_named
from lexicon.models import Entry, Mention, Release, ReleasedEntry, Revision
from lexicon.services.blindness import entries_seen
from lexicon.services.outline import entries_outline
from lexicon.services.settings import described, header_of
from lexicon.services.storage import writing
from lexicon.services.votes import agreement_figures
from workspace.columns import table_of
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Member
from workspace.validation import save_valid

LATEST = "latest"
READ_AT_ONCE = 1_000
_OUTLINED = pl.Schema({"uid": pl.String, "sort_key": pl.Binary, "revision": pl.Int64})


class Changed(NamedTuple):
    """An entry that differs between two releases. Its `sort_key` orders and pages the list."""

    sort_key: bytes
    uid: str
    before: int | None  # revisions
    after: int | None


class Comparison(NamedTuple):
    id: str
    headword: str
    change: str  # added, removed, merged or changed
    successor: str | None
    differences: list[Difference]


def release_create(*, by: Member, name: str, status: Sequence[str] = (), **about: Any) -> Release:
    """Freeze the approved entries. `about` may give another `title`, `licence` or `authors`."""
    by.require(Ability.CURATE)
    name, statuses = one_line(name), statuses_named(status)
    if name.lower() == LATEST or "/" in name or not name.strip("."):
        raise InputError(_("Name the release, without a slash and not “latest”."), field="name")
    agreement = agreement_figures(by)
    with writing(by.project) as lexicon:
        if by.project.releases.filter(name__iexact=name).exists():
            raise InputError(_("There is already a release “%s”.") % name, field="name")
        header = described(header_of(lexicon), about)
        header.release, header.date = name, timezone.localdate().isoformat()
        header.agreement = agreement
        rows = Entry.objects.filter(project=by.project, deleted=False)
        chosen = rows.filter(status__in=statuses)
        release = Release(project=by.project, name=name, created_by=by.user)
        release.entry_count = chosen.count()
        if not release.entry_count:
            raise InputError(_("No entry has that status yet, so there is nothing to release."))
        release.left_out = rows.count() - release.entry_count
        release.header_json = shape.encode(header).decode()
        words = slugify(f"{header.title} {name}".replace(".", "-"))[:100]
        release.slug = f"{words}-{secrets.token_hex(3)}".strip("-")
        save_valid(release, "name")
        _copy(chosen, release)
        return release


def _copy(rows: QuerySet[Entry], release: Release) -> None:
    """INSERT … SELECT, for which the ORM has no call: the rows never leave the database."""
    columns = ["uid", "revision_id", "headword", "sort_key", "words", "type", "subtype", "status"]
    select, values = rows.values_list(*columns, Value(release.pk)).query.sql_with_params()
    names = ", ".join(map(connection.ops.quote_name, [*columns, "release_id"]))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {ReleasedEntry._meta.db_table} ({names}) {select}", values)


def releases_of(by: Member) -> QuerySet[Release]:
    by.require(Ability.READ)
    return by.project.releases.order_by("-pk")


def release_get(*, by: Member, name: str) -> Release:
    releases = releases_of(by)
    if release := (releases if name == LATEST else releases.filter(name=name)).first():
        return release
    raise Http404(_("There is no release “%s”.") % name)


def released_entries(*, by: Member, release: Release) -> QuerySet[ReleasedEntry]:
    """A release is given whole or not at all, and the refusal is the same for any decision."""
    waiting = hidden_items(by).filter(campaign__kind="expression")
    if waiting.filter(decision__created_at__lte=release.created_at).exists():
        raise ConflictError(_("Judge the items that wait for you before opening this release."))
    entries_seen(by)
    return release.entries.all()


def released_named(release: Release, entry_ids: Sequence[str]) -> dict[str, ReleasedEntry]:
    """The release's entry for each id, following merges."""
    rows = release.entries.select_related("revision")
    found = {row.uid: row for row in rows.filter(uid__in=entry_ids)}
    for missing in set(entry_ids) - set(found):
        # Reading every document is slow, so it is done only for an id that was once merged.
        merges = Revision.objects.filter(project=release.project_id, uid=missing, action="merged")
        if merges.exists() or _is_merged(release, missing):
            heirs = rows.filter(revision__json__contains=f'"{missing}"')
            found.update((missing, row) for row in heirs if missing in row.document.merged_ids)
    return found


def _is_merged(release: Release, entry_id: str) -> bool:
    merged = Mention.objects.filter(project=release.project_id, kind=Mention.Kind.MERGED)
    return merged.filter(value=entry_id).exists()


def dictionary_open(*, user: Any, slug: str) -> Release:
    """A published release for anyone, and an unpublished one for its project's members."""
    release = Release.objects.filter(slug=slug).first()
    member = release and Member.objects.filter(project=release.project_id, user=user.pk).first()
    if release and member and member.can[Ability.READ]:
        released_entries(by=member, release=release)
    elif not (release and release.published):
        raise Http404(_("No dictionary is published at this address."))
    return release


def release_publish(*, by: Member, release: Release, published: bool) -> Release:
    """Open the release to anyone as a read-only dictionary, or close it again."""
    by.require(Ability.MANAGE)
    if published:
        released_entries(by=by, release=release)
    release.published = published
    release.save(update_fields=["published"])
    return release


def release_changes(*, by: Member, before: Release, after: Release | None) -> list[Changed]:
    """The entries that differ, in alphabetical order. With no `after`: in the approved entries."""
    for release in filter(None, (before, after)):
        released_entries(by=by, release=release)
    earlier, same = _outline(before, before.created_at)
    later = (
        _outline(after, after.created_at)[0]
        if after
        else entries_outline(by).filter(status="approved")
    )
    rows = (
        earlier.join(later.select(_OUTLINED.names()), on="uid", how="full", coalesce=True)
        .select(pl.coalesce("sort_key_right", "sort_key"), "uid", "revision", "revision_right")
        .filter(pl.col("revision").ne_missing(pl.col("revision_right")))
        .sort("sort_key_right")
    )
    changes = list(map(Changed._make, rows.iter_rows()))
    # Assigning an entry, or taking an edit back, makes a revision that says the same.
    unknown = [(old, new) for _key, _uid, old, new in changes if old and new and new not in same]
    for start in range(0, len(unknown), READ_AT_ONCE):
        pairs = unknown[start : start + READ_AT_ONCE]
        revisions = Revision.objects.filter(pk__in=[pk for pair in pairs for pk in pair])
        said = dict(revisions.values_list("pk", "json"))
        same.update((new, said[old] == said[new]) for old, new in pairs)
    return [each for each in changes if not same.get(each.after)]


@lru_cache(maxsize=4)
def _outline(release: Release, version: Hashable) -> tuple[pl.DataFrame, dict[int | None, bool]]:
    """The release's rows, and for the other revisions met so far, whether they say the same."""
    return table_of(release.entries.values_list(*_OUTLINED), _OUTLINED), {}


def compared(changes: Sequence[Changed], shown: Sequence[Changed]) -> list[Comparison]:
    """Some of the changes in words."""
    wanted = [pk for each in shown for pk in (each.before, each.after) if pk]
    documents: dict[int | None, shape.Entry] = {
        pk: revision.document for pk, revision in Revision.objects.in_bulk(wanted).items()
    }
    gone = any(each.after is None for each in shown)
    heirs = _successors_among([each.after for each in changes if each.after]) if gone else {}
    result = []
    for each in shown:
        before, after = documents.get(each.before), documents.get(each.after)
        change = "changed" if before and after else "added" if after else "removed"
        headword = documents[each.after or each.before].headword
        found = differences(before, after) if before and after else []
        heir = None if after else heirs.get(each.uid)
        result.append(Comparison(each.uid, headword, "merged" if heir else change, heir, found))
    return result


def _successors_among(revisions: list[int]) -> dict[str, str]:
    heirs: dict[str, str] = {}
    for start in range(0, len(revisions), READ_AT_ONCE):
        rows = Revision.objects.filter(pk__in=revisions[start : start + READ_AT_ONCE])
        for row in rows.filter(json__contains='"merged_ids":["'):
            heirs |= dict.fromkeys(row.document.merged_ids, row.uid)
    return heirs

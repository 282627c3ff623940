"""A lexicon's keys and states as one table in memory, for questions about all entries at once.

Reading 50,000 entries from the database takes a quarter of a second. Every change to an entry is
a revision, and a project's revisions commit in order, so only what is newer is read again.
"""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from threading import Lock

import polars as pl

from acquisition.languages import Language, get_language
from lexicon.entries.headwords import bare_key
from lexicon.models import Entry, Mention
from lexicon.services.blindness import hidden_entries
from lexicon.services.finding import KNOWN
from workspace.columns import table_of
from workspace.models import Ability, Member, Project

_ENTRY = pl.Schema(
    {
        "pk": pl.Int64,
        "revision": pl.Int64,
        "uid": pl.String,
        "sort_key": pl.Binary,
        "key": pl.String,
        "status": pl.String,
        **dict.fromkeys(("deleted", "defined", "exemplified"), pl.Boolean),
    }
)
_MENTION = pl.Schema({"entry": pl.Int64, "kind": pl.String, "value": pl.String})


@dataclass
class _Kept:
    """`latest` is a revision's id and time: the id alone comes again after a rollback."""

    latest: tuple[int, datetime] | None = None
    entries: pl.DataFrame = field(default_factory=pl.DataFrame)
    keys: pl.DataFrame = field(default_factory=pl.DataFrame)
    lock: Lock = field(default_factory=Lock)


def entries_outline(by: Member) -> pl.DataFrame:
    """The rows of `entries_visible`, with `bare`: the key without articles."""
    by.require(Ability.READ)
    entries, _ = _current(by.project)
    return entries.filter(~pl.col("deleted"), ~pl.col("pk").is_in(hidden_entries(by)))


def keys_outline(by: Member) -> pl.DataFrame:
    """`entry`, `kind`, `value` and `bare` of each key by which the member knows an entry."""
    entries, keys = _current(by.project)
    rejected = entries.filter(status="rejected")["pk"]
    keys = keys.filter(~pl.col("entry").is_in([*hidden_entries(by), *rejected]))
    # Denying a near key makes no revision.
    denied = told_apart(by.project).with_columns(kind=pl.lit(Mention.Kind.NEAR_KEY.value))
    return keys.join(denied, on=_MENTION.names(), how="anti") if len(denied) else keys


def every_key(project: Project) -> pl.DataFrame:
    """The same for all entries, whoever may see them."""
    return _current(project)[1]


def told_apart(project: Project) -> pl.DataFrame:
    """Each `entry` with a `value`, a key or an id, that a lexicographer has said it is not."""
    others = Mention.objects.filter(project=project, kind=Mention.Kind.OTHER)
    return table_of(others.values_list(*_MENTION), _MENTION)


@lru_cache(maxsize=8)
def _kept(project_id: int) -> _Kept:
    return _Kept()


def _current(project: Project) -> tuple[pl.DataFrame, pl.DataFrame]:
    kept, revisions = _kept(project.pk), project.revisions.values_list("pk", "created_at")
    with kept.lock:
        latest = revisions.order_by("-pk").first()
        if latest and latest == kept.latest:
            return kept.entries, kept.keys
        follows = kept.latest and kept.latest in revisions.filter(pk=kept.latest[0])
        entries, keys = _read(project, kept.latest[0] if kept.latest and follows else 0)
        if follows:
            changed = entries["pk"].implode()
            entries = pl.concat([kept.entries.filter(~pl.col("pk").is_in(changed)), entries])
            keys = pl.concat([kept.keys.filter(~pl.col("entry").is_in(changed)), keys])
        kept.latest, kept.entries, kept.keys = latest, entries.rechunk(), keys.rechunk()
        return kept.entries, kept.keys


def _read(project: Project, after: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows, mentions = project.entries.all(), Mention.objects.filter(project=project)
    if after:
        # Asked without the project, which would lead SQLite to scan all its entries.
        changed = Entry.objects.filter(revision__in=project.revisions.filter(pk__gt=after))
        rows, mentions = changed, Mention.objects.filter(entry__in=changed)
    entries = table_of(rows.values_list(*_ENTRY), _ENTRY)
    keys = table_of(mentions.filter(kind__in=KNOWN).values_list(*_MENTION), _MENTION)
    # An entry that changed between the two queries is read again next time, with its keys.
    keys = keys.filter(pl.col("entry").is_in(entries["pk"].implode()))
    language = get_language(project.language)
    return (
        entries.with_columns(bare=_bare(entries["key"], language)),
        keys.with_columns(bare=_bare(keys["value"], language)),
    )


def _bare(keys: pl.Series, language: Language) -> pl.Series:
    return pl.Series([bare_key(key, language) for key in keys], dtype=pl.String)

"""The one path by which entries are written: a revision, the row, and what it is found by."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from acquisition.languages import Language, get_language
from acquisition.models.expressions import MAX_KEY_LENGTH
from annotation.services.rows import create_rows, insert_rows, update_rows
from lexicon.entries import shape
from lexicon.entries.alphabet import sort_key
from lexicon.entries.headwords import near_keys, own_keys
from lexicon.entries.searching import searchable_words
from lexicon.models import Entry, Lexicon, Mention, Revision
from workspace.models import Project, User
from workspace.pacing import paced
from workspace.prepared import prepared

T = TypeVar("T")

# Few enough entries for one transaction that a judgement never waits long for SQLite.
BATCH = 200
_COLUMNS = (
    *("revision", "version", "headword", "key", "sort_key", "words", "type", "subtype", "status"),
    *("defined", "exemplified", "deleted", "assignee", "updated_at"),
)


@dataclass
class Change:
    """A cleaned document for a row. A caller may first set the row's `deleted` or `assignee`."""

    document: shape.Entry
    row: Entry | None = None
    record: str = ""


def lexicon_of(project: Project) -> Lexicon:
    """The project's settings, for reading."""
    lexicon = next(iter(_settings(project.pk)), None) or Lexicon()
    lexicon.project = project
    return lexicon


@prepared
def _settings(project: int) -> QuerySet[Lexicon]:
    return Lexicon.objects.filter(project=project)


@prepared
def _locked(project: int) -> QuerySet[Lexicon]:
    return Lexicon.objects.select_for_update().filter(project=project)


@contextmanager
def writing(project: Project) -> Iterator[Lexicon]:
    """A transaction in which nobody else changes the project's lexicon."""
    with transaction.atomic():
        if not (locked := _locked(project.pk)):
            Lexicon.objects.get_or_create(project=project)
            locked = _locked(project.pk)
        lexicon = locked[0]
        lexicon.project = project
        yield lexicon
        lexicon.changes += 1
        lexicon.header_json = shape.encode(lexicon.header).decode()
        update_rows([lexicon], ("header_json", "needs_approval", "changes"))


def in_batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return paced(items, BATCH)


def store(
    lexicon: Lexicon,
    changes: Sequence[Change],
    action: Revision.Action,
    user: User | None,
    detail: str = "",
) -> list[Entry]:
    """Give each entry a new version. Call it while `writing`."""
    project, now = lexicon.project, timezone.now()
    language = get_language(project.language)
    known = [change.row.pk for change in changes if change.row]
    refused = set()
    if known:
        mentions = Mention.objects.filter(entry__in=known)
        refused = set(mentions.filter(kind=Mention.Kind.OTHER).values_list("entry", "value"))
        mentions.exclude(kind=Mention.Kind.OTHER).delete()
    _free_sense_ids(project, [c.document for c in changes if not (c.row and c.row.deleted)])
    rows = [c.row or Entry(project=project, uid=c.document.id, version=0) for c in changes]
    revisions = [
        Revision(
            project=project,
            uid=row.uid,
            version=row.version + 1,
            json=shape.encode(change.document).decode(),
            action=action,
            detail=detail,
            record=change.record,
            user=user,
            created_at=now,
        )
        for row, change in zip(rows, changes, strict=True)
    ]
    create_rows(revisions)
    for row, change, revision in zip(rows, changes, revisions, strict=True):
        row.revision, row.version, row.updated_at = revision, revision.version, now
        _describe(row, change.document, language)
    present = [row for row in rows if row.pk]
    create_rows([row for row in rows if not row.pk])
    update_rows(present, _COLUMNS)
    found_by = [
        Mention(project_id=project.pk, entry_id=row.pk, kind=kind, value=value[:MAX_KEY_LENGTH])
        for row, change in zip(rows, changes, strict=True)
        if not row.deleted
        for kind, value in _mentions(change.document, language)
        if kind != Mention.Kind.NEAR_KEY or (row.pk, value) not in refused
    ]
    insert_rows(found_by)
    return rows


def _describe(row: Entry, document: shape.Entry, language: Language) -> None:
    row.headword, row.key = document.headword, document.key[:MAX_KEY_LENGTH]
    row.type, row.subtype, row.status = document.type, document.subtype, document.status
    # With the id at its end, a sort key is unique and can serve as a cursor.
    row.sort_key = sort_key(document.headword, language) + b"\0" + document.id.encode()
    row.words = searchable_words(document, language)
    row.defined = any(s.definition or s.paraphrases or s.translations for s in document.senses)
    row.exemplified = bool(document.examples)


def _mentions(document: shape.Entry, language: Language) -> Iterator[tuple[str, str]]:
    yield from ((Mention.Kind.KEY, key) for key in own_keys(document))
    yield from ((Mention.Kind.NEAR_KEY, key) for key in near_keys(document, language))
    yield from ((Mention.Kind.SENSE, sense.id) for sense in document.senses)
    yield from ((Mention.Kind.RELATION, relation.target) for relation in document.relations)
    yield from ((Mention.Kind.MERGED, merged) for merged in document.merged_ids)


def _free_sense_ids(project: Project, documents: list[shape.Entry]) -> None:
    """A sense copied from another entry, or reverted to after a split, needs an id of its own."""
    wanted = [sense.id for document in documents for sense in document.senses]
    if not wanted:
        return
    used = Mention.objects.filter(project=project, kind=Mention.Kind.SENSE, value__in=wanted)
    taken = set(used.values_list("value", flat=True))
    for document in documents:
        for sense in document.senses:
            if sense.id in taken:
                old, sense.id = sense.id, shape.new_id("s")
                for example in (*document.examples, *document.suggested_examples):
                    example.sense = sense.id if example.sense == old else example.sense
            taken.add(sense.id)

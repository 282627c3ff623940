"""Candidate, gold and stop lists."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import polars as pl
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.candidate_files.reading import read_candidates
from acquisition.languages import get_language
from acquisition.models import WordList
from acquisition.models.expressions import MAX_KEY_LENGTH
from acquisition.services.evidence import expressions_attested
from acquisition.tasks.word_lists import listed_keys, word_list_analysis
from workspace.errors import ConflictError, InputError
from workspace.files import staged
from workspace.jobs.outputs import output_delete
from workspace.jobs.services import job_start
from workspace.models import Ability, Member, Project, Queue
from workspace.tables import EXPRESSION_COLUMNS, ListedExpression, Row, Table, read_table
from workspace.tables.lists import expression_column, expressions_in
from workspace.tables.rows import MAX_TABLE_BYTES
from workspace.uploads import upload_name
from workspace.validation import save_valid

MAX_EXPRESSIONS = 1_000_000
PREVIEW_ROWS = 10
_QUICK_SIZE = 2_000
_MWETOOLKIT_LIST = re.compile(rb"<(candidates|dict)[\s>]|\bl1\tl2\t")


@dataclass(frozen=True)
class ListPreview:
    columns: list[str]
    column: str
    has_header: bool
    size: int
    skipped: list[dict[str, object]]  # line and text of titles and totals
    rows: list[dict[str, object]]  # line, text and key of the first expressions


def word_list_preview(
    *, by: Member, file: File, kind: str, column: str = "", header: bool | None = None
) -> ListPreview:
    """What `word_list_create` would make of the file. Nothing is stored."""
    by.require(Ability.CURATE)
    table, index, listed = _read(by.project, file, column, header)
    first = listed[:PREVIEW_ROWS]
    keys = listed_keys([item.text for item in first], kind, get_language(by.project.language))
    return ListPreview(
        columns=table.columns,
        column=table.columns[index],
        has_header=table.header is not None,
        size=len(listed),
        skipped=[{"line": row.line, "text": " ".join(row.cells)[:200]} for row in table.skipped],
        rows=[item._asdict() | {"key": key} for item, key in zip(first, keys, strict=True)],
    )


def word_list_create(
    *,
    by: Member,
    file: File,
    kind: str,
    name: str = "",
    column: str = "",
    header: bool | None = None,
) -> WordList:
    """Store the list, and queue the analysis that gives its expressions their keys."""
    by.require(Ability.CURATE)
    table, _index, listed = _read(by.project, file, column, header)
    name = name.strip() or PurePath(table.name).stem[:200]
    word_list = WordList(project=by.project, name=name, kind=kind, size=len(listed))
    frame = pl.DataFrame({"text": [item.text for item in listed]})
    with transaction.atomic():
        save_valid(word_list, "name", "kind")
        word_list.file.parent.mkdir(parents=True, exist_ok=True)
        with staged(word_list.file) as draft:
            frame.write_ipc(draft)
        word_list.job = job_start(
            word_list_analysis,
            project=by.project,
            title=_("Analysing %(name)s") % {"name": name},
            user=by.user,
            arguments={"word_list": word_list.pk},
            queue=Queue.QUICK if len(listed) <= _QUICK_SIZE else Queue.LONG,
        )
        word_list.save(update_fields=["job"])
    return word_list


def word_list_delete(*, by: Member, word_list: WordList) -> None:
    by.require(Ability.CURATE)
    output_delete(word_list, word_list.file)


def word_list_named(*, project: Project, word_list_id: int, field: str | None = None) -> WordList:
    """A list that is ready, by an id from a request's body."""
    word_list = project.word_lists.filter(pk=word_list_id, ready=True).first()
    if word_list is None:
        raise InputError(_("The project has no such list."), field=field)
    return word_list


def word_list_rows(word_list: WordList) -> pl.DataFrame:
    """`text` as written, its analysed `key`, and `literal`, the key if it is lemmas already."""
    return pl.read_ipc(word_list.file.read_bytes())


def word_list_keys(word_list: WordList) -> set[str]:
    """Every key that an expression of the list may have among candidates."""
    rows = word_list_rows(word_list)
    return {*rows["key"], *rows["literal"]}


def word_list_look_up(word_list: WordList, start: int, end: int) -> list[dict[str, Any]]:
    """A stretch of the list, with each expression's count and best example in the corpora."""
    if not word_list.ready:
        raise ConflictError(_("This list is still being analysed."))
    rows = word_list_rows(word_list)[start:end]
    found = {}
    if word_list.kind != WordList.Kind.STOP:
        keys = list({*rows["key"], *rows["literal"]})
        found = expressions_attested(project=word_list.project, keys=keys)
    results = []
    for text, *spellings in rows.select("text", "key", "literal").rows():
        key = max(spellings, key=lambda key: found.get(key, (0,))[0])
        freq, examples = found.get(key, (0, []))
        results.append({"text": text, "expression": key, "freq": freq, "examples": examples})
    return results


def _read(
    project: Project, file: File, column: str, header: bool | None
) -> tuple[Table, int, list[ListedExpression]]:
    data, name = file.read(MAX_TABLE_BYTES + 1), upload_name(file)
    if _MWETOOLKIT_LIST.search(data[:4096]):
        texts = read_candidates(data, name)["expression"]
        table = Table(name, ["expression"], [Row(n, [t]) for n, t in enumerate(texts, 1)], [], 1)
    else:
        known = [*EXPRESSION_COLUMNS, *filter(None, [column])]
        code_page = get_language(project.language).code_page
        table = read_table(data, name, header=header, known=known, code_page=code_page)
    index = table.require(column) if column else expression_column(table)
    listed = expressions_in(table, index)
    if len(listed) > MAX_EXPRESSIONS:
        raise InputError(_("a list may hold %s expressions") % f"{MAX_EXPRESSIONS:,}", table.name)
    for item in listed:
        # Splitting off punctuation can double a key's length.
        if len(item.text) > MAX_KEY_LENGTH // 2:
            cause = _("this is too long for an expression (over %s characters)")
            raise InputError(cause % (MAX_KEY_LENGTH // 2), table.name, item.line)
    return table, index, listed

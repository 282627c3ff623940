"""A text column of a table or of JSON Lines. Each row is a document."""

import json
import re
from collections.abc import Iterator, Sequence

from acquisition.readers.documents import Document
from acquisition.readers.documents.layout import paragraphs_of
from acquisition.readers.documents.markup import html_paragraphs
from acquisition.readers.formats import TEXT_COLUMNS
from acquisition.readers.options import ReadOptions
from acquisition.readers.sources import Source
from workspace.errors import InputError
from workspace.tables import Row, Table, read_table
from workspace.text import decode
from workspace.wording import gettext as _

_HTML_LEFT_IN = re.compile(
    r"</(p|b|i|a|em|strong|div|span|li)>|<br ?/?>|&(amp|lt|gt|quot|nbsp|#\d+);"
)
_NAME_COLUMNS = ("id", "document", "doc id", "title", "url")


def read_rows(source: Source, options: ReadOptions) -> Iterator[Document]:
    known = [*([options.text_column] if options.text_column else TEXT_COLUMNS), *_NAME_COLUMNS]
    table = read_table(source.read(), source.name, known=known, code_page=options.code_page)
    return _documents(table, options)


def read_json(source: Source, options: ReadOptions) -> Iterator[Document]:
    records = list(_records(decode(source.read(), source.name, options.code_page), source.name))
    fields = list(dict.fromkeys(key for _, record in records[:1000] for key in record))[:200]
    rows = [Row(line, [_as_cell(record.get(key)) for key in fields]) for line, record in records]
    return _documents(Table(source.name, fields, rows, [], len(fields)), options)


def _records(text: str, name: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Objects one after another, as in JSON Lines, or in one array."""
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while position < len(text):
        start = position
        if text[position] in "[], \t\n":
            position += 1
        else:
            try:
                record, position = decoder.raw_decode(text, position)
            except json.JSONDecodeError as error:
                raise InputError(
                    _("this is not valid JSON: {msg}", msg=error.msg), name, line
                ) from None
            except (RecursionError, ValueError):
                raise InputError(
                    _("this JSON is nested too deeply or too large"), name, line
                ) from None
            if not isinstance(record, dict):
                raise InputError(_('expected an object such as {"text": "…"}'), name, line)
            yield line, record
        line += text.count("\n", start, position)


def _as_cell(value: object) -> str:
    return str(value) if isinstance(value, str | int) else ""


def _documents(table: Table, options: ReadOptions) -> Iterator[Document]:
    column = table.require(options.text_column) if options.text_column else _text_column(table)
    named = table.find(*_NAME_COLUMNS)
    for row in table.rows:
        label = row.cells[named][:100] if named is not None and named != column else ""
        text = row.cells[column].replace("\r\n", "\n")
        if _HTML_LEFT_IN.search(text):
            paragraphs = html_paragraphs(text, table.name)
        else:
            paragraphs = paragraphs_of([text]) if "\n" in text else [text]
        yield Document(f"{table.name}, {label or f'line {row.line}'}", paragraphs)


def _text_column(table: Table) -> int:
    """The column named for text, else the one that clearly holds the most words."""
    named = table.find(*TEXT_COLUMNS)
    if named is not None:
        return named
    if table.width == 1:
        return 0
    sizes = [
        _running_words([row.cells[n] for row in table.rows[:1000]]) for n in range(table.width)
    ]
    *_smaller, second, first = sorted([0, 0, *sizes])
    if first <= 2 * second or not first:
        columns = ", ".join(table.columns[:20])
        raise InputError(
            _("name the column that holds the text; there are: {columns}", columns=columns),
            table.name,
        )
    return sizes.index(first)


def _running_words(cells: Sequence[str]) -> int:
    return sum(cell.count(" ") + (not cell.isascii()) for cell in cells)

"""The filled rows of a delimited text file or a workbook, each with its line number."""

import csv
import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from workspace.errors import InputError
from workspace.tables.formulas import unguard
from workspace.tables.packages import check_package
from workspace.text import decode, normalise
from workspace.wording import gettext as _

MAX_TABLE_BYTES = 256 * 2**20
MAX_CELL_CHARACTERS = 2**22

SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_ROWS = 500
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[ \t;,]*$', re.IGNORECASE | re.MULTILINE)
_CODE_FENCE = re.compile(r"\A\s*```\w*$|^```\s*\Z", re.MULTILINE)
_LINE = re.compile(r".*\n|.+")
_REMEMBERED_CELLS = 2**16

csv.field_size_limit(MAX_CELL_CHARACTERS)


class Row(NamedTuple):
    line: int
    cells: list[str]


_Raw = tuple[int, list[str]]


def read_rows(
    data: bytes,
    name: str,
    is_known: Callable[[str], bool],
    sheet: str | None = None,
    code_page: str | None = None,
) -> list[Row]:
    """Rows that hold something, with cells trimmed and trailing empty cells dropped."""
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(_("a table may be at most {most} MB", most=MAX_TABLE_BYTES // 2**20), name)
    if data.startswith(_WORKBOOK_SIGNATURES):
        return _workbook_rows(data, name, is_known, sheet)
    text = decode(data, name, code_page)
    text = _CODE_FENCE.sub("", text) if "```" in text else text
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _find_separator(text, is_known)
    try:
        return list(_filled(_split(text, separator, name, quoted=True)))
    except InputError:
        if separator not in ("\t", _NO_SEPARATOR):
            raise
        # In plain lists and most TSV, a quotation mark is only a character.
        return list(_filled(_split(text, separator, name, quoted=False)))


def _reader(text: str, separator: str, quoted: bool, strict: bool = False) -> Any:
    return csv.reader(
        (line[0] for line in _LINE.finditer(text)),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )


def _split(text: str, separator: str, name: str, quoted: bool) -> Iterator[_Raw]:
    reader = _reader(text, separator, quoted, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = _("a cell is longer than {most:,} characters", most=MAX_CELL_CHARACTERS)
        else:
            cause = _(
                'a cell opens with " and does not end with one: close it, and double any inside'
            )
        raise InputError(cause, name, line) from None


class _Cleaned(dict[str, str]):
    """In a long table most cells recur, so they are cleaned once and share their memory."""

    def __init__(self, as_typed: Callable[[str], str]) -> None:
        self.as_typed = as_typed

    def __missing__(self, cell: str) -> str:
        if len(self) > _REMEMBERED_CELLS:
            self.clear()
        return self.setdefault(cell, normalise(self.as_typed(cell)).strip())


def _filled(rows: Iterable[_Raw], as_typed: Callable[[str], str] = unguard) -> Iterator[Row]:
    cleaned = _Cleaned(as_typed).__getitem__
    for line, raw in rows:
        cells = list(map(cleaned, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _find_separator(text: str, is_known: Callable[[str], bool]) -> str:
    """The separator that splits the most rows alike, if any splits the table at all.

    `csv.Sniffer` cannot serve: a title defeats it, and it splits a list at a stray comma.
    """
    sample = text[:MAX_CELL_CHARACTERS]
    best, best_score = _NO_SEPARATOR, (0, 0)
    for separator in SEPARATORS:
        reader = _reader(sample, separator, quoted=separator != "\t" or '"\t' in sample)
        rows = list(islice((row for row in reader if "".join(row).strip()), _SAMPLE_ROWS))
        split = [number for number, row in enumerate(rows) if len(row) > 1]
        if not split:
            continue
        names = max(sum(map(is_known, rows[number])) for number in split[:10])
        regular = len(split) >= 0.8 * (len(rows) - split[0]) and len(split) >= len(rows) / 2
        if names or separator == "\t" or (regular and (len(split) > 1 or len(rows) == 1)):
            score = (names, max(Counter(len(rows[number]) for number in split).values()))
            if score > best_score:
                best, best_score = separator, score
    return best


def _workbook_rows(
    data: bytes, name: str, is_known: Callable[[str], bool], wanted: str | None
) -> list[Row]:
    """The rows of the sheet asked for, else of the first with a known column, else the fullest."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    fullest: list[Row] = []
    try:
        if data.startswith(b"PK"):
            check_package(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted is not None and wanted not in workbook.sheet_names:
            raise InputError(
                _(
                    "there is no sheet “{wanted}”, only {names}",
                    wanted=wanted,
                    names=", ".join(titles),
                ),
                name,
            )
        for title in titles if wanted is None else [wanted]:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False)
            texts = (
                (line, list(map(_as_text, row)))
                for line, row in enumerate(values, 1)
                if row.count("") < len(row)
            )
            rows = list(_filled(texts, str))
            if any(is_known(cell) for row in rows[:10] for cell in row.cells):
                return rows
            fullest = max(fullest, rows, key=len)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            _("this is not a readable XLSX or ODS workbook ({error})", error=error), name
        ) from None
    return fullest


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)

"""Writing tables in flat memory, with cells that stay text in a spreadsheet."""

import codecs
import csv
import io
import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from workspace.errors import InputError
from workspace.tables.formulas import guard
from workspace.wording import gettext as _

Cell: TypeAlias = str | int | float | None
Sheet: TypeAlias = tuple[str, Sequence[str], Iterable[Sequence[Cell]]]

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# Excel's own limits.
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_CELL_CHARACTERS = 32_767
_CHUNK = 2**16


def write_table(
    header: Sequence[str], rows: Iterable[Sequence[Cell]], format: str, *, bom: bool = True
) -> Iterator[bytes]:
    """A table's bytes, in chunks. Excel needs CSV's byte-order mark to read it as UTF-8."""
    if format == "xlsx":
        yield from write_workbook([("Sheet1", header, rows)])
        return
    if bom and format == "csv":
        yield codecs.BOM_UTF8
    buffer = io.StringIO()
    if format == "csv":
        writer = csv.writer(buffer)
    else:
        writer = csv.writer(buffer, delimiter="\t", lineterminator="\n")
    writer.writerow(map(guard, header))
    guarded = lru_cache(maxsize=1024)(guard)  # most cells of a long table recur
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
        if buffer.tell() > _CHUNK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def write_workbook(sheets: Iterable[Sheet]) -> Iterator[bytes]:
    """An XLSX workbook of (title, header, rows) sheets."""
    from xlsxwriter import Workbook

    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as stream:
        with Workbook(stream, {"constant_memory": True, "tmpdir": scratch}) as workbook:
            bold = workbook.add_format({"bold": True})
            for title, header, rows in sheets:
                sheet = workbook.add_worksheet(title)
                sheet.freeze_panes(1, 0)
                for column, name in enumerate(header):
                    sheet.set_column(column, column, max(len(name) + 2, 14 if column else 28))
                    sheet.write_string(0, column, name, bold)
                for number, row in enumerate(rows, 1):
                    _check_fits(number, row)
                    for column, cell in enumerate(row):
                        if isinstance(cell, int | float) and math.isfinite(cell):
                            sheet.write_number(number, column, cell)
                        elif cell:
                            sheet.write_string(number, column, _not_markup(str(cell)))
        stream.seek(0)
        while chunk := stream.read(_CHUNK):
            yield chunk


def _not_markup(text: str) -> str:
    # XlsxWriter copies a string between <r> and </r> into the sheet as XML. The reader trims.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _check_fits(number: int, row: Sequence[Cell]) -> None:
    """XlsxWriter would silently drop what Excel cannot hold."""
    if number >= MAX_SHEET_ROWS:
        raise InputError(_("Excel holds at most {most:,} rows: choose CSV", most=MAX_SHEET_ROWS))
    if any(isinstance(cell, str) and len(cell) > MAX_SHEET_CELL_CHARACTERS for cell in row):
        raise InputError(
            _(
                "row {number} has a cell longer than Excel's {most:,} characters: choose CSV",
                number=number + 1,
                most=MAX_SHEET_CELL_CHARACTERS,
            )
        )

"""How large an XLSX or ODS workbook would be once opened."""

import io
import re
import zipfile
from collections.abc import Iterator

from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_UNPACKED_BYTES = 2**30
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_package(data: bytes, name: str) -> None:
    """Refuse what calamine would fill the memory with: it holds a sheet as one full rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                _("a workbook may unpack to {most} MB", most=MAX_UNPACKED_BYTES // 2**20), name
            )
        if any(w > MAX_COLUMNS or w * h > MAX_CELLS for w, h in _spans(package, name)):
            raise InputError(
                _(
                    "a sheet may span {most:,} columns and {cells:,} cells: look for a stray "
                    "value far from the table",
                    most=MAX_COLUMNS,
                    cells=MAX_CELLS,
                ),
                name,
            )


def _spans(package: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int]]:
    """The last filled column and row of each sheet."""
    for part in package.namelist():
        if part == "content.xml":
            yield from _ods_spans(package.read(part), name)
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            content = package.read(part)
            letters = set(re.findall(rb'<(?:\w+:)?c r="([A-Z]+)\d+"[^>/]*>', content))
            lines = re.findall(rb'<(?:\w+:)?c r="[A-Z]+(\d+)"[^>/]*>', content)
            yield max(map(_column_number, letters), default=0), max(map(int, lines), default=0)


def _ods_spans(content: bytes, name: str) -> Iterator[tuple[int, int]]:
    """The span so far, after each filled row. ODS gives no addresses, only counts of repeats."""
    from workspace.xml import iter_xml

    def repeats(count: str) -> int:
        return int(count) if count.isdecimal() and len(count) < 20 else 1

    sheet, width, line = None, 0, 0
    for row in iter_xml(content, name, ["table-row"]):
        if (table := next(row.iterancestors("{*}table"), None)) is not sheet:
            sheet, width, line = table, 0, 0
        line += repeats(row.get(f"{_ODS_TABLE}number-rows-repeated", "1"))
        column = filled = 0
        for cell in row:
            column += repeats(cell.get(f"{_ODS_TABLE}number-columns-repeated", "1"))
            filled = column if cell.get(_ODS_VALUE_TYPE) else filled
        if filled:
            yield (width := max(width, filled)), line


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))

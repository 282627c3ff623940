"""Finding the table in a file: its header, its rows, and the titles and totals around them."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from workspace.errors import InputError
from workspace.tables.packages import MAX_CELLS, MAX_COLUMNS
from workspace.tables.rows import MAX_TABLE_BYTES, Row, read_rows
from workspace.wording import gettext as _

_HEADER_SEARCH_ROWS = 20
_NUMBER = re.compile(r"[-+]?\d[\d., ]*([eE][-+]?\d+)?%?")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totaal|totale):?", re.IGNORECASE)
_UNIT = re.compile(r"\(.*\)|\[.*\]")


def column_key(name: str) -> str:
    """A column's name without the differences of case, spacing and punctuation."""
    return re.sub(r"[\s_\-:.]+", " ", name).strip().casefold()


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str] | None
    rows: list[Row]  # all as wide as the table
    skipped: list[Row]  # titles, notes and totals, for a preview to show
    width: int

    @property
    def columns(self) -> list[str]:
        """The header, with "Column 3" for any name that it lacks."""
        names = self.header or [""] * self.width
        return [name or f"Column {number}" for number, name in enumerate(names, 1)]

    def find(self, *names: str) -> int | None:
        """The index of the first of these columns that the table has."""
        keys = [column_key(column) for column in self.columns]
        for key in map(column_key, names):
            if keys.count(key) > 1:
                raise InputError(
                    _("two columns are called “{key}”: rename one", key=key), self.name
                )
            if key in keys:
                return keys.index(key)
        return None

    def require(self, *names: str) -> int:
        index = self.find(*names)
        if index is None:
            found = ", ".join(self.columns[:20])
            raise InputError(
                _("no column is called “{names}”; there are: {found}", names=names[0], found=found),
                self.name,
            )
        return index

    def error(self, cause: str, row: Row) -> InputError:
        return InputError(cause, self.name, row.line)


def read_table(
    source: Path | bytes,
    name: str | None = None,
    *,
    header: bool | None = None,
    known: Collection[str] = (),
    sheet: str | None = None,
    code_page: str | None = None,
) -> Table:
    """Read CSV, TSV, XLSX or ODS, whatever the file is called.

    `known` are column names that the caller expects: they locate the header under any titles.
    With `header=None`, a row without them is the header only if it is unlike the rows below.
    """
    if isinstance(source, Path):
        name = name or source.name
        with source.open("rb") as stream:
            source = stream.read(MAX_TABLE_BYTES + 1)
    name = name or "table"
    keys = {column_key(column) for column in known}

    def is_known(cell: str) -> bool:
        return len(cell) < 100 and column_key(cell) in keys

    rows = read_rows(source, name, is_known, sheet, code_page)
    if not rows:
        raise InputError(_("this file is empty"), name)
    start, has_header = _find_start(rows, is_known, header)
    skipped, body = rows[:start], rows[start + has_header :]
    if has_header and body and _is_units(body[0], body[1:100]):
        skipped.append(body.pop(0))
    if len(body) > 1 and _is_total(body[-1]):
        skipped.append(body.pop())
    width = _check_width(rows[start] if has_header else None, body, name)
    names = rows[start].cells if has_header else None
    for cells in (names or [], *(row.cells for row in body)):
        cells.extend([""] * (width - len(cells)))
    return Table(name, names, body, skipped, width)


def _find_start(
    rows: list[Row], is_known: Callable[[str], bool], header: bool | None
) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header."""
    top = rows[:_HEADER_SEARCH_ROWS]
    widths = Counter(len(row.cells) for row in rows[:1000])
    usual = max(widths, key=lambda width: (widths[width], width))
    # A header may leave its corner empty; a title or a row of group names leaves more.
    full = next(
        (n for n, row in enumerate(top) if len(row.cells) >= usual and _is_unbroken(row, rows)), 0
    )
    after_titles = next(
        (n for n in range(1, len(top)) if top[n].line > top[n - 1].line + 1 and n <= full), 0
    )
    if header is not False:
        # Under a full row, a known name is data, unless an empty line or comments come first.
        comments = next((n for n, row in enumerate(top) if row.cells[0][:1] != "#"), 0)
        gap = next((n for n in range(1, len(top)) if top[n].line > top[n - 1].line + 1), 0)
        places = {*range(full + 1 + (usual > 1)), comments, gap if usual > 1 or gap <= 2 else 0}
        names = [sum(map(is_known, row.cells)) if n in places else 0 for n, row in enumerate(top)]
        best = max(range(len(top)), key=lambda n: (names[n], len(top[n].cells) >= usual))
        if names[best] and (best <= full or _are_names(top[best])):
            return best, True
        if header or _is_unlike(rows[full], rows[full + 1 : full + 1000]):
            return full, True
    return after_titles, False


def _is_unbroken(row: Row, rows: list[Row]) -> bool:
    """Whether the row is filled in every column but the first, wherever the table has values."""
    gaps = [index for index, cell in enumerate(row.cells) if index and not cell]
    return not any(any(other.cells[gap : gap + 1]) for gap in gaps[:50] for other in rows[:100])


def _are_names(row: Row) -> bool:
    names = [cell for cell in row.cells if cell]
    return len(set(names)) == len(names) and not any(map(_NUMBER.fullmatch, names))


def _is_unlike(first: Row, body: list[Row]) -> bool:
    """Whether `first` names columns: none of its cells recurs, above numbers or a few labels."""
    if not _are_names(first):
        return False
    evidence = False
    for index, cell in enumerate(first.cells):
        values = [row.cells[index] for row in body if any(row.cells[index : index + 1])]
        if cell.casefold() in {value.casefold() for value in values}:
            return False
        if values and cell and len(first.cells) > 1:
            evidence |= all(map(_NUMBER.fullmatch, values)) or len(set(values)) <= len(values) / 2
    return evidence


def _is_units(row: Row, below: list[Row]) -> bool:
    """Whether the row has nothing but notes in brackets, or words above columns of numbers."""

    def is_unit(index: int, cell: str) -> bool:
        values = [other.cells[index] for other in below if any(other.cells[index : index + 1])]
        above_numbers = bool(values) and all(map(_NUMBER.fullmatch, values))
        is_word = not row.cells[0] and not _NUMBER.fullmatch(cell)
        return bool(_UNIT.fullmatch(cell)) or (above_numbers and is_word)

    return len(row.cells) > 1 and all(is_unit(n, cell) for n, cell in enumerate(row.cells) if cell)


def _is_total(row: Row) -> bool:
    words = [cell for cell in row.cells if cell and not _NUMBER.fullmatch(cell)]
    return len(row.cells) > 1 and len(words) == 1 and bool(_TOTAL.fullmatch(words[0]))


def _check_width(header: Row | None, body: list[Row], name: str) -> int:
    width = max(len(row.cells) for row in ([header, *body] if header else body))
    if width > MAX_COLUMNS or width * len(body) > MAX_CELLS:
        raise InputError(
            _(
                "a table may have {most:,} columns and {cells:,} cells",
                most=MAX_COLUMNS,
                cells=MAX_CELLS,
            ),
            name,
        )
    if header and (wider := [row for row in body if len(row.cells) > len(header.cells)]):
        raise InputError(
            _(
                "this row has {count} cells and the header {named}: name the last column, or "
                "put quotes around a cell that holds the separator",
                count=len(wider[0].cells),
                named=len(header.cells),
            ),
            name,
            wider[0].line,
        )
    return width

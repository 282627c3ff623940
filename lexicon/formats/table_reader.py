"""Reading a glossary from CSV, TSV or a workbook. Rows with one id, or one headword and part of
speech, are the senses of one entry. Columns that mean nothing here become project fields."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from acquisition.languages import get_language, language_choices
from lexicon.entries.reading import frame_of
from lexicon.entries.shape import (
    POLARITIES,
    STATUSES,
    Entry,
    Example,
    Frequency,
    Link,
    Sense,
    Translation,
    Variant,
)
from lexicon.entries.typology import universal_pos
from lexicon.formats.reading import Contents
from lexicon.formats.table_columns import (
    COLUMNS,
    FIELD_PREFIX,
    KNOWN_NAMES,
    read_term_column,
    split_cell,
)
from workspace.errors import InputError
from workspace.tables import Row, Table, read_table
from workspace.tables.lists import expression_column
from workspace.tables.reading import column_key
from workspace.wording import gettext as _

_COUNT = re.compile("[0-9]{0,15}")
_CHOICES = {
    name: {column_key(value): value for value in values}
    for name, values in (("status", list(STATUSES)), ("polarity", POLARITIES))
}


def read(path: Path, contents: Contents) -> None:
    languages = [spelling for choice in language_choices() for spelling in choice]
    code_page = get_language(contents.header.language or None).code_page
    table = read_table(path, contents.name, known=KNOWN_NAMES, code_page=code_page)
    if table.width > 1 and table.header is None:
        table = read_table(path, contents.name, known=languages, code_page=code_page)
    layout = _Layout(table, contents)
    contents.states_status = "status" in layout.columns
    contents.notes += [
        _("Line {line} is not an entry and is left out.", line=row.line) for row in table.skipped
    ]
    for row in table.rows:
        # A spreadsheet may have written the id 7 as 7.0.
        contents.add(layout.entry(row), layout.cell(row, "id").removesuffix(".0"), row.line)
        if fingerprint := layout.cell(row, "fingerprint"):
            contents.fingerprints[layout.cell(row, "id")] = fingerprint


class _Layout:
    """Which of a table's columns holds what."""

    def __init__(self, table: Table, contents: Contents) -> None:
        self.table, self.source = table, contents.source
        found = {name: table.find(name, *others) for name, others in COLUMNS.items()}
        self.columns = {
            name: index
            for name, index in found.items()
            if index is not None and self._fits(name, index)
        }
        self.terms = {
            index: term
            for index, name in enumerate(table.columns)
            if index not in self.columns.values() and (term := read_term_column(name))
        }
        if "headword" not in self.columns:
            self.columns["headword"] = self._headword_column(contents)
        self.fields = {
            index: name.removeprefix(FIELD_PREFIX)
            for index, name in enumerate(table.columns)
            if index not in self.columns.values() and index not in self.terms
        }
        for name in self.fields.values():
            table.find(name)  # refuses two columns of one name

    def _fits(self, name: str, index: int) -> bool:
        """Somebody else's "status" or "frequency" may hold other values: it is then a field."""
        cells = [row.cells[index] for row in self.table.rows if row.cells[index]]
        if name == "frequency":
            return self._read_counts(index)
        return (
            name not in _CHOICES or not cells or any(column_key(c) in _CHOICES[name] for c in cells)
        )

    def _read_counts(self, index: int) -> bool:
        """Rewrite a column of counts in plain digits, if that is what it holds."""
        rows = self.table.rows
        cells = [unicodedata.normalize("NFKC", row.cells[index]) for row in rows]
        if not all(map(_COUNT.fullmatch, cells)):
            import polars as pl

            from acquisition.candidate_files.numbers import as_numbers

            try:
                counts = as_numbers(pl.Series(cells), pl.Series(range(len(rows))), "", True)
            except InputError:
                return False
            cells = ["" if count is None else str(count) for count in counts]
        if fits := all(map(_COUNT.fullmatch, cells)):
            for row, cell in zip(rows, cells, strict=True):
                row.cells[index] = cell
        return fits

    def _headword_column(self, contents: Contents) -> int:
        preferred = {i: term[0] for i, term in self.terms.items() if term[1] == "preferred"}
        if preferred and not contents.header.language:
            contents.choose_language(list(preferred.values()))
        for index, language in preferred.items():
            if contents.is_main(language):
                del self.terms[index]
                return index
        if self.table.header and self.table.width > 1:
            raise InputError(
                _(
                    "no column is called “headword”, or named after the lexicon's language; "
                    "there are: {names}",
                    names=", ".join(self.table.columns[:20]),
                ),
                self.table.name,
            )
        return expression_column(self.table)

    def cell(self, row: Row, name: str) -> str:
        return row.cells[self.columns[name]] if name in self.columns else ""

    def _chosen(self, row: Row, name: str, default: str) -> Any:
        cell = self.cell(row, name)
        if cell and column_key(cell) not in _CHOICES[name]:
            choices = ", ".join(_CHOICES[name])
            raise self.table.error(
                _(
                    "the {name} “{cell}” is not one of: {choices}",
                    name=name,
                    cell=cell,
                    choices=choices,
                ),
                row,
            )
        return _CHOICES[name][column_key(cell)] if cell else default

    def entry(self, row: Row) -> Entry:
        cells = dict.fromkeys(COLUMNS, "") | {n: row.cells[i] for n, i in self.columns.items()}
        count = cells["frequency"]
        sense = Sense(
            id=cells["sense id"],
            definition=cells["definition"],
            domain=cells["domain"],
            register=cells["register"],
            polarity=self._chosen(row, "polarity", ""),
            paraphrases=split_cell(cells["paraphrases"]),
            translations=self._translations(row),
            frame=frame_of(cells["frame"]),
            links=[Link(synset=cells["synset"], ili=cells["ili"])]
            if cells["synset"] or cells["ili"]
            else [],
            fields={name: row.cells[i] for i, name in self.fields.items() if row.cells[i]},
        )
        return Entry(
            headword=cells["headword"],
            pos=universal_pos(cells["pos"]),
            type=cells["type"],
            subtype=cells["subtype"],
            status=self._chosen(row, "status", "draft" if "status" in self.columns else "approved"),
            senses=[sense],
            examples=[Example(text=text, sense="0") for text in split_cell(cells["examples"])],
            variants=[Variant(form=form) for form in split_cell(cells["variants"])],
            frequencies=[Frequency(corpus=self.source, count=int(count))] if count else [],
            note=cells["note"],
        )

    def _translations(self, row: Row) -> list[Translation]:
        cells: list[tuple[str, Any, str]] = [(*t, row.cells[i]) for i, t in self.terms.items()]
        sources = {language: cell for language, kind, cell in cells if kind == "source"}
        return [
            Translation(language=language, text=text, status=kind, source=sources.get(language, ""))
            for language, kind, cell in cells
            if kind != "source"
            for text in split_cell(cell)
        ]

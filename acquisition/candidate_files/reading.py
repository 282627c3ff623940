"""Reading candidates from a table, a plain list, UCS or mwetoolkit's XML."""

import codecs
import re
from pathlib import Path

import polars as pl

from acquisition.candidate_files.mwetoolkit import LINE, read_xml
from acquisition.candidate_files.numbers import as_numbers
from acquisition.readers.sources import Unpacker
from workspace.errors import InputError
from workspace.tables import EXPRESSION_COLUMNS, Row, Table, read_table
from workspace.tables.formulas import unguard_column
from workspace.tables.lists import expression_column, expressions_in
from workspace.tables.reading import column_key
from workspace.wording import gettext as _

_NAMES = {
    "form": "form",
    "id": "id",
    "rank": "rank",
    "corpus size": "corpus_size",
    "word freqs": "word_freqs",
    **dict.fromkeys(("pos", "tags"), "pos"),
    **dict.fromkeys(("freq", "frequency", "count", "f"), "freq"),
}
_TEXT = {"expression", "form", "pos", "word_freqs", "occurs", "sources", "nested_in", "identity"}
_UCS = ("l1", "l2", "f1", "f2", "N")
_ESCAPES = {
    "${dollar}": "$",
    "${hash}": "#",
    "${underscore}": "_",
    "${pipe}": "|",
    "${slash}": "/",
    "${semicolon}": ";",
    "${space}": " ",
    "${tab}": " ",
    "${newline}": " ",
}
_XML_START = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|candidates[\s>]|dict[\s>])")


def read_candidates(
    source: Path | bytes, name: str | None = None, *, code_page: str | None = None
) -> pl.DataFrame:
    """The file's candidates in its order: `expression` first, and numbers as numbers.

    A gold list is read the same way. Files may be compressed with gzip.
    """
    if isinstance(source, Path):
        name, source = name or source.name, _contents(source)
    name = name or "the list"
    if _is_xml(source):
        return _typed(read_xml(source, name), name)
    if (own := _as_written(source, name)) is not None:
        return own
    table = read_table(source, name, known=[*EXPRESSION_COLUMNS, *_UCS[:2]], code_page=code_page)
    if all(table.find(column) is not None for column in _UCS[:2]):
        return _typed(_from_ucs(table), name)
    return _typed(_from_table(table), name)


def refuse(error: InputError) -> None:
    """For an `Unpacker` that may leave nothing out."""
    raise error


def _contents(path: Path) -> bytes:
    with path.open("rb") as stream:
        files = Unpacker(path.stat().st_size, refuse).sources(stream, path.name)
        data = next(files).read()
        if next(files, None):
            raise InputError(_("this archive holds several files: give one list"), path.name)
    return data


def _is_xml(data: bytes) -> bool:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return bool(_XML_START.match(data[:1000].decode("utf-16" if wide else "utf-8-sig", "ignore")))


def _as_written(data: bytes, name: str) -> pl.DataFrame | None:
    """TSV that is still as `extract` wrote it, which polars reads many times faster."""
    if not data.startswith(b"expression\t"):
        return None
    try:
        frame = pl.read_csv(data, separator="\t", infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    # Titles, totals, empty rows and anything that a spreadsheet has retyped show in these two.
    tidy = pl.col("expression").str.contains(r"^[^\s\p{Cc}]+( [^\s\p{Cc}]+)+$") & pl.col(
        "freq"
    ).str.contains(r"^\d+$")
    if (
        "freq" not in frame
        or not all(frame.columns)
        or any(title != _NAMES.get(column_key(title), title) for title in frame.columns)
        or data[: data.find(b"\n")].decode(errors="replace").split("\t") != frame.columns
        or not frame.select(tidy.fill_null(False).all()).item()
    ):
        return None
    texts = pl.col(_TEXT.intersection(frame.columns)).fill_null("")
    unguarded = unguard_column(texts).str.normalize("NFC")
    return _typed(frame.with_columns(unguarded).with_row_index(LINE, 2), name)


def _from_table(table: Table) -> pl.DataFrame:
    main = expression_column(table)
    texts = dict(expressions_in(table, main)) if table.rows else {}
    rows = [row for row in table.rows if row.line in texts]
    columns = {"expression": [texts[row.line] for row in rows]}
    titles = table.columns
    if titles[:3] == ["id", "ngram", "pos"] and "occurs" in titles[4:]:
        titles[3] = "freq"  # mwetoolkit's CSV names the count after its corpus
    for index, title in enumerate(titles):
        if index != main:
            name = _NAMES.get(column_key(title), title)
            name = title if name in columns else name
            if name in columns:
                raise InputError(
                    _("two columns are called “{name}”: rename one", name=name), table.name
                )
            columns[name] = [row.cells[index] for row in rows]
    frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    return frame.with_columns(pl.col("expression").str.replace_many(_ESCAPES), _lines(rows))


def _from_ucs(table: Table) -> pl.DataFrame:
    frame = pl.DataFrame(
        {
            column_key(name): [row.cells[index] for row in table.rows]
            for index, name in enumerate(table.columns)
        },
        schema=dict.fromkeys(map(column_key, table.columns), pl.String),
    )
    for column in ("f", *_UCS):
        table.require(column)
    word_freqs = pl.col("f1", "f2").str.replace(r"\.0*$", "")
    return frame.select(
        pl.concat_str("l1", "l2", separator=" ").str.replace_many(_ESCAPES).alias("expression"),
        pl.col("f").alias("freq"),
        pl.concat_str(word_freqs, separator=" ").alias("word_freqs"),
        pl.col("n").alias("corpus_size"),
        pl.exclude("l1", "l2", "f", "f1", "f2", "n"),
    ).with_columns(_lines(table.rows))


def _lines(rows: list[Row]) -> pl.Series:
    return pl.Series(LINE, [row.line for row in rows], pl.Int64)


def _typed(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    lines, frame = frame[LINE], frame.drop(LINE)
    return frame.with_columns(
        as_numbers(column, lines, name, is_count=column.name in ("freq", "corpus_size"))
        for column in frame
        if column.name not in _TEXT
    )

import csv
import io

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents import zipped
from workspace.errors import InputError
from workspace.tables import read_expressions, read_table, write_table
from workspace.tables.formulas import guard, guard_column, unguard_column
from workspace.tables.rows import read_rows

HEADER = ["item", "ann", "bob"]
ROWS = [["crème brûlée", "yes", "no"], ["hot dog", "yes", ""], ["well, well", "no", "no"]]
CLEAN = 'item,ann,bob\ncrème brûlée,yes,no\nhot dog,yes,\n"well, well",no,no\n'
TABS = "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS])


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="a">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<m/>", "content.xml": content})


SAVED = {
    "clean": CLEAN.encode(),
    "tabs": TABS.encode(),
    "semicolons in Windows-1252": TABS.replace("\t", ";").replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": TABS.encode("utf-16"),
    "byte-order mark and sep line": ("sep=,\n" + CLEAN).encode("utf-8-sig"),
    "title": ("Judgements, May\n\n" + CLEAN).encode(),
    "padded title and empty rows": ("Judgements,,\n,,\n" + CLEAN + ",,\n\n").encode(),
    "group names": (",annotators,\n" + CLEAN).encode(),
    "total": (CLEAN + "Total,2,0\n").encode(),
    "decomposed accents": CLEAN.replace("è", "e\u0300").encode(),
    "xlsx under a title": workbook([["Notes"]], [["Judgements"], [], HEADER, *ROWS]),
    "ods": ods([HEADER, *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    table = read_table(SAVED[way], known=["item"], code_page="cp1252")
    assert (table.header, [row.cells for row in table.rows]) == (HEADER, ROWS)


def test_rows_know_their_lines():
    table = read_table(b'Title\n\nterm,note\na,"two\nlines"\n\nb,x\n', known=["term"])
    assert [row.line for row in table.rows] == [4, 7]
    assert table.skipped[0].cells == ["Title"]


@pytest.mark.parametrize(
    ("text", "has_header"),
    [
        ("a b,1,0\nc d,0,0\ne f,1,1\n", False),
        ("a b,x,x\nc d,0,0\ne f,1,1\n", False),
        ("thing,Ann,Bob\nc d,0,0\ne f,1,1\n", True),
        (",Ann,Bob\nc d,no,no\ne f,no,no\n", True),
        ("a b,,\nc d,no,no\ne f,no,no\n", False),
    ],
)
def test_a_header_without_known_names_is_told_by_being_unlike_the_rows(text, has_header):
    table = read_table(text.encode())
    assert (table.header is not None, len(table.rows)) == (has_header, 3 - has_header)


@pytest.mark.parametrize(
    "text",
    [
        'hot dog\nword\nwell, well\n"big" deal\n',
        '# my list\n\nhot dog\nword\nwell, well\n"big" deal\n',
        'Term\nhot dog\nword\nwell, well\n"big" deal\n',
        'freq\tExpression\n3\thot dog\n2\tword\n2\twell, well\n1\t"big" deal\n',
        '3\thot dog\n2\tword\n2\twell, well\n1\t"big" deal\n',
        'hot_dog\nword\nwell,_well\n"big"_deal\n',
    ],
)
def test_lists_of_expressions(text):
    found = [item.text for item in read_expressions(text.encode())]
    assert found == ["hot dog", "word", "well, well", '"big" deal']


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n\n", "t.csv: this file is empty"),
        (b"item,a\nx,1\ny,1,2\n", "t.csv, line 3: this row has 3 cells"),
        (b'item,a\nx,1\n"y,1\nz,2\n', "t.csv, line 3: a cell opens with"),
        (b"PK\3\4 cut short", "not a readable XLSX"),
        (bytes(range(32)) * 9, "not a text file"),
    ],
)
def test_bad_tables_name_their_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, "t.csv", known=["item"])


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_the_memory():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(stream)
    with pytest.raises(InputError, match="stray value"):
        read_table(stream.getvalue())


def ods(gap):
    """Two filled rows `gap` rows apart, padded to the sheet's edges as LibreOffice does."""
    base, kind = "urn:oasis:names:tc:opendocument:xmlns", "vnd.oasis.opendocument.spreadsheet"
    spaces = " ".join(f'xmlns:{name}="{base}:{name}:1.0"' for name in ("office", "table", "text"))
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    empty = '<table:table-cell table:number-columns-repeated="999"/>'
    rows = [(1, cell + empty), (gap, empty), (1, empty + cell), (1_000_000 - gap, empty)]
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>'
        for count, cells in rows
    )
    sheet = f'<table:table table:name="S">{body}</table:table>'
    content = f"<office:document-content {spaces}>{sheet}</office:document-content>"
    files = {"mimetype": f"application/{kind}", "META-INF/manifest.xml": "<m/>"}
    return zipped(files | {"content.xml": content})


def test_an_ods_sheet_is_refused_for_a_stray_cell_and_not_for_its_padding():
    assert [row.line for row in read_rows(ods(gap=3), "t.ods", bool)] == [1, 5]
    with pytest.raises(InputError, match="stray value"):
        read_table(ods(gap=90_000))


CELLS = st.text("ab é中'\"=+-@,;|\t\n<>", min_size=1, max_size=8).map(str.strip).filter(bool)


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx"])
@given(rows=st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1, max_size=5))
def test_what_is_written_reads_back(format, rows):
    data = b"".join(write_table(["term", "note"], rows, format))
    assert [row.cells for row in read_table(data, known=["term", "note"]).rows] == rows


def test_cells_stay_text_in_a_spreadsheet():
    rows = [["=1+1", -2]]
    text = b"".join(write_table(["a", "b"], rows, "csv")).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1] == ["'=1+1", "-2"]
    book = openpyxl.load_workbook(io.BytesIO(b"".join(write_table(["a", "b"], rows, "xlsx"))))
    assert [(cell.value, cell.data_type) for cell in book.active[2]] == [("=1+1", "s"), (-2, "n")]


@given(CELLS)
def test_columns_are_guarded_like_cells(text):
    assert pl.select(guard_column(pl.lit(text))).item() == guard(text)
    assert pl.select(unguard_column(pl.lit(guard(text)))).item() == text

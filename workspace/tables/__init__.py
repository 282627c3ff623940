"""Tables as people save them: one reader and one writer for CSV, TSV, XLSX and ODS."""

from workspace.tables.lists import EXPRESSION_COLUMNS, ListedExpression, read_expressions
from workspace.tables.reading import Table, read_table
from workspace.tables.rows import Row
from workspace.tables.writing import CONTENT_TYPES, Cell, write_table, write_workbook

__all__ = [
    "CONTENT_TYPES",
    "EXPRESSION_COLUMNS",
    "Cell",
    "ListedExpression",
    "Row",
    "Table",
    "read_expressions",
    "read_table",
    "write_table",
    "write_workbook",
]

"""Lists of expressions: plain lines, or one column of a table."""

import re
from pathlib import Path
from typing import NamedTuple

from workspace.errors import InputError
from workspace.tables.reading import Table, read_table
from workspace.wording import gettext as _

# Most telling first.
EXPRESSION_COLUMNS = (
    *("expression", "expressions", "headword", "headwords", "term", "terms", "mwe", "mwes"),
    *("candidate", "candidates", "ngram", "phrase", "phrases", "compound", "lemma", "lemmas"),
    *("stop word", "stop words", "stopword", "stopwords", "word", "words", "item", "entry"),
)
_COMMENT = re.compile(r"#(\s|#|$)")


class ListedExpression(NamedTuple):
    line: int
    text: str


def read_expressions(
    source: Path | bytes,
    name: str | None = None,
    *,
    column: str | None = None,
    code_page: str | None = None,
) -> list[ListedExpression]:
    """The expressions in a file, in its order and with its repeats."""
    known = [column] if column else EXPRESSION_COLUMNS
    table = read_table(source, name, known=known, code_page=code_page)
    return expressions_in(table, table.require(column) if column else expression_column(table))


def expression_column(table: Table) -> int:
    """The column named for expressions, else the one with the most different texts."""
    named = table.find(*EXPRESSION_COLUMNS)
    if named is not None:
        return named

    def variety(index: int) -> tuple[bool, int]:
        texts = {row.cells[index] for row in table.rows[:1000]}
        texts = {text for text in texts if any(map(str.isalpha, text))}
        return any(" " in text or "_" in text for text in texts), len(texts)

    return max(range(table.width), key=variety)


def expressions_in(table: Table, column: int) -> list[ListedExpression]:
    """A column's expressions. Underscores join words only where no expression has a space."""
    cells = [(row.line, row.cells[column]) for row in table.rows]
    cells = [(line, text) for line, text in cells if text and not _COMMENT.match(text)]
    if not cells:
        raise InputError(
            _("there are no expressions in “{columns}”", columns=table.columns[column]), table.name
        )
    if not any(" " in text for _, text in cells):
        cells = [(line, re.sub(r"(?<=[^_])_(?=[^_])", " ", text)) for line, text in cells]
    return [ListedExpression(line, " ".join(text.split())) for line, text in cells]

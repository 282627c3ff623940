"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# Text that already starts with such apostrophes gets one more, so that reading undoes exactly one.
_FORMULA = r"^('*\s*[=+\-@＝＋－＠])"
_starts_formula = re.compile(_FORMULA).match
# A formula that calls a function or another program. "- the" can do neither.
_RUNNABLE = r"^\s*(?:[=＝].*\w\s*\(|[-+@＋－＠].*\w\(|[-=+@＝＋－＠].*\|.*!)"


def guard(text: str) -> str:
    return f"'{text}" if _starts_formula(text) else text


def guard_column(column: "pl.Expr") -> "pl.Expr":
    """`guard` for a whole column of text."""
    return column.str.replace(_FORMULA, "'${1}")


def guard_runnable(column: "pl.Series") -> "pl.Series":
    """A narrower guard, for text that must stay as it is wherever that is safe."""
    rows = column.str.contains(_RUNNABLE).arg_true()
    return column.clone().scatter(rows, "'" + column.gather(rows))


def unguard_column(column: "pl.Expr") -> "pl.Expr":
    return column.str.replace(f"^'{_FORMULA[1:]}", "${1}")


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _starts_formula(text) else text

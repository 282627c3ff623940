"""Columns of numbers, however a spreadsheet has spelt them."""

import polars as pl

from workspace.errors import InputError
from workspace.wording import gettext as _

_NO_VALUE = ["", "?", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"]


def as_numbers(column: pl.Series, lines: pl.Series, file: str, is_count: bool) -> pl.Series:
    """The column as numbers, or as it is if it holds text. Text among numbers is refused."""
    numbers = column.cast(pl.Float64, strict=False)
    if is_count or numbers.null_count() > (column == "").sum() + column.null_count():
        text = column.set(column.str.to_lowercase().is_in(_NO_VALUE).fill_null(False), None)
        numbers = _plain_digits(text, is_count).cast(pl.Float64, strict=False)
        strays = (numbers.is_null() & text.is_not_null()).arg_true()
        if not is_count and len(strays) * 2 >= max(text.count(), 1):
            return column
        if len(strays):
            cause = _(
                "“{column}” in the column “{name}” is not a number",
                column=column[strays[0]],
                name=column.name,
            )
            raise InputError(cause, file, lines[strays[0]])
    numbers = numbers.set(~numbers.is_finite().fill_null(True), None)
    whole = ((numbers == numbers.round()) & (numbers.abs() < 2**53)).all()
    if whole and (is_count or not column.str.contains(".", literal=True).any()):
        return numbers.cast(pl.Int64)
    return numbers


def _plain_digits(text: pl.Series, is_count: bool) -> pl.Series:
    """Numbers without marks between their thousands, and with a decimal point."""
    text = text.str.replace_all(r"(\d)[ '’](\d{3})", "${1}${2}").str.replace("−", "-")
    text = text.str.replace_all(r"(\d)[ '’](\d{3})", "${1}${2}")

    def groups_thousands(mark: str, other_sign: str) -> bool:
        """1,234 alone could be either: it takes a count, or another number, to tell."""
        marked = text.filter(text.str.contains(mark, literal=True))
        grouped = rf"^-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^\d{mark}]\d+)?$"
        return marked.str.contains(grouped).all() and (
            is_count or text.str.contains(other_sign).any()
        )

    if groups_thousands(",", r"\.|,.*,|^-?\d{3}$"):
        text = text.str.replace_all(",", "", literal=True)
    if groups_thousands(".", r",|\..*\."):
        text = text.str.replace_all(".", "", literal=True)
    return text.str.replace(",", ".", literal=True)

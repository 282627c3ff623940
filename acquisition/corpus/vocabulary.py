"""Numbering a layer's values, in NFC and in order of first appearance."""

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import group, translate


class _Codes:
    """The codes of the values that one Categorical type has numbered; 0 if not met yet."""

    def __init__(self, dtype: pl.DataType) -> None:
        # Polars numbers the values of a Categorical, for as long as one series of that type lives.
        self.empty = pl.Series([""], dtype=dtype)
        self._table = np.zeros(0, np.uint32)

    def table(self, numbers: np.ndarray) -> np.ndarray:
        """From number to code, long enough for these."""
        if (largest := int(numbers.max())) >= len(self._table):
            self._table = np.pad(self._table, (0, 2 * largest - len(self._table) + 1))
        return self._table


class Vocabulary:
    """It shares the Categorical type of the first values given, so as not to hash them again."""

    def __init__(self, first: pl.Series) -> None:
        shared = isinstance(first.dtype, pl.Categorical)
        self._own = _Codes(first.dtype if shared else pl.Categorical(pl.Categories.random()))
        self._other = self._own
        self._texts, self._size = [pl.Series(["", ""])], layout.FIRST_VALUE
        missing = _numbers(self._own.empty)
        self._own.table(missing)[missing] = layout.MISSING

    def values(self) -> pl.Series:
        return pl.concat(self._texts, rechunk=True)

    def encode(self, values: pl.Series) -> np.ndarray:
        if not isinstance(values.dtype, pl.Categorical):
            values = values.cast(pl.String).cast(self._own.empty.dtype)
        known = self._own if values.dtype == self._own.empty.dtype else self._other
        if values.dtype != known.empty.dtype:
            known = self._other = _Codes(values.dtype)
        if values.null_count():
            values = values.fill_null("")
        numbers = _numbers(values)
        codes = translate(known.table(numbers), numbers)
        if len(unseen := np.flatnonzero(codes == 0)):
            first = unseen[_first_sights(numbers[unseen])]
            new = self._codes(values.gather(first))
            table = known.table(numbers[first])  # `_codes` may have replaced it by a longer one
            table[numbers[first]] = new
            codes[unseen] = table[numbers[unseen]]
        return codes

    def _codes(self, values: pl.Series) -> np.ndarray:
        as_written = values.cast(pl.String)
        texts = as_written.str.normalize("NFC")
        if values.dtype != self._own.empty.dtype or not texts.equals(as_written):
            values = texts.cast(self._own.empty.dtype)
        numbers = _numbers(values)
        table = self._own.table(numbers)
        first = _first_sights(numbers)
        first = first[table[numbers[first]] == 0]
        table[numbers[first]] = np.arange(self._size, self._size + len(first))
        self._texts.append(texts.gather(first))
        self._size += len(first)
        return table[numbers]


def _numbers(values: pl.Series) -> np.ndarray:
    return values.to_physical().to_numpy()


def _first_sights(numbers: np.ndarray) -> np.ndarray:
    """Where each distinct number first stands, in that order."""
    rows, sizes = group([(numbers, int(numbers.max()) + 1)])
    return np.sort(rows[np.cumsum(sizes) - sizes])

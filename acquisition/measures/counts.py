"""The counts from which measures are computed."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

# For each cut of the expressions in two, the corpus counts of the part before and the part after.
Cuts = list[tuple[np.ndarray, np.ndarray]]


class Table:
    """2x2 contingency tables. Their cells are NaN where the counts cannot all be true."""

    def __init__(self, c: np.ndarray, first: np.ndarray, second: np.ndarray, size: float) -> None:
        coherent = (first >= c) & (second >= c) & (size - first - second + c >= 0)
        coherent &= (first > 0) & (second > 0) & (first < size) & (second < size)
        c = np.where(coherent, c, np.nan)
        self.first, self.second, self.size = first, second, size
        self.observed = (c, first - c, second - c, size - first - second + c)
        self.expected = first * second / size
        # Every cell is this far from its expected value, one way or the other.
        self.excess = c - self.expected

    def cells(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each cell's observed value and its excess over the expected one."""
        excess, lack = self.excess, -self.excess
        return list(zip(self.observed, (excess, lack, lack, excess), strict=True))


class Counts:
    """Expressions of one length in one source. A missing count is NaN.

    `words` has a row for each word. `cuts` is called only if a measure needs it.
    """

    def __init__(
        self, c: np.ndarray, words: np.ndarray, size: float, cuts: Callable[[], Cuts] | None = None
    ) -> None:
        self.c, self.size, self.n = np.asarray(c, float), float(size) or np.nan, len(words)
        self.words = np.array(words, float)
        self.words[self.words == 0] = np.nan
        self._cuts = cuts

    @cached_property
    def expected(self) -> np.ndarray:
        return np.exp(self.log_expected)

    @cached_property
    def log_expected(self) -> np.ndarray:
        return np.log(self.words).sum(axis=0) - (self.n - 1) * np.log(self.size)

    @cached_property
    def log_ratio(self) -> np.ndarray:
        """ln(c / E), which stays finite however long the expression is."""
        return np.log(self.c) - self.log_expected

    @cached_property
    def cuts(self) -> Cuts:
        if self.n == 2:
            return [(self.words[0], self.words[1])]
        unknown = np.full(len(self.c), np.nan)
        cuts = self._cuts() if self._cuts else [(unknown, unknown)]
        return [(np.asarray(before, float), np.asarray(after, float)) for before, after in cuts]

    @cached_property
    def table(self) -> Table:
        return Table(self.c, self.words[0], self.words[1], self.size)

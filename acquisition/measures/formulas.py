"""The formulas that take more than a line. Undefined results are NaN or infinite."""

from collections.abc import Callable

import numpy as np

from acquisition.measures.counts import Counts, Table

_LN10 = np.log(10)


def times(count: np.ndarray, logarithm: np.ndarray) -> np.ndarray:
    """count x logarithm, taking 0 x log 0 as 0."""
    return np.where((count == 0) & ~np.isnan(logarithm), 0, count * logarithm)


def dice(counts: Counts) -> np.ndarray:
    return counts.n * counts.c / counts.words.sum(axis=0)


def signed_ll(table: Table) -> np.ndarray:
    # log1p keeps the digits of the large cells, which differ little from what is expected.
    total = sum(
        np.where(seen == 0, 0, seen * np.log1p(excess / (seen - excess)))
        for seen, excess in table.cells()
    )
    return np.copysign(2 * total, table.excess)


def ll(counts: Counts) -> np.ndarray:
    tables = (Table(counts.c, before, after, counts.size) for before, after in counts.cuts)
    return np.minimum.reduce([signed_ll(table) for table in tables])


def chi2(counts: Counts) -> np.ndarray:
    total = sum(excess**2 / (seen - excess) for seen, excess in counts.table.cells())
    return np.copysign(total, counts.table.excess)


def simple_ll(counts: Counts) -> np.ndarray:
    excess = counts.c - counts.expected
    return np.copysign(2 * (times(counts.c, counts.log_ratio) - excess), excess)


def npmi(counts: Counts) -> np.ndarray:
    ratio = counts.log_ratio / (-(counts.n - 1) * np.log(counts.c / counts.size))
    ratio = np.where(counts.c == 0, -1, np.where(counts.c == counts.size, 1, ratio))
    return np.where(np.isnan(counts.log_ratio), np.nan, ratio)


def scp(counts: Counts) -> np.ndarray:
    products = sum(before * after for before, after in counts.cuts)
    return counts.c**2 * len(counts.cuts) / products


def odds(counts: Counts) -> np.ndarray:
    both, first, second, neither = (cell + 0.5 for cell in counts.table.observed)
    return np.log10(both * neither / (first * second))


def rel_risk(counts: Counts, smoothing: float = 0) -> np.ndarray:
    table = counts.table
    with_second = (table.observed[0] + smoothing) / (table.second + 2 * smoothing)
    without = (table.observed[1] + smoothing) / (table.size - table.second + 2 * smoothing)
    return np.log10(with_second / without)


def delta_p(table: Table, cue: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    return table.observed[0] / cue - (outcome - table.observed[0]) / (table.size - cue)


def _tail(
    c: np.ndarray,
    mean: np.ndarray,
    log_mass: Callable[[np.ndarray], np.ndarray],
    growth: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    """-log10 P(X >= c), summing from c away from the mean, where the terms shrink fast.

    `growth(k, rows)` is P(k + 1) / P(k). Libraries' tails underflow on strong collocations.
    """
    upper = c > mean
    start = np.where(upper, c, c - 1)
    total = np.ones(len(c))
    for upwards in (True, False):
        rows = np.flatnonzero((upper == upwards) & (start >= 0) & ~np.isnan(mean))
        k, term = start[rows], np.ones(len(rows))
        while len(rows):
            term = term * growth(k, rows) if upwards else term / growth(k - 1, rows)
            total[rows] += np.nan_to_num(term)
            going = term > 1e-17
            rows, k, term = rows[going], k[going] + (1 if upwards else -1), term[going]
    logarithm = log_mass(start) + np.log(total)
    result = -np.where(upper, logarithm, np.log1p(-np.exp(logarithm))) / _LN10
    return np.where(np.isnan(mean), np.nan, np.where(c == 0, 0, result))


def poisson(counts: Counts) -> np.ndarray:
    from scipy.special import gammaln

    mean = counts.expected
    return _tail(
        counts.c,
        mean,
        lambda k: k * counts.log_expected - mean - gammaln(k + 1),
        lambda k, rows: mean[rows] / (k + 1),
    )


def fisher(counts: Counts) -> np.ndarray:
    from scipy.special import betaln

    table = counts.table
    first, second, rest = table.first, table.second, table.size - table.first - table.second

    def log_choose(n: np.ndarray | float, k: np.ndarray) -> np.ndarray:
        return np.where(k <= n, -np.log1p(n) - betaln(n - k + 1, k + 1), -np.inf)

    def log_mass(k: np.ndarray) -> np.ndarray:
        ways = log_choose(first, k) + log_choose(table.size - first, second - k)
        return ways - log_choose(table.size, second)

    return _tail(
        table.observed[0],
        np.where(np.isnan(table.excess), np.nan, table.expected),
        log_mass,
        lambda k, at: (first[at] - k) * (second[at] - k) / ((k + 1) * (rest[at] + k + 1)),
    )


def keyness_ll(c: np.ndarray, size: float, k: np.ndarray, other_size: float) -> np.ndarray:
    rate = (c + k) / (size + other_size)
    total = times(c, np.log(c / (size * rate))) + times(k, np.log(k / (other_size * rate)))
    return np.copysign(2 * total, c / size - k / other_size)


def log_ratio(c: np.ndarray, size: float, k: np.ndarray, other_size: float) -> np.ndarray:
    return np.log2((np.maximum(c, 0.5) / size) / (np.maximum(k, 0.5) / other_size))

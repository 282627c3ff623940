"""LocalMaxs (Silva and Lopes 1999): n-grams whose glue peaks among their neighbours."""

from itertools import count

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import of_groups, ranges, translate
from acquisition.corpus.keys import Keys
from acquisition.extraction.ngrams import ngram_levels, part_count
from acquisition.patterns.matcher import Matches, merge_matches
from acquisition.threads import in_threads
from workspace.progress import Progress, unreported

# Equal fractions divide to equal floats, but a mean of two may be off in its last digit.
_ROUNDING = 1 + 1e-13

# How many of its occurrences each n-gram is tried on before all. Most fail on the first few.
_TRIED_FIRST = (2, 16)
_SMALL = 1 << 15

_Frequent = tuple[int, np.ndarray, np.ndarray]


class _Frequencies:
    """How often the n-gram of one length at each position occurs, in two bytes a position.

    A small frequency is its own code. The few large ones get the codes above those.
    """

    def __init__(self, positions: int) -> None:
        self._values = np.arange(_SMALL + positions // _SMALL, dtype=float).clip(min=1)
        self._codes = np.zeros(positions, np.min_scalar_type(len(self._values)))
        self._free = count(_SMALL)

    def record(self, starts: np.ndarray, sizes: np.ndarray) -> None:
        codes = sizes.astype(self._codes.dtype)
        for large in np.flatnonzero(sizes >= _SMALL):
            codes[large] = code = next(self._free)
            self._values[code] = sizes[large]
        self._codes[starts] = codes.repeat(sizes)

    def at(self, starts: np.ndarray) -> np.ndarray:
        return translate(self._values, self._codes.take(starts))


def localmaxs(
    keys: Keys,
    lengths: tuple[int, int],
    min_freq: int,
    strict: bool,
    progress: Progress = unreported,
) -> Matches:
    corpus, parts = keys.corpus, part_count(keys.corpus)
    frequencies = {n: _Frequencies(corpus.size) for n in range(2, lengths[1] + 2)}
    word_counts = keys.counts.astype(float)

    def tally(part: int) -> list[_Frequent]:
        levels = []
        for n, first, rows, sizes in ngram_levels(keys, (2, lengths[1] + 1), 2, part, parts):
            starts = first.take(rows)
            frequencies[n].record(starts, sizes)
            if lengths[0] <= n <= lengths[1] and (frequent := sizes >= min_freq).any():
                kept = of_groups(starts, sizes, frequent).astype(np.uint32)
                levels.append((n, kept, sizes[frequent].astype(np.uint32)))
        return levels

    def frequency(n: int, starts: np.ndarray) -> np.ndarray:
        return translate(word_counts, keys.at(starts)) if n == 1 else frequencies[n].at(starts)

    def glue(n: int, starts: np.ndarray) -> np.ndarray:
        products = sum(frequency(i, starts) * frequency(n - i, starts + i) for i in range(1, n))
        return frequency(n, starts) ** 2 * (n - 1) / products

    def best_longer(n: int, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        around = np.zeros(len(starts))
        for added, first in ((starts - 1, starts - 1), (starts + n, starts)):
            rows = np.flatnonzero(corpus.any_layer[added] != layout.BOUNDARY)
            around[rows] = np.maximum(around[rows], glue(n + 1, first[rows]))
        return np.maximum.reduceat(around, np.cumsum(sizes) - sizes)

    def select(level: _Frequent) -> Matches:
        n, starts, sizes = level[0], level[1], level[2].astype(np.int64)
        offsets = np.cumsum(sizes) - sizes
        firsts = starts[offsets].astype(np.int64)
        own = glue(n, firsts)
        shorter = np.maximum(glue(n - 1, firsts), glue(n - 1, firsts + 1)) if n > 2 else 0 * own
        left = np.flatnonzero(own >= shorter) if strict else np.arange(len(own))
        for most in (*_TRIED_FIRST, len(starts)):
            tried = np.minimum(sizes[left], most)
            longer = best_longer(n, starts[ranges(offsets[left], tried)].astype(np.int64), tried)
            to_beat = longer if strict or n == 2 else (shorter[left] + longer) / 2 * _ROUNDING
            left = left[own[left] > to_beat]
        kept = starts[ranges(offsets[left], sizes[left])]
        return {n: kept + np.arange(n, dtype=np.uint32)[:, None]} if len(kept) else {}

    levels = []
    for done, found in enumerate(in_threads(tally, range(parts)), 1):
        levels += found
        progress(0.5 * done / parts)
    selected = []
    for matches in in_threads(select, levels):
        selected.append(matches)
        progress(0.5 + 0.5 * len(selected) / len(levels))
    return merge_matches(selected)

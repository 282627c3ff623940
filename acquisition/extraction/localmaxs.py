"""LocalMaxs (Silva and Lopes 1999): n-grams whose glue peaks among their neighbours."""

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import of_groups, translate
from acquisition.corpus.keys import Keys
from acquisition.extraction.ngrams import ngram_levels, part_count
from acquisition.patterns.matcher import Matches, merge_matches
from acquisition.threads import in_threads
from workspace.progress import Progress, unreported

# Equal fractions divide to equal floats, but a mean of two may be off in its last digit.
_ROUNDING = 1 + 1e-13

_Frequent = tuple[int, np.ndarray, np.ndarray]


def localmaxs(
    keys: Keys,
    lengths: tuple[int, int],
    min_freq: int,
    strict: bool,
    progress: Progress = unreported,
) -> Matches:
    corpus, parts = keys.corpus, part_count(keys.corpus)
    # counts[n][p] is the frequency of the n-gram at position p, with 0 standing for 1.
    counts = {n: np.zeros(corpus.size, np.uint32) for n in range(2, lengths[1] + 2)}
    word_counts = keys.counts.astype(np.uint32)

    def count(part: int) -> list[_Frequent]:
        levels = []
        for n, first, rows, sizes in ngram_levels(keys, (2, lengths[1] + 1), 2, part, parts):
            starts = first.take(rows)
            counts[n][starts] = sizes.repeat(sizes)
            if lengths[0] <= n <= lengths[1] and (frequent := sizes >= min_freq).any():
                kept = of_groups(starts, sizes, frequent).astype(np.uint32)
                levels.append((n, kept, sizes[frequent]))
        return levels

    def frequency(n: int, starts: np.ndarray) -> np.ndarray:
        if n == 1:
            return translate(word_counts, keys.at(starts)).astype(float)
        return np.maximum(counts[n][starts], 1).astype(float)

    def glue(n: int, starts: np.ndarray) -> np.ndarray:
        products = sum(frequency(i, starts) * frequency(n - i, starts + i) for i in range(1, n))
        return frequency(n, starts) ** 2 * (n - 1) / products

    def select(level: _Frequent) -> Matches:
        n, starts, sizes = level[0], level[1].astype(np.int64), level[2]
        offsets = np.cumsum(sizes) - sizes
        around = np.zeros(len(starts))
        for added, first in ((starts - 1, starts - 1), (starts + n, starts)):
            rows = np.flatnonzero(corpus.any_layer[added] != layout.BOUNDARY)
            around[rows] = np.maximum(around[rows], glue(n + 1, first[rows]))
        firsts, longer = starts[offsets], np.maximum.reduceat(around, offsets)
        own = glue(n, firsts)
        kept = own > longer
        if n > 2:
            shorter = np.maximum(glue(n - 1, firsts), glue(n - 1, firsts + 1))
            kept = kept & (own >= shorter) if strict else own > (shorter + longer) / 2 * _ROUNDING
        return {n: of_groups(starts, sizes, kept) + np.arange(n)[:, None]} if kept.any() else {}

    levels = []
    for done, found in enumerate(in_threads(count, range(parts)), 1):
        levels += found
        progress(0.5 * done / parts)
    selected = []
    for matches in in_threads(select, levels):
        selected.append(matches)
        progress(0.5 + 0.5 * len(selected) / len(levels))
    return merge_matches(selected)

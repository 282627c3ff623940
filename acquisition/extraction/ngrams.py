"""Finding the n-grams that reach a frequency.

The work is divided by first word, not by shard. Each part then sees every occurrence of its
n-grams, so it can drop the rare ones at once and never extends them.
"""

from collections.abc import Iterator

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import group, translate
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys

MAX_PARTS = 32


def part_count(corpus: Corpus) -> int:
    return min(4 * len(corpus.shards), MAX_PARTS) if len(corpus.shards) > 1 else 1


def _starts(keys: Keys, part: int, parts: int, at_least: int) -> np.ndarray:
    """The positions of one part's words. Parts get about as many each."""
    corpus = keys.corpus

    def part_of_each_position() -> np.ndarray:
        counts = keys.counts.reshape(-1, keys.tags).sum(axis=1)
        counts[counts < at_least] = 0
        before = np.cumsum(counts) - counts
        part_of = np.where(counts, before * parts // max(counts.sum(), 1), parts).astype(np.uint8)
        return translate(part_of[keys.value_of], corpus.column(keys.layer))

    owners = corpus.keep_last("parts", (keys, parts, at_least), part_of_each_position)
    return np.concatenate(
        [np.flatnonzero(owners[shard] == part) + shard.start for shard in corpus.shards]
    )


def ngram_levels(
    keys: Keys, lengths: tuple[int, int], at_least: int, part: int, parts: int
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each length: where the n-grams start, one n-gram after another, and how often each."""
    first = _starts(keys, part, parts, at_least)
    prefixes, bound = keys.at(first), keys.size
    if lengths[0] == 1:
        rows, sizes = group([(prefixes, bound)], at_least)
        yield 1, first[rows], sizes
    # Which of `first` are still in play. Words are read in corpus order, and only then shuffled.
    rows, following = np.arange(len(first)), first.copy()
    last = prefixes
    for length in range(2, lengths[1] + 1):
        following += last != layout.BOUNDARY
        last = keys.at(following)
        words = last if length == 2 else last.take(rows)
        order, sizes = group([(prefixes, bound), (words, keys.size)], at_least)
        inside = words.take(order.take(np.cumsum(sizes) - sizes)) != layout.BOUNDARY
        order, sizes = order.compress(inside.repeat(sizes)), sizes[inside]
        rows = order if length == 2 else rows.take(order)
        if length >= lengths[0]:
            yield length, first.take(rows), sizes
        if length < lengths[1]:
            prefixes, bound = np.arange(len(sizes), dtype=np.uint32).repeat(sizes), len(sizes)

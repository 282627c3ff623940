"""Finding the n-grams that reach a frequency. A rare one is dropped at once, and never extended."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import group, of_groups, translate
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys
from acquisition.threads import in_threads

MAX_PARTS = 32


def part_count(corpus: Corpus) -> int:
    return min(4 * len(corpus.shards), MAX_PARTS) if len(corpus.shards) > 1 else 1


def _starts(keys: Keys, part: int, parts: int, at_least: int) -> np.ndarray:
    """The positions of one part's words. Parts get about as many each."""
    corpus = keys.corpus

    def parts_by_shard() -> list[np.ndarray]:
        counts = keys.counts.reshape(-1, keys.tags).sum(axis=1)
        counts[counts < at_least] = 0
        before = np.cumsum(counts) - counts
        part_of = np.where(counts, before * parts // max(counts.sum(), 1), parts).astype(np.uint8)
        column = corpus.column(keys.layer)
        pieces = (column[shard] for shard in corpus.shards)
        return list(in_threads(partial(translate, part_of[keys.value_of]), pieces))

    owners = corpus.keep_last("parts", (keys, parts, at_least), parts_by_shard)
    return np.concatenate(
        [
            np.flatnonzero(each == part) + shard.start
            for each, shard in zip(owners, corpus.shards, strict=True)
        ]
    )


class Level(NamedTuple):
    """The n-grams of one length. `first[rows]` is where they start, one n-gram after another."""

    length: int
    first: np.ndarray  # in corpus order, in which words are quickest to read
    rows: np.ndarray
    sizes: np.ndarray


def ngram_levels(
    keys: Keys, lengths: tuple[int, int], at_least: int, part: int, parts: int
) -> Iterator[Level]:
    first = _starts(keys, part, parts, at_least)
    prefixes, bound = keys.at(first), keys.size
    if lengths[0] == 1:
        yield Level(1, first, *group([(prefixes, bound)], at_least))
    rows, following, last = None, first, prefixes
    for length in range(2, lengths[1] + 1):
        following = following + (last != layout.BOUNDARY)
        last = keys.at(following)
        words = last if rows is None else last.take(rows, mode="wrap")
        order, sizes = group([(prefixes, bound), (words, keys.size)], at_least)
        inside = words.take(order.take(np.cumsum(sizes) - sizes)) != layout.BOUNDARY
        order, sizes = of_groups(order, sizes, inside), sizes[inside]
        rows = order if rows is None else rows.take(order, mode="wrap")
        if length >= lengths[0]:
            yield Level(length, first, rows, sizes)
        if length < lengths[1]:
            prefixes, bound = np.arange(len(sizes), dtype=np.uint32).repeat(sizes), len(sizes)

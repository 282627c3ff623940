"""The integer tables from which every agreement figure follows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from workspace.errors import InputError
from workspace.wording import gettext as _

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

MAX_PAIR_CELLS = 20_000_000


@dataclass(frozen=True)
class Ratings:
    """One judgement at each index of three parallel arrays, numbered from zero."""

    items: Integers
    annotators: Integers
    labels: Integers


@dataclass(frozen=True)
class Counts:
    """`confusion[p, i, j]` counts the items that `pairs[p]` labelled i and j.

    `coincidences[s, c, k]` counts ordered pairs of judgements, labelled c and k, within the items
    that have exactly `sizes[s]` judgements.
    """

    pairs: Integers
    confusion: Integers
    sizes: Integers
    coincidences: Integers

    @classmethod
    def from_cells(cls, pairs: Integers, coincidences: Integers, labels: int) -> "Counts":
        """Add up rows of (a, b, i, j, count) and rows of (size, c, k, count)."""
        pairs, coincidences = pairs.reshape(-1, 5), coincidences.reshape(-1, 4)
        keys, confusion = _stack(pairs[:, 0] << 32 | pairs[:, 1], pairs[:, 2:], labels)
        sizes, tables = _stack(coincidences[:, 0], coincidences[:, 1:], labels)
        return cls(np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), confusion, sizes, tables)

    @classmethod
    def from_ratings(cls, ratings: Ratings, labels: int) -> "Counts":
        order = np.lexsort((ratings.annotators, ratings.items))
        item, who, label = ratings.items[order], ratings.annotators[order], ratings.labels[order]
        size = np.bincount(item)[item]
        people = int(who.max(initial=0)) + 1
        pairs, coincidences = [np.empty((0, 5), np.int64)], [np.empty((0, 4), np.int64)]
        first = np.arange(len(item))
        for distance in range(1, int(size.max(initial=0))):
            first = first[first + distance < len(item)]
            first = first[item[first] == item[first + distance]]
            second = first + distance
            i, j = label[first], label[second]
            pairs.append(_tally((who[first], who[second], i, j), (people, people, labels, labels)))
            cells = _tally((size[first], i, j), (people + 1, labels, labels))
            coincidences += [cells, cells[:, [0, 2, 1, 3]]]
        return cls.from_cells(np.concatenate(pairs), np.concatenate(coincidences), labels)


def pair_cells(votes: Mapping[int, int]) -> Iterator[tuple[int, int, int, int]]:
    """The confusion cells (a, b, i, j) to which one item, as {annotator: label}, adds one."""
    for (a, i), (b, j) in combinations(sorted(votes.items()), 2):
        yield a, b, i, j


def coincidence_cells(labels: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
    """What one item adds to the coincidence tables, as (size, c, k, count)."""
    tally = Counter(labels)
    for c, times in tally.items():
        for k, others in tally.items():
            if count := times * (others - (c == k)):
                yield len(labels), c, k, count


def _tally(columns: tuple[Integers, ...], shape: tuple[int, ...]) -> Integers:
    keys, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.column_stack([*np.unravel_index(keys, shape), counts])


def _stack(keys: Integers, cells: Integers, labels: int) -> tuple[Integers, Integers]:
    distinct, index = np.unique(keys, return_inverse=True)
    if len(distinct) * labels**2 > MAX_PAIR_CELLS:
        raise InputError(
            _(
                "{count:,} pairs of annotators with {labels} labels are too many to compare",
                count=len(distinct),
                labels=labels,
            )
        )
    tables = np.zeros((len(distinct), labels, labels), np.int64)
    np.add.at(tables, (index, cells[:, 0], cells[:, 1]), cells[:, 2])
    used = tables.any(axis=(1, 2))
    return distinct[used], tables[used]

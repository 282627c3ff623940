"""Word alignment: IBM Model 1 with a preference for the diagonal, both directions trained to agree.

Words that are spelt alike start ahead, which is what makes a small corpus usable.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from acquisition.corpus.arrays import ranges
from acquisition.corpus.index import Corpus
from workspace.progress import Progress, unreported

MAX_WORDS = 80  # a longer or badly mismatched pair stays unaligned
MAX_RATIO = 3
ROUNDS = 7
ROUNDS_WITHOUT_ORDER = 4  # so that the diagonal cannot lock in an adjective with its noun
TENSION = 4.0
UNALIGNED = 0.15
SMOOTHING = 0.003
COGNATE_LETTERS = 4
COGNATE_COUNT = 1.0
SAME_TAG = 2.5
LINK_THRESHOLD = 0.3
CELLS_AT_ONCE = 2_000_000


class Cells(NamedTuple):
    """Every source word of some pairs beside every target word of the same pair."""

    positions: tuple[np.ndarray, np.ndarray]  # on each side, counted from `origins`
    origins: tuple[int, int]
    affinity: np.ndarray  # by part of speech
    prior: np.ndarray  # by that and by place


def alignable(source: Corpus, target: Corpus) -> np.ndarray:
    every = np.arange(source.sentence_count)
    shorter, longer = np.sort([source.extent(every)[1], target.extent(every)[1]], axis=0)
    return np.flatnonzero((longer <= MAX_WORDS) & (longer <= MAX_RATIO * shorter + 2))


def align(source: Corpus, target: Corpus, progress: Progress = unreported) -> np.ndarray:
    """Rows of a source and a target position, in order."""
    sides, pairs = (source, target), alignable(source, target)
    if not len(pairs):
        return np.zeros((0, 2), np.int64)
    keys = [side.keys() for side in sides]
    texts = [each.at(slice(None)) for each in keys]

    # Each cell's pair of words gets a number: first within its chunk, then among all.
    distinct, numbers = [], []
    for cells in _cells(source, target, pairs):
        a, b = (texts[n][cells.origins[n] :][cells.positions[n]].astype(np.int64) for n in (0, 1))
        values, places = np.unique(a * keys[1].size + b, return_inverse=True)
        distinct.append(values)
        numbers.append(places.astype(np.int32))
    known = np.sort(np.concatenate(distinct))
    known = known[np.append(True, known[1:] != known[:-1])]
    distinct = [np.searchsorted(known, values) for values in distinct]
    words = np.divmod(known, keys[1].size)
    stems = _stems(keys[0].values, keys[1].values)
    head_start = COGNATE_COUNT * (stems[0][words[0]] == stems[1][words[1]])

    counts, links = np.full(len(known), 0.1), []
    for turn in range(ROUNDS + 1):
        counts += head_start
        # tables[n] is the probability of side n's word, given the other side's.
        tables = [
            (counts + SMOOTHING)
            / (np.bincount(words[1 - n], counts)[words[1 - n]] + SMOOTHING * keys[n].size)
            for n in (0, 1)
        ]
        counts = np.zeros(len(known))
        for cells, values, rows in zip(
            _cells(source, target, pairs), distinct, numbers, strict=True
        ):
            beliefs = []
            prior = cells.prior if turn >= ROUNDS_WITHOUT_ORDER else cells.affinity
            for n, at in enumerate(cells.positions):
                weights = tables[n][values][rows] * prior / np.bincount(at, prior)[at]
                own = texts[n][cells.origins[n] :][: at.max() + 1]
                alone = UNALIGNED * keys[n].counts[own] / sides[n].words
                beliefs.append(weights / (np.bincount(at, weights) + alone)[at])
            if turn < ROUNDS:
                counts[values] += np.bincount(rows, np.sqrt(beliefs[0] * beliefs[1]))
            else:
                linked = beliefs[0] + beliefs[1] > 2 * LINK_THRESHOLD
                links.append(
                    np.column_stack([at[linked] for at in cells.positions]) + cells.origins
                )
        progress((turn + 1) / (ROUNDS + 1))
    return np.vstack(links)


def _cells(source: Corpus, target: Corpus, pairs: np.ndarray) -> Iterator[Cells]:
    sizes = source.extent(pairs)[1].astype(np.int64) * target.extent(pairs)[1]
    tagged = "upos" in source.layers & target.layers
    tags = _numbered(source.vocabulary("upos"), target.vocabulary("upos")) if tagged else None
    for some in np.split(pairs, np.flatnonzero(np.diff(np.cumsum(sizes) // CELLS_AT_ONCE)) + 1):
        (starts, lengths), (others, other_lengths) = source.extent(some), target.extent(some)
        widths = other_lengths.repeat(lengths)
        ours = ranges(starts, lengths).repeat(widths)
        theirs = ranges(others.repeat(lengths), widths)
        along = [
            (np.arange(n.sum()) - (np.cumsum(n) - n).repeat(n) + 0.5) / n.repeat(n)
            for n in (lengths, other_lengths)
        ]
        across = ranges((np.cumsum(other_lengths) - other_lengths).repeat(lengths), widths)
        prior = np.exp(-TENSION * np.abs(along[0].repeat(widths) - along[1][across]))
        affinity = np.ones(len(prior))
        if tags:
            same = tags[0][source.column("upos")[ours]] == tags[1][target.column("upos")[theirs]]
            affinity[same] = SAME_TAG
        origins = int(starts[0]), int(others[0])
        yield Cells((ours - origins[0], theirs - origins[1]), origins, affinity, prior * affinity)


def _stems(ours: pl.Series, theirs: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Numbers that are equal where two words begin alike, accents aside."""
    stems = []
    for side, words in enumerate([ours, theirs]):
        plain = words.str.normalize("NFD").str.replace_all(r"\p{M}", "")
        # Short words of letters are alike by chance; numbers and punctuation are not.
        short = plain.str.contains(rf"^\p{{L}}{{0,{COGNATE_LETTERS - 1}}}$")
        stems.append(plain.str.head(COGNATE_LETTERS).set(short, f"side {side}"))
    return _numbered(*stems)


def _numbered(ours: pl.Series, theirs: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    numbers = pl.concat([ours, theirs]).rank("dense").to_numpy()
    return numbers[: len(ours)], numbers[len(ours) :]

"""From occurrences to candidates: how often, with which tags and in which spellings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import (
    bits,
    changes,
    fingerprint,
    group,
    ranges,
    run_lengths,
    translate,
)
from acquisition.corpus.display import cited_forms, flags, is_capitalised
from acquisition.corpus.index import Corpus
from acquisition.extraction.plan import VARIATION, Plan

# The positions of the first words of some occurrences, of their second words, and so on.
Occurrences = Sequence[np.ndarray] | np.ndarray
_ROWS_A_SLICE = 1 << 15


@dataclass
class Found:
    """Candidates of one length, a column each. Two occurrences stand for each of them."""

    written: np.ndarray  # one in the commonest spelling
    tagged: np.ndarray  # one with the commonest tags
    figures: dict[str, np.ndarray]  # `freq`, and whatever else was read off the occurrences

    def only(self, kept: np.ndarray) -> "Found":
        figures = {name: values[kept] for name, values in self.figures.items()}
        return Found(self.written[:, kept], self.tagged[:, kept], figures)

    @staticmethod
    def joined(pieces: "list[Found]") -> "Found":
        return Found(
            np.hstack([each.written for each in pieces]),
            np.hstack([each.tagged for each in pieces]),
            {
                name: np.hstack([each.figures[name] for each in pieces])
                for name in pieces[0].figures
            },
        )


class Kinds(NamedTuple):
    """The distinct values in each group of rows, group by group."""

    packed: np.ndarray  # each row's group and value
    values: np.ndarray  # the same for each kind
    counts: np.ndarray
    firsts: np.ndarray  # where each group's kinds begin


def kinds(sizes: np.ndarray, prints: np.ndarray) -> Kinds:
    """`sizes` divides the rows into groups. Values are told apart by their high bits."""
    width = np.uint64(bits(len(sizes)))
    packed = (np.arange(len(sizes), dtype=np.uint64) << (np.uint64(64) - width)).repeat(sizes)
    packed |= prints >> width
    ordered = np.sort(packed)
    starts = np.flatnonzero(changes(ordered))
    values = ordered[starts]
    firsts = np.flatnonzero(changes(values >> (np.uint64(64) - width)))
    return Kinds(packed, values, run_lengths(starts, len(ordered)), firsts)


def commonest(sizes: np.ndarray, prints: np.ndarray) -> np.ndarray:
    """For each group, the first row with its commonest value; the lowest value wins a tie."""
    firsts = np.cumsum(sizes) - sizes
    # Mostly the first row's value has a majority, and then nothing needs sorting.
    agrees = prints == prints.take(firsts).repeat(sizes)
    unsure = 2 * np.add.reduceat(agrees.view(np.uint8), firsts, dtype=np.uint32) <= sizes
    if unsure.any():
        sizes, rows = sizes[unsure], ranges(firsts[unsure], sizes[unsure])
        spread = prints.take(rows).astype(np.uint64) << np.uint64(64 - 8 * prints.itemsize)
        found = kinds(sizes, spread)
        ranks = (found.counts << 32) - np.arange(len(found.counts))
        winners = found.values[-np.maximum.reduceat(ranks, found.firsts) & 0xFFFFFFFF]
        winning = np.flatnonzero(found.packed == winners.repeat(sizes))
        firsts[unsure] = rows[winning[changes(found.packed[winning])]]
    return firsts


def tag_prints(corpus: Corpus, layer: str, positions: Occurrences) -> np.ndarray:
    """A position past the corpus's end stands for its last."""
    column, width = corpus.column(layer), bits(len(corpus.vocabulary(layer)))
    tags = (column.take(each, mode="clip") for each in positions)
    if width * len(positions) > 32:
        return fingerprint(tags)
    packed = np.zeros(len(positions[0]), np.dtype("u2" if width * len(positions) <= 16 else "u4"))
    for each in tags:
        packed <<= width
        packed |= each
    return packed


def spelling_prints(corpus: Corpus, positions: Occurrences, lemmas: bool = False) -> np.ndarray:
    """Equal for equal spellings, and lower for those with fewer capitals."""
    forms = [cited_forms(corpus, each) for each in positions]
    capitals = sum(translate(is_capitalised(corpus, "word").view(np.uint8), each) for each in forms)
    if corpus.stores("spacing"):
        for number, (left, right) in enumerate(pairwise(positions)):
            joint = flags(corpus, left) & layout.NO_SPACE_AFTER
            joint |= flags(corpus, right) & layout.CONTINUES_TOKEN
            forms[number] = forms[number].astype(np.int64) << 2 | joint * (left + 1 == right)
    if lemmas:
        forms += [corpus.column("lemma")[each] for each in positions]
    prints = fingerprint(forms) >> np.uint64(2)
    return prints | np.minimum(capitals, 3).astype(np.uint64) << np.uint64(62)


def variant_prints(corpus: Corpus, positions: Occurrences) -> np.ndarray:
    """Equal for the same forms, whatever their case, in one order and with gaps in one place."""
    forms = [corpus.keys("word").at(each) for each in positions]
    steps = [np.clip(right - left, -2, 2) + 2 for left, right in pairwise(positions)]
    return fingerprint(forms + steps)


class _Reader:
    """Reads something off some matches, and gives it in the order of their `rows`.

    It goes through them in corpus order and in slices, which is several times quicker.
    """

    def __init__(self, matches: Occurrences, rows: np.ndarray) -> None:
        self.matches, self.rows = matches, rows

    @cached_property
    def slices(self) -> list[np.ndarray]:
        used = np.zeros(len(self.matches[0]), bool)
        used[self.rows] = True
        return np.array_split(np.flatnonzero(used), len(self.rows) // _ROWS_A_SLICE + 1)

    def positions(self, rows: np.ndarray) -> list[np.ndarray]:
        return [each.take(rows).astype(np.int64, copy=False) for each in self.matches]

    def __call__(self, read: Callable[[Occurrences], np.ndarray]) -> np.ndarray:
        values = None
        for rows in self.slices:
            found = read(self.positions(rows))
            values = np.empty(len(self.matches[0]), found.dtype) if values is None else values
            values[rows] = found
        assert values is not None
        return values.take(self.rows)


def _has_gap(positions: Occurrences) -> np.ndarray:
    return np.logical_or.reduce([left + 1 != right for left, right in pairwise(positions)])


def describe(plan: Plan, matches: Occurrences, rows: np.ndarray, sizes: np.ndarray) -> Found:
    """Sum up the `rows` of some matches, which come candidate by candidate."""
    corpus, firsts, read = plan.corpus, np.cumsum(sizes) - sizes, _Reader(matches, rows)
    figures, written, tagged = {"freq": sizes}, firsts, firsts
    if plan.spec.tags and not plan.spec.by_pos:
        # Tags are so cheap that reading them all beats picking out the rows.
        tagged = commonest(sizes, tag_prints(corpus, plan.spec.tags, matches).take(rows))
    if plan.forms:
        spellings = read(partial(spelling_prints, corpus, lemmas=plan.spec.key != "lemma"))
        written = commonest(sizes, spellings)
    if not plan.spec.ngrams and len(matches) > 2:
        figures["gapped"] = np.logical_or.reduceat(_has_gap(matches).take(rows), firsts)
    if VARIATION & set(plan.measures):
        variants = kinds(sizes, read(partial(variant_prints, corpus)))
        number = run_lengths(variants.firsts, len(variants.counts))
        shares = variants.counts / sizes.repeat(number)
        figures["entropy"] = np.abs(np.add.reduceat(shares * np.log(shares), variants.firsts))
        figures["relative_entropy"] = figures["entropy"] / np.log(
            np.where(number > 1, number, np.nan)
        )
    if "documents" in plan.measures:
        starts = corpus.sentence_starts[corpus.documents["sentence"].to_numpy()]
        numbers = read(lambda positions: np.searchsorted(starts, positions[0], "right"))
        documents = kinds(sizes, numbers.astype(np.uint64) << 32)
        figures["documents"] = run_lengths(documents.firsts, len(documents.counts))
    if len(corpus.members) > 1:
        members = corpus.member_of(matches[0]).take(rows)
        for member, (name, _) in enumerate(corpus.members):
            figures[f"freq_{name}"] = np.add.reduceat(members == member, firsts, dtype=np.int64)
    return Found(
        np.stack(read.positions(rows[written])), np.stack(read.positions(rows[tagged])), figures
    )


def tally_matches(plan: Plan, matches: np.ndarray) -> Found | None:
    """Count matches of one length. None if no candidate is frequent enough."""
    keys = plan.keys
    rows, sizes = group([(keys.at(each), keys.size) for each in matches], plan.min_freq)
    if not len(sizes):
        return None
    return describe(plan, matches, rows, sizes)

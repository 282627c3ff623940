"""Precision, recall and average precision. A figure with nothing to divide by is None."""

import zlib
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import polars as pl

from acquisition.candidate_files import score_columns
from acquisition.corpus.index import Corpus
from acquisition.evaluation.gold import Gold, attested_gold, keyed_gold
from acquisition.languages import Language
from acquisition.measures import MEASURES
from acquisition.threads import in_threads

CUT_OFFS = (10, 50, 100, 500, 1000)
CURVE_POINTS = 200
SHOWN_EXPRESSIONS = 50
# The two rankings that are no column of the list.
AS_LISTED, RANDOM = "as listed", "random"


class Cut(TypedDict):
    """The top of a ranking that has the highest F1."""

    candidates: int
    score: float | None  # of the last candidate kept
    precision: float
    recall: float
    f1: float


class Ranking(TypedDict):
    measure: str
    precision_at: dict[str, float]  # a cut-off beyond the list's end becomes the list's length
    average_precision: float | None  # over all gold entries
    average_precision_found: float | None  # over the true positives: mwetoolkit's "MAP"
    best_cut: Cut | None
    curve: list[tuple[float, float]]  # recall and precision


class Evaluation(TypedDict):
    candidates: int
    gold: int
    unattested: int  # entries left out of `gold` because the corpus lacks them
    true_positives: int  # candidates that are in the gold list
    gold_found: int  # entries that a candidate meets; two taggings of one entry find it once
    precision: float | None
    recall: float | None
    f1: float | None
    precision_at: dict[str, float]  # this and the next two: in the list's own order
    average_precision: float | None
    average_precision_found: float | None
    fragments: int  # false candidates that are part of a gold entry
    rankings: list[Ranking]
    missed: list[str]  # the first entries that no candidate meets
    unlisted: list[str]  # the first false candidates that are no fragments


def evaluate(
    candidates: pl.DataFrame,
    gold: Gold,
    *,
    cut_offs: Sequence[int] = CUT_OFFS,
    lemmatise: bool = False,
    attested_in: tuple[Corpus, int] | None = None,
) -> Evaluation:
    """Score the list in its own order, in that of each of its measures, and shuffled.

    `attested_in` keeps only the entries that occur so often in a corpus.
    """
    if attested_in:
        gold = attested_gold(gold, *attested_in, gold.meetings(candidates, lemmatise)["entry"])
    every = np.ones(candidates.height, bool), np.ones(len(gold.entries), bool)
    meetings = gold.meetings(candidates, lemmatise).to_numpy().T
    return Comparison(candidates, gold, meetings).figures(*every, cut_offs)


class Comparison:
    """The costly part of an evaluation, which serves for any of its candidates and entries."""

    def __init__(self, candidates: pl.DataFrame, gold: Gold, meetings: np.ndarray) -> None:
        """`meetings` has the rows of candidates and, beneath, the entries that they are."""
        self.candidates, self.gold, self.meetings = candidates, gold, meetings
        self.fragments = gold.fragments(candidates).to_numpy().T
        shuffled = _shuffle(candidates["expression"]).astype(np.uint32)

        def by_score(name: str) -> np.ndarray:
            descending = not (name in MEASURES and MEASURES[name].ascending)
            return shuffled[_stable_order(candidates[name].gather(shuffled), descending)]

        scored = [name for name in score_columns(candidates) if candidates[name].count()]
        self.orders = {
            AS_LISTED: np.arange(candidates.height, dtype=np.uint32),
            **dict(zip(scored, in_threads(by_score, scored), strict=True)),
            RANDOM: shuffled,
        }

    def figures(
        self, listed: np.ndarray, wanted: np.ndarray, cut_offs: Sequence[int] = CUT_OFFS
    ) -> Evaluation:
        """`listed` flags the candidates that count, and `wanted` the gold entries."""
        count, size = int(np.count_nonzero(listed)), int(np.count_nonzero(wanted))
        rows, entries = self.meetings[:, listed[self.meetings[0]] & wanted[self.meetings[1]]]
        is_true, is_found = np.zeros_like(listed), np.zeros_like(wanted)
        is_true[rows], is_found[entries] = True, True
        true, found = np.flatnonzero(is_true), np.flatnonzero(is_found)
        among_found = (np.cumsum(is_found) - 1)[entries]

        def ranking(name: str) -> Ranking:
            order, ranks = self.orders[name], np.empty(len(listed), np.int32)
            passed = np.cumsum(listed.take(order), dtype=np.int32)
            ranks.put(order, passed)
            first_found = np.full(len(found), count + 1, np.int32)
            np.minimum.at(first_found, among_found, ranks.take(rows))
            figures = _figures(name, ranks.take(true), first_found, count, size, cut_offs)
            if name not in (AS_LISTED, RANDOM) and (cut := figures["best_cut"]):
                last = order[np.searchsorted(passed, cut["candidates"])]
                cut["score"] = self.candidates[name][int(last)]
            return figures

        rankings = list(in_threads(ranking, self.orders))
        precision, recall = _ratio(len(true), count), _ratio(len(found), size)
        is_false, is_fragment = listed & ~is_true, np.zeros_like(listed)
        is_fragment[self.fragments[0, wanted.take(self.fragments[1])]] = True
        unlisted = self.candidates[np.flatnonzero(is_false & ~is_fragment)[:SHOWN_EXPRESSIONS]]
        missed = np.flatnonzero(wanted & ~is_found)[:SHOWN_EXPRESSIONS]
        return Evaluation(
            candidates=count,
            gold=size,
            unattested=self.gold.unattested,
            true_positives=len(true),
            gold_found=len(found),
            precision=precision,
            recall=recall,
            f1=None if precision is None or recall is None else _f1(precision, recall),
            precision_at=rankings[0]["precision_at"],
            average_precision=rankings[0]["average_precision"],
            average_precision_found=rankings[0]["average_precision_found"],
            fragments=int(np.count_nonzero(is_false & is_fragment)),
            rankings=rankings,
            missed=[self.gold.entries[each] for each in missed],
            unlisted=[row.get("form") or row["expression"] for row in unlisted.to_dicts()],
        )


class AskedAbout:
    """The candidates among some distinct keys, evaluated again and again as those are decided."""

    def __init__(self, candidates: pl.DataFrame, keys: pl.Series, language: Language) -> None:
        asked = candidates.filter(candidates["expression"].is_in(keys.implode()))
        numbers = pl.int_range(len(keys), eager=True)
        self.key_of_row = asked["expression"].replace_strict(keys, numbers).cast(int).to_numpy()
        gold = keyed_gold(keys.to_list(), language)
        # A decision is on one key alone, however like it another is spelt.
        meetings = np.stack([np.arange(len(asked)), self.key_of_row])
        self.comparison = Comparison(asked.drop("form", strict=False), gold, meetings)

    def evaluate(self, decided: np.ndarray, admitted: np.ndarray) -> Evaluation:
        """Given flags for each key. An undecided candidate is neither true nor false."""
        return self.comparison.figures(decided[self.key_of_row], admitted)


def _shuffle(expressions: pl.Series) -> np.ndarray:
    """An order that breaks ties with no regard to the truth or to the order of the list."""
    checksums = np.fromiter(map(zlib.crc32, expressions.cast(pl.Binary)), np.uint64)
    # CRC alone keeps similar texts in step; multiplying by an odd number scatters them.
    return np.argsort(checksums * np.uint64(0x9E3779B97F4A7C15), kind="stable")


def _stable_order(scores: pl.Series, descending: bool) -> np.ndarray:
    numbered = scores.to_frame("score").with_row_index()
    ordered = numbered.sort("score", descending=descending, nulls_last=True, maintain_order=True)
    return ordered["index"].to_numpy()


def _figures(
    name: str, true: np.ndarray, found: np.ndarray, count: int, size: int, cut_offs: Sequence[int]
) -> Ranking:
    """From the ranks of the true candidates, and those at which each entry is first met."""
    true, found = np.sort(true), np.sort(found)
    precision = np.arange(1, len(true) + 1) / true
    recall = np.searchsorted(found, true, "right") / max(size, 1)
    best: Cut | None = None
    if len(true):
        at = int(np.argmax(precision * recall / (precision + recall)))
        p, r = float(precision[at]), float(recall[at])
        best = Cut(candidates=int(true[at]), score=None, precision=p, recall=r, f1=_f1(p, r))
    shown = np.unique(np.linspace(0, len(true) - 1, min(len(true), CURVE_POINTS)).round())
    return Ranking(
        measure=name,
        precision_at={
            str(k): int(np.searchsorted(true, k, "right")) / k
            for k in sorted({min(k, count) for k in cut_offs} - {0})
        },
        average_precision=_ratio(precision[np.searchsorted(true, found)].sum(), size),
        average_precision_found=_ratio(precision.sum(), len(true)),
        best_cut=best,
        curve=[(float(recall[at]), float(precision[at])) for at in shown.astype(int)],
    )


def _ratio(part: float, whole: int) -> float | None:
    return float(part / whole) if whole else None


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

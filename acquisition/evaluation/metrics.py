"""Precision, recall and average precision. A figure with nothing to divide by is None."""

import zlib
from collections.abc import Mapping, Sequence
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
    count, size = candidates.height, len(gold.entries)
    meetings = gold.meetings(candidates, lemmatise)
    rows, entries = meetings["row"].to_numpy(), meetings["entry"].to_numpy()
    is_true, is_found = np.zeros(count, bool), np.zeros(size, bool)
    is_true[rows], is_found[entries] = True, True

    def ranking(name: str, order: np.ndarray, scores: pl.Series | None = None) -> Ranking:
        ranks = np.empty(count, np.int64)
        ranks[order] = np.arange(1, count + 1)
        first_found = np.full(size, count + 1)
        np.minimum.at(first_found, entries, ranks[rows])
        figures = _figures(name, ranks[is_true], first_found[is_found], count, size, cut_offs)
        if scores is not None and (cut := figures["best_cut"]):
            cut["score"] = scores[int(order[cut["candidates"] - 1])]
        return figures

    def by_score(name: str) -> Ranking:
        descending = not (name in MEASURES and MEASURES[name].ascending)
        order = _stable_order(candidates[name].gather(shuffled), descending)
        return ranking(name, shuffled[order], candidates[name])

    shuffled = _shuffle(candidates["expression"])
    scored = [name for name in score_columns(candidates) if candidates[name].count()]
    rankings = [
        ranking(AS_LISTED, np.arange(count)),
        *in_threads(by_score, scored),
        ranking(RANDOM, shuffled),
    ]

    true, found = int(is_true.sum()), int(is_found.sum())
    precision, recall = _ratio(true, count), _ratio(found, size)
    false = candidates.select(pl.selectors.by_name("expression", "form", require_all=False)).filter(
        ~is_true
    )
    is_fragment = gold.fragments(false)
    unlisted = false.filter(~is_fragment).head(SHOWN_EXPRESSIONS)
    return Evaluation(
        candidates=count,
        gold=size,
        unattested=gold.unattested,
        true_positives=true,
        gold_found=found,
        precision=precision,
        recall=recall,
        f1=None if precision is None or recall is None else _f1(precision, recall),
        precision_at=rankings[0]["precision_at"],
        average_precision=rankings[0]["average_precision"],
        average_precision_found=rankings[0]["average_precision_found"],
        fragments=int(is_fragment.sum()),
        rankings=rankings,
        missed=[gold.entries[each] for each in np.flatnonzero(~is_found)[:SHOWN_EXPRESSIONS]],
        unlisted=[row.get("form") or row["expression"] for row in unlisted.iter_rows(named=True)],
    )


def evaluate_decided(
    candidates: pl.DataFrame,
    decisions: Mapping[str, bool],
    language: Language,
) -> Evaluation:
    """Evaluate the candidates that were decided, given whether each key was admitted.

    An undecided candidate is neither true nor false, so it is left out.
    """
    judged = candidates.filter(
        candidates["expression"].is_in(pl.Series(list(decisions), dtype=pl.String).implode())
    )
    gold = keyed_gold([key for key, admitted in decisions.items() if admitted], language)
    return evaluate(judged.drop("form", strict=False), gold)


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

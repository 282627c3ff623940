"""Testing on labels that a model has not seen, and choosing the source of the ranking by it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict

import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedKFold

from acquisition.languages import Language
from annotation.learning.ranker.committee import co_trained
from annotation.learning.ranker.features import Features, measures_of
from annotation.learning.ranker.model import MIN_EACH, Labels, Model, fit
from annotation.learning.ranker.portable import Ranker

FOLDS = 5
MIN_EACH_TO_TEST = 10
SIGNIFICANCE = 0.05
SHUFFLES = 199
MAX_COMPARED = 20_000


class Source(StrEnum):
    LABELS = "labels"
    CO_TRAINING = "co-training"
    BORROWED = "borrowed"  # a ranker from elsewhere, in the same language
    TRANSFER = "transfer"  # the word-free part of a ranker in another language


class Trial(TypedDict):
    source: str
    labels: int
    average_precision: float
    to_beat: float
    p: float
    won: bool


def average_precision(admitted: np.ndarray, scores: np.ndarray) -> float:
    """Equal scores count as one step, so the order of the list cannot flatter a measure."""
    order = np.argsort(-scores)
    scores = scores[order]
    ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
    found = np.cumsum(admitted[order])[ends]
    return float((np.diff(found, prepend=0) * found / (ends + 1)).sum() / found[-1])


def best_measure(candidates: pl.DataFrame, labels: Labels) -> tuple[str, np.ndarray] | None:
    """The column that alone ranks these labels best, and its values."""
    columns = {
        name: candidates[name]
        .gather(labels.rows)
        .cast(pl.Float64)
        .fill_nan(None)
        .fill_null(-np.inf)
        for name in measures_of(candidates)
    }
    scores = [(name, column.to_numpy()) for name, column in columns.items()]
    return max(scores, key=lambda each: average_precision(labels.admitted, each[1]), default=None)


def held_out(
    features: Features,
    labels: Labels,
    learn: Callable[[Labels], Model] | None = None,
    seed: int = 0,
) -> np.ndarray:
    """Each label's log odds, by a model that was trained without it."""
    scores = np.zeros(len(labels.rows))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    for train, test in folds.split(labels.rows, labels.admitted):
        model = learn(labels.take(train)) if learn else fit(features, labels.take(train))
        scores[test] = model.log_odds(features, labels.rows[test])
    return scores


def trial(source: Source, admitted: np.ndarray, scores: np.ndarray, rival: np.ndarray) -> Trial:
    """A paired randomisation test of whether `scores` has the higher average precision."""
    random = np.random.default_rng(0)
    kept = random.permutation(len(admitted))
    if admitted[kept[:MAX_COMPARED]].any():
        kept = kept[:MAX_COMPARED]
    admitted = admitted[kept]
    ours, theirs = (pl.Series(each[kept]).rank().to_numpy() for each in (scores, rival))

    def lead(swapped: np.ndarray) -> float:
        a, b = np.where(swapped, theirs, ours), np.where(swapped, ours, theirs)
        return average_precision(admitted, a) - average_precision(admitted, b)

    own, other = average_precision(admitted, ours), average_precision(admitted, theirs)
    as_good = sum(lead(random.random(len(kept)) < 0.5) >= own - other for _ in range(SHUFFLES))
    p = (as_good + 1) / (SHUFFLES + 1)
    return Trial(
        source=source.value,
        labels=len(kept),
        average_precision=own,
        to_beat=other,
        p=p,
        won=p < SIGNIFICANCE,
    )


@dataclass(frozen=True)
class Lesson:
    """Everything that there is to learn from."""

    candidates: pl.DataFrame
    features: Features
    labels: Labels
    language: Language
    borrowed: Ranker | None = None

    @property
    def unlabelled(self) -> np.ndarray:
        return np.delete(np.arange(self.candidates.height), self.labels.rows)

    @property
    def testable(self) -> bool:
        return self.labels.fewest >= MIN_EACH_TO_TEST

    @property
    def untested_source(self) -> Source | None:
        """What ranks while the labels are too few to hold any out."""
        if self.borrowed and self.borrowed.speaks(self.language):
            return Source.BORROWED
        return Source.LABELS if self.labels.fewest >= MIN_EACH else None

    def model(self, source: Source) -> Model:
        if source == Source.LABELS:
            return fit(self.features, self.labels)
        if source == Source.CO_TRAINING:
            return co_trained(self.features, self.labels, self.unlabelled)
        assert self.borrowed
        return self.borrowed.model_for(self.language)

    def choose(self) -> tuple[Source, np.ndarray, list[Trial]]:
        """The best source, its held-out log odds for each label, and the trials behind that."""
        features, labels, pool = self.features, self.labels, self.unlabelled
        source, scores, trials = Source.LABELS, held_out(features, labels), []
        if len(pool):
            helped = held_out(features, labels, lambda some: co_trained(features, some, pool))
            trials.append(trial(Source.CO_TRAINING, labels.admitted, helped, scores))
            if trials[-1]["won"]:
                source, scores = Source.CO_TRAINING, helped
        if self.borrowed:
            native = self.borrowed.speaks(self.language)
            outsider = Source.BORROWED if native else Source.TRANSFER
            theirs = self.model(outsider).log_odds(features, labels.rows)
            seen = self.borrowed.has_seen(self.candidates["expression"].gather(labels.rows))
            fresh = labels.take(~seen)
            if fresh.fewest >= MIN_EACH_TO_TEST:
                result = trial(outsider, fresh.admitted, theirs[~seen], scores[~seen])
                # In its own language, a ranker that someone chose stays until it is overtaken.
                result["won"] |= native and result["average_precision"] >= result["to_beat"]
                trials.append(result)
                if result["won"]:
                    source, scores = outsider, np.where(seen, scores, theirs)
            elif native and len(self.borrowed.seen) > len(labels.rows):
                source = outsider
        return source, scores, trials

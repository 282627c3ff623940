"""What a team is told: how good the ranker is, why, what remains, and which labels look wrong."""

from typing import TypedDict

import numpy as np
from scipy.special import expit

from acquisition.measures import MEASURES
from annotation.learning.catalogue import COLUMNS
from annotation.learning.linear import logistic
from annotation.learning.ranker.features import TITLES
from annotation.learning.ranker.model import Labels, Model
from annotation.learning.ranker.portable import importance
from annotation.learning.ranker.validation import (
    Lesson,
    Source,
    Trial,
    average_precision,
    best_measure,
)
from workspace.wording import gettext as _

SHOWN_FEATURES = 12
SHOWN_VALUES = 4
SHOWN_DOUBTS = 20
DOUBT = 2 / 3  # a label is doubted if its probability is under this share of the usual one
CURVE_POINTS = 100
RESAMPLES = 60
NEXT = 100


class Precision(TypedDict):
    name: str
    title: str
    average_precision: float
    top: int  # as many as were admitted
    precision_at_top: float


class Feature(TypedDict):
    name: str
    title: str
    share: float
    direction: int  # 1 if a higher value speaks for a candidate, -1 if against; 0 for a category
    favours: list[str]
    disfavours: list[str]


class Remaining(TypedDict):
    unjudged: int
    expected: int
    low: int
    high: int
    next: int
    expected_in_next: float
    forecast: list[tuple[int, float]]  # further judgements, most likely first, and their yield


class Doubt(TypedDict):
    expression: str
    admitted: bool
    probability: float  # of being admitted, by a model that did not see this label


class Report(TypedDict):
    source: str | None  # None while there is too little to learn from
    labels: int
    admitted: int
    ranker: Precision | None
    best_measure: Precision | None
    trials: list[Trial]
    features: list[Feature]
    discovery: list[tuple[int, int]]  # labels in their order, and the admitted among them
    remaining: Remaining | None
    doubts: list[Doubt]


def study(lesson: Lesson, judged: Labels | None = None) -> tuple[Model | None, Report]:
    """Choose and train a model, and report on it. `judged`: the labels not from a gold list."""
    labels, features = lesson.labels, lesson.features
    judged = labels if judged is None else judged
    found = np.append(0, np.cumsum(judged.admitted))
    report = Report(
        source=None,
        labels=len(labels.rows),
        admitted=int(labels.admitted.sum()),
        ranker=None,
        best_measure=None,
        trials=[],
        features=[],
        discovery=[(int(n), int(found[n])) for n in _steps(len(judged.rows))],
        remaining=None,
        doubts=[],
    )
    source: Source | None = lesson.untested_source
    if lesson.testable:
        source, scores, report["trials"] = lesson.choose()
    if source is None:
        return None, report
    model = lesson.model(source)
    report["source"], report["features"] = source.value, _features(model, lesson)
    if lesson.testable:
        report["ranker"] = _precision("ranker", labels.admitted, scores)
        if measure := best_measure(lesson.candidates, labels):
            report["best_measure"] = _precision(measure[0], labels.admitted, measure[1])
        if len(pool := lesson.unlabelled):
            report["remaining"] = remaining(labels, scores, model.log_odds(features, pool))
        report["doubts"] = _doubts(lesson, expit(scores), judged)
    return model, report


def remaining(labels: Labels, scores: np.ndarray, unjudged: np.ndarray) -> Remaining:
    """Add up the unjudged candidates' probabilities, calibrated on the labels' held-out `scores`.

    The interval comes from calibrating again on resampled labels, and drawing the outcomes.
    """
    random = np.random.default_rng(0)
    # Candidates with nearly the same score are counted together.
    levels, counts = np.unique(unjudged.round(2), return_counts=True)

    def chances(places: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        ((slope,),), (intercept,) = logistic(
            scores[places, None], labels.admitted[places], 1.0, weights
        )
        return expit(max(slope, 0) * levels + intercept + min(slope, 0) * scores.mean())

    everything = np.arange(len(scores))
    totals = []
    for _draw in range(RESAMPLES):
        weights = random.exponential(size=len(scores))
        totals.append(random.binomial(counts, chances(everything, weights)).sum())
    yields = np.append(0, np.cumsum(np.repeat(chances(everything), counts)[::-1]))
    low, high = np.quantile(totals, [0.025, 0.975])
    coming = min(NEXT, len(unjudged))
    return Remaining(
        unjudged=len(unjudged),
        expected=round(yields[-1]),
        low=round(min(low, yields[-1])),
        high=round(max(high, yields[-1])),
        next=coming,
        expected_in_next=float(yields[coming]),
        forecast=[
            (int(n), round(float(yields[n]), 2))
            for n in _steps(min(len(unjudged), max(2 * len(scores), 5 * NEXT)))
        ],
    )


def title_of(name: str) -> str:
    if name in MEASURES:
        return MEASURES[name].title
    others = {"freq": _("Frequency"), "nested_share": _("Share inside a longer candidate")}
    return COLUMNS[name][0] if name in COLUMNS else (TITLES | others).get(name, name)


def _steps(last: int) -> np.ndarray:
    return np.unique(np.linspace(0, last, CURVE_POINTS).round().astype(int))


def _precision(name: str, admitted: np.ndarray, scores: np.ndarray) -> Precision:
    top = int(admitted.sum())
    cut = np.sort(scores)[-top]
    above, tied = scores > cut, scores == cut
    hits = admitted[above].sum() + admitted[tied].mean() * (top - above.sum())
    return Precision(
        name=name,
        title=title_of(name),
        average_precision=average_precision(admitted, scores),
        top=top,
        precision_at_top=float(hits / top),
    )


def _features(model: Model, lesson: Lesson) -> list[Feature]:
    features = lesson.features
    rows = np.arange(0, features.columns.height, features.columns.height // 20_000 + 1)
    added, listed = dict(model.contributions(features, rows)), []
    for name, share in list(importance(model, features, rows).items())[:SHOWN_FEATURES]:
        weights = model.categories.get(name, {})
        values = sorted(filter(None, weights), key=weights.__getitem__)
        trend = 0.0
        if name in features.numbers:
            trend = added[name] @ features.columns[name].gather(rows).to_numpy()
        listed.append(
            Feature(
                name=name,
                title=title_of(name),
                share=share,
                direction=int(np.sign(trend)),
                favours=[each for each in values[::-1][:SHOWN_VALUES] if weights[each] > 0],
                disfavours=[each for each in values[:SHOWN_VALUES] if weights[each] < 0],
            )
        )
    return listed


def _doubts(lesson: Lesson, chances: np.ndarray, judged: Labels) -> list[Doubt]:
    rows, admitted = lesson.labels
    support = np.where(admitted, chances, 1 - chances)
    # Where few are admitted, most admissions are unlikely: doubt those well below the common rate.
    common = np.where(admitted, admitted.mean(), 1 - admitted.mean())
    doubted = np.flatnonzero(
        (support < np.minimum(0.5, DOUBT * common)) & np.isin(rows, judged.rows)
    )
    return [
        Doubt(
            expression=lesson.candidates["expression"][int(rows[n])],
            admitted=bool(admitted[n]),
            probability=float(chances[n]),
        )
        for n in doubted[np.argsort((support / common)[doubted])][:SHOWN_DOUBTS]
    ]

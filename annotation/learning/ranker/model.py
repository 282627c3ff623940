"""A linear model of whether a candidate is admitted. It is nothing but named numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from annotation.learning.linear import logistic
from annotation.learning.ranker.features import CATEGORY_SCALES, PATTERN, Features

MIN_EACH = 3  # labels of each kind, before anything is learnt
MAX_EACH = 5_000  # of more labels of one kind, a weighted sample is used
STRENGTH = 0.7
NUMBER_SCALE, BY_PATTERN_SCALE, VECTOR_SCALE = 0.3, 0.2, 2.0
MAX_PATTERNS = 8  # the commonest get slopes of their own
VECTOR = "vector"


class Labels(NamedTuple):
    rows: np.ndarray  # in the list of candidates
    admitted: np.ndarray

    def take(self, places: np.ndarray) -> "Labels":
        return Labels(self.rows[places], self.admitted[places])

    @property
    def fewest(self) -> int:
        """The number of labels of the rarer kind."""
        return int(min(self.admitted.sum(), (~self.admitted).sum()))


NO_LABELS = Labels(np.zeros(0, np.int64), np.zeros(0, bool))


class Model(msgspec.Struct, forbid_unknown_fields=True):
    intercept: float
    slopes: dict[str, float]
    pattern_slopes: dict[str, dict[str, float]]  # added to `slopes` for candidates of a pattern
    categories: dict[str, dict[str, float]]
    vector: list[float] = []
    encoder: str = ""

    def contributions(
        self, features: Features, rows: np.ndarray | None = None
    ) -> Iterator[tuple[str, np.ndarray]]:
        """What each feature adds to the log odds. One that the candidates lack adds nothing."""
        frame = features.columns if rows is None else features.columns[rows]
        places = {pattern: n for n, pattern in enumerate(self.pattern_slopes)}
        pattern = _look_up(frame[PATTERN], places, len(places)).astype(np.intp)
        for name in features.numbers:
            if name in self.slopes:
                extra = [slopes.get(name, 0) for slopes in self.pattern_slopes.values()]
                slopes = self.slopes[name] + np.array([*extra, 0])
                yield name, frame[name].to_numpy() * slopes[pattern]
        for name in features.categories:
            if name in self.categories:
                yield name, _look_up(frame[name], self.categories[name], 0)
        if self.reads_vectors(features):
            assert features.vectors is not None
            added = np.zeros(features.columns.height)
            added[: len(features.vectors)] = features.vectors @ np.array(self.vector, np.float32)
            added[len(features.vectors) :] = added[: len(features.vectors)].mean()
            yield VECTOR, added if rows is None else added[rows]

    def reads_vectors(self, features: Features) -> bool:
        if features.vectors is None or self.encoder != features.encoder:
            return False
        return features.vectors.shape[1] == len(self.vector)

    def log_odds(self, features: Features, rows: np.ndarray | None = None) -> np.ndarray:
        total = np.full(features.columns.height if rows is None else len(rows), self.intercept)
        for _, added in self.contributions(features, rows):
            total += added
        return total


def fit(features: Features, labels: Labels) -> Model:
    labels, weights = _sample(labels)
    frame, names = features.columns[labels.rows], features.numbers
    numbers = frame.select(names).to_numpy() if names else np.zeros((frame.height, 0))
    counts = frame[PATTERN].value_counts().sort("count", PATTERN, descending=True)
    patterns = counts[PATTERN].head(MAX_PATTERNS).to_list() if counts.height > 1 else []
    blocks = [(numbers, NUMBER_SCALE)]
    for pattern in patterns:
        blocks.append((numbers * (frame[PATTERN] == pattern).to_numpy()[:, None], BY_PATTERN_SCALE))
    values = {name: frame[name].unique().sort().to_list() for name in features.categories}
    for name in values:
        codes = frame[name].rank("dense").to_numpy() - 1
        ones = (np.ones(len(codes)), (np.arange(len(codes)), codes))
        blocks.append((sparse.csr_matrix(ones), CATEGORY_SCALES[name]))
    if features.vectors is not None:
        vectors = features.vectors.take(labels.rows, axis=0, mode="clip")
        vectors[labels.rows >= len(features.vectors)] = features.vectors[:1_000].mean(axis=0)
        blocks.append((vectors, VECTOR_SCALE))

    inputs = sparse.hstack([sparse.csr_matrix(block) * scale for block, scale in blocks], "csr")
    (coefficients,), (intercept,) = logistic(inputs, labels.admitted, STRENGTH, weights)
    pieces = np.split(coefficients, np.cumsum([block.shape[1] for block, _ in blocks]))
    found = (
        (piece.astype(float) * scale).round(6).tolist()
        for piece, (_, scale) in zip(pieces, blocks, strict=False)
    )
    return Model(
        intercept=float(intercept),
        slopes=dict(zip(names, next(found), strict=True)),
        pattern_slopes={each: dict(zip(names, next(found), strict=True)) for each in patterns},
        categories={name: dict(zip(values[name], next(found), strict=True)) for name in values},
        vector=next(found, []),
        encoder=features.encoder,
    )


def _sample(labels: Labels) -> tuple[Labels, np.ndarray]:
    random, places, weights = np.random.default_rng(0), [], []
    for kind in (True, False):
        alike = np.flatnonzero(labels.admitted == kind)
        kept = alike if len(alike) <= MAX_EACH else random.choice(alike, MAX_EACH, replace=False)
        places.append(kept)
        weights.append(np.full(len(kept), len(alike) / len(kept)))
    weight = np.concatenate(weights)
    return labels.take(np.concatenate(places)), weight / weight.mean()


def _look_up(
    column: pl.Series, table: dict[str, float] | dict[str, int], rest: float
) -> np.ndarray:
    if not table:
        return np.full(len(column), float(rest))
    values = pl.Series(list(table.values()), dtype=pl.Float64)
    return column.replace_strict(list(table), values, default=float(rest)).to_numpy()

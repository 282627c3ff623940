"""Two learners with different views of a candidate: where they differ, and where they agree."""

import numpy as np
from scipy.special import expit, logit

from annotation.learning.ranker.features import WORD_FEATURES, Features
from annotation.learning.ranker.model import Labels, Model, fit

CO_TRAINING_THRESHOLD = 0.85


def opinions(features: Features, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities by counts and by words, as if both kinds of label were equally common."""
    views = features.word_free(), features.only(WORD_FEATURES | {"word_count"}, vectors=True)
    base_rate = logit(labels.admitted.mean())
    by_counts, by_words = (expit(fit(view, labels).log_odds(view) - base_rate) for view in views)
    return by_counts, by_words


def disagreement(features: Features, labels: Labels) -> np.ndarray:
    """Opposite labels come first, then the wider gap between the two probabilities."""
    by_counts, by_words = opinions(features, labels)
    return ((by_counts > 0.5) != (by_words > 0.5)) + np.abs(by_counts - by_words)


def co_trained(features: Features, labels: Labels, pool: np.ndarray) -> Model:
    """Learn also from the rows of `pool` that both learners are sure of, in the labels' ratio."""
    by_counts, by_words = (each[pool] for each in opinions(features, labels))
    sureness = [np.minimum(by_counts, by_words), 1 - np.maximum(by_counts, by_words)]
    have = [int(labels.admitted.sum()), int((~labels.admitted).sum())]
    sure = [int((each >= CO_TRAINING_THRESHOLD).sum()) for each in sureness]
    growth = min(1.0, sure[0] / have[0], sure[1] / have[1])
    good, bad = (
        pool[np.argsort(-each, kind="stable")[: round(count * growth)]]
        for each, count in zip(sureness, have, strict=True)
    )
    guessed = np.repeat([True, False], [len(good), len(bad)])
    return fit(
        features,
        Labels(
            np.concatenate([labels.rows, good, bad]), np.concatenate([labels.admitted, guessed])
        ),
    )

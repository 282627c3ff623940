"""Chance-corrected coefficients. Each works on a stack of tables, and gives NaN where undefined."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from annotation.agreement.counts import Floats, Integers, Ratings

Z_95 = 1.959963984540054
# Below this, a difference is rounding error: a variance of zero, or chance agreement of one.
EPSILON = 1e-12
RESAMPLES = 1000
LEAST_DEFINED_SHARE = 0.9
TABLE = (-2, -1)


def ratio(top: Floats, bottom: Floats | Integers) -> Floats:
    return top / np.where(np.abs(bottom) > EPSILON, bottom, np.nan)


def beyond_chance(observed: Floats, chance: Floats) -> Floats:
    gain = observed - chance
    return ratio(np.where(np.abs(gain) < EPSILON, 0.0, gain), 1 - chance)


def shares(tables: Integers | Floats) -> Floats:
    return ratio(tables.astype(float), tables.sum(axis=TABLE, keepdims=True))


def observed_agreement(p: Floats) -> Floats:
    return np.trace(p, axis1=-2, axis2=-1)


def scale_weights(labels: int, power: int) -> Floats:
    """Credit for a near miss on an ordered scale: power 1 is linear, 2 quadratic."""
    steps = np.arange(labels)
    return 1 - (np.abs(steps[:, None] - steps) / max(labels - 1, 1)) ** power


def cohen_kappa(tables: Integers, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Kappa and its standard error (Fleiss, Cohen and Everitt 1969)."""
    w = np.eye(tables.shape[-1]) if weights is None else weights
    p = shares(tables)
    rows, columns = p.sum(axis=-1), p.sum(axis=-2)
    by_row, by_column = columns @ w.T, rows @ w
    chance = (rows * by_row).sum(axis=-1)
    kappa = beyond_chance((p * w).sum(axis=TABLE), chance)
    margins = by_row[..., :, None] + by_column[..., None, :]
    spread = (p * (w - margins * (1 - kappa)[..., None, None]) ** 2).sum(axis=TABLE)
    spread = spread - (kappa - chance * (1 - kappa)) ** 2
    spread = np.where(spread < EPSILON, 0.0, spread)
    return kappa, ratio(np.sqrt(ratio(spread, tables.sum(axis=TABLE))), 1 - chance)


def kappa_interval(kappa: Floats, error: Floats) -> Floats:
    margin = np.where(error > 0, Z_95 * error, np.nan)
    return np.clip(np.stack([kappa - margin, kappa + margin], axis=-1), -1, 1)


def _prevalence(p: Floats) -> Floats:
    return (p.sum(axis=-1) + p.sum(axis=-2)) / 2


def fleiss_kappa(p: Floats) -> Floats:
    return beyond_chance(observed_agreement(p), (_prevalence(p) ** 2).sum(axis=-1))


def gwet_ac1(p: Floats) -> Floats:
    pi = _prevalence(p)
    chance = ratio((pi * (1 - pi)).sum(axis=-1), np.asarray(p.shape[-1] - 1))
    return beyond_chance(observed_agreement(p), chance)


def specific_agreement(p: Floats) -> Floats:
    """For each label: when one annotator chose it, how often the other did too."""
    return ratio(np.diagonal(p, axis1=-2, axis2=-1), _prevalence(p))


def label_kappa(p: Floats) -> Floats:
    """For each label: kappa of that label against all the others."""
    rows, columns = p.sum(axis=-1), p.sum(axis=-2)
    both = np.diagonal(p, axis1=-2, axis2=-1)
    return ratio(2 * (both - rows * columns), rows + columns - 2 * rows * columns)


def by_item(sizes: Integers, coincidences: Integers) -> Floats:
    """One table in which every item weighs one, however many judgements it has."""
    return (coincidences / (sizes * (sizes - 1))[:, None, None]).sum(axis=0)


def by_judgement(sizes: Integers, coincidences: Integers) -> Floats:
    """Krippendorff's coincidence matrix, in which every judgement weighs one."""
    return (coincidences / (sizes - 1)[:, None, None]).sum(axis=0)


def krippendorff_alpha(
    o: Floats, level: str = "nominal", values: Sequence[float] | None = None
) -> Floats:
    """Alpha from one coincidence matrix. The interval and ratio levels need the labels' values."""
    n = o.sum(axis=-1)
    if level == "nominal":
        distance = 1 - np.eye(len(n))
    else:
        points = np.cumsum(n) - n / 2 if level == "ordinal" else np.asarray(values)
        difference = points[:, None] - points
        if level == "ratio":
            difference = np.nan_to_num(ratio(difference, points[:, None] + points))
        distance = difference**2
    return 1 - ratio((n.sum() - 1) * (o * distance).sum(), n @ distance @ n)


def bootstrap(
    ratings: Ratings, labels: int, values: Sequence[float] | None
) -> dict[str, list[float] | None]:
    """95% percentile intervals of the team's figures, resampling items with a fixed seed."""
    votes = np.zeros((int(ratings.items.max(initial=0)) + 1, labels), np.int64)
    np.add.at(votes, (ratings.items, ratings.labels), 1)
    return bootstrap_patterns(Counter(map(tuple, votes.tolist())), values)


def bootstrap_patterns(
    items: Mapping[tuple[int, ...], int], values: Sequence[float] | None
) -> dict[str, list[float] | None]:
    """`items` says how many items have each pattern: a count of votes for every label."""
    # Items with the same votes are interchangeable, so a resample is a draw of their counts.
    shared = sorted(pattern for pattern in items if sum(pattern) > 1)
    if not shared:
        return {}
    patterns, times = np.array(shared), np.array([items[pattern] for pattern in shared])
    sizes = patterns.sum(axis=1)

    def table(weights: Floats) -> Floats:
        return (patterns.T * weights) @ patterns - np.diag(weights @ patterns)

    def figures(drawn: Integers) -> dict[str, Floats]:
        p, o = shares(table(drawn / (sizes * (sizes - 1)))), table(drawn / (sizes - 1))
        found = {"fleiss_kappa": fleiss_kappa(p), "gwet_ac1": gwet_ac1(p)}
        found["krippendorff_alpha"] = krippendorff_alpha(o)
        for level in () if values is None else ("ordinal", "interval"):
            found[f"krippendorff_alpha_{level}"] = krippendorff_alpha(o, level, values)
        return found

    random, total = np.random.default_rng(0), times.sum()
    samples = [figures(random.multinomial(total, times / total)) for _ in range(RESAMPLES)]
    return {name: _percentiles(np.array([s[name] for s in samples])) for name in samples[0]}


def _percentiles(figures: Floats) -> list[float] | None:
    defined = figures[~np.isnan(figures)]
    if len(defined) < LEAST_DEFINED_SHARE * len(figures):
        return None
    return np.percentile(defined, [2.5, 97.5]).tolist()

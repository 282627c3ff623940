"""Predicting an expression's vector `x` from those of its words, `u` and `v`."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from annotation.learning.encoder import unit
from workspace.errors import InputError
from workspace.wording import gettext as _

Compose = Callable[[np.ndarray], np.ndarray]

RIDGE = 1.0
FOLDS = 5
MIN_TO_FIT = 20
MAX_TO_FIT = 5_000


def _averaging(size: int) -> np.ndarray:
    """Add, as a matrix. The trained functions are drawn towards it rather than towards zero."""
    return np.vstack([np.eye(size), np.eye(size)]) / 2


def _full_add(pairs: np.ndarray, x: np.ndarray) -> Compose:
    start = _averaging(x.shape[1])
    gram = pairs.T @ pairs + RIDGE * np.eye(len(start))
    weights = start + np.linalg.solve(gram, pairs.T @ (x - pairs @ start))
    return lambda new: new @ weights


def _matrix(pairs: np.ndarray, x: np.ndarray) -> Compose:
    start = _averaging(x.shape[1])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(start.shape)
        made = np.tanh(pairs @ (start + change))
        slope = pairs.T @ ((made - x) * (1 - made**2)) + RIDGE * change
        return (((made - x) ** 2).sum() + RIDGE * (flat**2).sum()) / 2, slope.ravel()

    best = minimize(
        loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options={"maxiter": 30}
    )
    return lambda new: np.tanh(new @ (start + best.x.reshape(start.shape)))


TRAINED = {"fulladd": _full_add, "matrix": _matrix}


def cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """NaN where either vector is zero."""
    return np.where(a.any(axis=-1) & b.any(axis=-1), (unit(a) * unit(b)).sum(axis=-1), np.nan)


def compositionality(name: str, x: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The cosine of `x` and its prediction. A trained function never saw the row that it scores."""
    usable = np.flatnonzero(x.any(axis=1) & u.any(axis=1) & v.any(axis=1))
    made = np.zeros_like(x)
    if name not in TRAINED:
        made[usable] = u[usable] + v[usable]
        return cosine(x, made)
    if len(usable) < MIN_TO_FIT:
        raise InputError(
            _(
                "This composition is trained on at least {min_to_fit} expressions that have "
                "vectors, and there are {count}. Use Add.",
                min_to_fit=MIN_TO_FIT,
                count=len(usable),
            ),
            field="composition",
        )
    pairs, shuffled = np.hstack([u, v]), np.random.default_rng(0).permutation(usable)
    for fold in range(FOLDS):
        test = shuffled[fold::FOLDS]
        train = np.delete(shuffled, np.s_[fold::FOLDS])[:MAX_TO_FIT]
        made[test] = TRAINED[name](pairs[train], unit(x[train]))(pairs[test])
    return cosine(x, made)

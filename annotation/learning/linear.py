"""Logistic regression, of which only the numbers are kept."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import ThreadpoolController

_POOLS = ThreadpoolController()


def logistic(
    inputs: Any, labels: np.ndarray, strength: float, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients as [class, input], and intercepts. Two classes make one row, for the second."""
    # At these sizes threads only get in each other's way, and in the web server's.
    with _POOLS.limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        fitted = LogisticRegression(C=strength, max_iter=200).fit(inputs, labels, weights)
    return fitted.coef_, fitted.intercept_

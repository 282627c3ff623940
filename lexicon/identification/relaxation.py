"""Relaxation labelling: every variable's labels are reweighed by the others' until none moves."""

from typing import NamedTuple

import numpy as np

LEAST_START = 0.01
LEAST_SUPPORT = -0.99
TOLERANCE = 0.001
MAX_STEPS = 100


class Labels(NamedTuple):
    """For each label: its variable, its first weight, and the support it has in any context."""

    variable: np.ndarray
    weight: np.ndarray
    support: np.ndarray
    problem: np.ndarray  # labels of different problems never meet, so each stops on its own


class Constraints(NamedTuple):
    """The label `target` gains `strength` times the weight of the label `context`."""

    target: np.ndarray
    context: np.ndarray
    strength: np.ndarray


def relax(
    labels: Labels, constraints: Constraints, steps: int = MAX_STEPS
) -> tuple[np.ndarray, np.ndarray]:
    """Each label's final weight, and whether its problem converged."""
    variable, weights, base, problem = labels
    target, context, strength = constraints
    weights = np.maximum(weights, LEAST_START)
    weights /= np.bincount(variable, weights)[variable]
    result, converged = weights.copy(), np.zeros(len(weights), bool)
    places = np.arange(len(weights))
    moving = np.ones(len(weights), bool)
    problems = problem.max(initial=0) + 1
    for _ in range(steps):
        support = base + np.bincount(target, strength * weights.take(context), len(weights))
        updated = weights * (1 + np.minimum(np.maximum(support, LEAST_SUPPORT), 1) * moving)
        updated /= np.bincount(variable, updated).take(variable)
        restless = np.zeros(problems, bool)
        restless[problem[np.abs(updated - weights) >= TOLERANCE]] = True
        moving = restless.take(problem)
        weights = updated
        if np.count_nonzero(moving) <= len(moving) // 2:
            # Most problems stop early, and need not be carried through the remaining steps.
            result[places], converged[places] = weights, ~moving
            renumbered, live = np.cumsum(moving) - 1, moving[target]
            target, context = renumbered[target[live]], renumbered[context[live]]
            places, weights, base = places[moving], weights[moving], base[moving]
            variable, problem = variable[moving], problem[moving]
            strength, moving = strength[live], moving[moving]
            if not len(places):
                break
    result[places], converged[places] = weights, ~moving
    return result, converged

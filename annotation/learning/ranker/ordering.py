"""The head of a queue: the best by some priority, with a share drawn at random among them."""

import math

import numpy as np

from acquisition.corpus.arrays import fingerprint


def queue_head(
    ids: np.ndarray,
    priority: np.ndarray,
    *,
    size: int,
    random_share: float,
    dealt: int,
    seed: int = 0,
) -> list[tuple[int, bool]]:
    """The next ids, each with whether it was drawn at random.

    The lottery depends on the id alone, and the random turns on the number `dealt` so far. So
    however often a queue is reordered, the share stays exact and the draw is blind to the model.
    """
    lottery = fingerprint([np.full(len(ids), seed), ids])
    lines = {
        False: iter(ids[np.argsort(-priority, kind="stable")[:size]].tolist()),
        True: iter(ids[np.argsort(lottery)[:size]].tolist()),
    }
    head: dict[int, bool] = {}
    for turn in range(dealt, dealt + min(size, len(ids))):
        drawn = _draws(turn + 1, random_share) > _draws(turn, random_share)
        head[next(each for each in lines[drawn] if each not in head)] = drawn
    return list(head.items())


def _draws(turns: int, share: float) -> int:
    return math.floor(round(turns * share, 9))

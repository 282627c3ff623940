"""Choosing who judges an item, so that workloads and pairs of annotators stay even."""

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np


class Dealer:
    """Remembers how often each two annotators met; the diagonal is each one's workload."""

    def __init__(self, annotators: Sequence[int], state: dict[str, Any] | None = None) -> None:
        self.annotators = list(annotators)
        # A changed team starts afresh: a newcomer gets an equal share, not a backlog to catch up.
        if state and state["annotators"] == self.annotators:
            self._met = np.array(state["met"], np.int64)
        else:
            self._met = np.zeros((len(annotators), len(annotators)), np.int64)

    @property
    def state(self) -> dict[str, Any]:
        return {"annotators": self.annotators, "met": self._met.tolist()}

    def deal(self, seats: int) -> list[int]:
        """The annotators of the next item: those who have met each other, and worked, the least."""
        met = self._met
        team: list[int] = []
        for _ in range(min(seats, len(met))):
            load = met.diagonal()
            if team:
                meetings = met[team].sum(axis=0)
            else:
                meetings = met.sum(axis=0) - load if seats > 1 else load
            cost = meetings * (load.max() + 1) + load
            cost[team] = np.iinfo(np.int64).max
            pick = int(cost.argmin())
            met[pick, team] += 1
            met[team, pick] += 1
            met[pick, pick] += 1
            team.append(pick)
        return [self.annotators[pick] for pick in team]


def stand_ins(item: int, free: Sequence[int], seats: int) -> list[int]:
    """Who takes an item's empty seats. Drawn by lot, since these come one at a time."""
    return random.Random(item).sample(free, max(min(seats, len(free)), 0))


def overlaps(items: int, overlap: int, share: float, seed: int) -> list[int]:
    """Votes wanted for each item: `overlap` for a random `share` of them, one for the rest."""
    shared = set(random.Random(seed).sample(range(items), math.ceil(round(items * share, 9))))
    return [overlap if n in shared else 1 for n in range(items)]

"""Choosing who judges an item, so that workloads and pairs of annotators stay even."""

import math
import random
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np


class Dealer:
    """Remembers how often each two annotators met; the diagonal is each one's workload."""

    def __init__(self, annotators: Sequence[int], state: dict[str, Any] | None = None) -> None:
        self.annotators = list(annotators)
        self._place = {annotator: n for n, annotator in enumerate(annotators)}
        # A changed team starts afresh: a newcomer gets an equal share, not a backlog to catch up.
        if state and state["annotators"] == self.annotators:
            self._met = np.array(state["met"], np.int64)
        else:
            self._met = np.zeros((len(annotators), len(annotators)), np.int64)

    @property
    def state(self) -> dict[str, Any]:
        return {"annotators": self.annotators, "met": self._met.tolist()}

    def deal(
        self, seats: int, seated: Collection[int] = (), barred: Collection[int] = ()
    ) -> list[int]:
        """Up to `seats` more annotators for an item, to join those already `seated`."""
        met = self._met
        team = [self._place[annotator] for annotator in seated if annotator in self._place]
        free = np.ones(len(met), bool)
        free[team + [self._place[other] for other in barred if other in self._place]] = False
        chosen = []
        for _ in range(min(seats, int(free.sum()))):
            load = met.diagonal()
            if team:
                meetings = met[team].sum(axis=0)
            else:
                # Whoever has met the fewest goes first, unless the item is for one person alone.
                meetings = met.sum(axis=0) - load if seats > 1 else load
            cost = meetings * (load.max() + 1) + load
            pick = int(np.where(free, cost, np.iinfo(np.int64).max).argmin())
            met[pick, team] += 1
            met[team, pick] += 1
            met[pick, pick] += 1
            free[pick] = False
            team.append(pick)
            chosen.append(self.annotators[pick])
        return chosen


def overlaps(items: int, overlap: int, share: float, seed: int) -> list[int]:
    """Votes wanted for each item: `overlap` for a random `share` of them, one for the rest."""
    shared = set(random.Random(seed).sample(range(items), math.ceil(round(items * share, 9))))
    return [overlap if n in shared else 1 for n in range(items)]

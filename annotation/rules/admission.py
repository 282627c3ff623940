"""Admission rules: how an item's complete votes become a decision."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.rules.schemes import Label, Scheme

ADMITTING_WEIGHT = 2
# Two full votes out of three, or one with two half votes, as in the Greek study of Ramisch (2012).
DEFAULT_CUTOFF_PER_VOTE = 4 / 3


class Rule(NamedTuple):
    title: str
    description: str
    decide: Callable[[Scheme, Sequence[Label], float | None], Label | None]


def weight(label: Label) -> float:
    return ADMITTING_WEIGHT * label.admits if label.weight is None else label.weight


def _unanimous(scheme: Scheme, votes: Sequence[Label], cutoff: float | None) -> Label | None:
    return votes[0] if len(set(votes)) == 1 else None


def _majority(scheme: Scheme, votes: Sequence[Label], cutoff: float | None) -> Label | None:
    label, times = Counter(votes).most_common(1)[0]
    return label if 2 * times > len(votes) else None


def _weighted(scheme: Scheme, votes: Sequence[Label], cutoff: float | None) -> Label | None:
    needed = math.ceil(DEFAULT_CUTOFF_PER_VOTE * len(votes)) if cutoff is None else cutoff
    score = sum(map(weight, votes))
    admitted = score >= needed or math.isclose(score, needed)
    return max((x for x in scheme.labels if x.admits == admitted), key=votes.count, default=None)


RULES = {
    "unanimous": Rule("Unanimous", "Decided when all votes are the same.", _unanimous),
    "majority": Rule("Majority", "Decided when more than half of the votes agree.", _majority),
    "weighted": Rule(
        "Weighted", "Admitted when the votes’ weights add up to the cut-off.", _weighted
    ),
}


def decide(
    scheme: Scheme, rule: str, votes: Sequence[str], cutoff_per_vote: float | None = None
) -> Label | None:
    """The label that the rule settles on, or None if a person must decide."""
    cutoff = None if cutoff_per_vote is None else cutoff_per_vote * len(votes)
    return RULES[rule].decide(scheme, [scheme.label(vote) for vote in votes], cutoff)


def dispute(scheme: Scheme, votes: Sequence[str]) -> tuple[int, int] | None:
    """The places in the scheme of the two commonest labels, if the votes differ."""
    tally = Counter(scheme.names.index(vote) for vote in votes)
    if len(tally) < 2:
        return None
    first, second = sorted(sorted(tally, key=lambda label: (-tally[label], label))[:2])
    return first, second

"""The table of methods that find candidates without patterns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from acquisition.patterns.matcher import Matches
from workspace.progress import Progress

if TYPE_CHECKING:
    from acquisition.extraction.plan import Plan


@dataclass(frozen=True)
class Method:
    title: str
    description: str
    find: Callable[["Plan", Progress], Matches]
    sort: str
    lengths: tuple[int, int] | None = None  # by default, for a method that selects among n-grams


def _localmaxs(plan: "Plan", progress: Progress, strict: bool) -> Matches:
    from acquisition.extraction.localmaxs import localmaxs

    assert plan.spec.ngrams
    return localmaxs(plan.keys, plan.spec.ngrams, plan.min_freq, strict, progress)


def _xtract(plan: "Plan", progress: Progress) -> Matches:
    from acquisition.collocations.xtract import xtract

    return {found.shape[1]: found.T for found in xtract(plan.keys, progress)}


METHODS = {
    "localmaxs": Method(
        "LocalMaxs",
        "N-grams that hold together better than any longer or shorter one around them.",
        partial(_localmaxs, strict=True),
        "scp",
        (2, 5),
    ),
    "localmaxs-relaxed": Method(
        "LocalMaxs, relaxed",
        "LocalMaxs with a milder test, which finds more long expressions and more noise.",
        partial(_localmaxs, strict=False),
        "scp",
        (2, 5),
    ),
    "xtract": Method(
        "Xtract",
        "Pairs of words that keep their distance, grown into phrases and templates.",
        _xtract,
        "t",
    ),
}

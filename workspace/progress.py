"""How long work reports its advance, to a job's row or to a terminal."""

from collections.abc import Callable

# Called with the share done, from 0 to 1. It may raise, which is how a job is cancelled.
Progress = Callable[[float], None]


def unreported(share: float) -> None:
    """The progress of work that nobody watches."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage's own 0 to 1 as the stretch from `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))

"""The table of what a job can be."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workspace.models import Job, Queue
from workspace.progress import Progress

# A handler may run twice, if a worker dies under it, so it must be safe to repeat. It returns a
# JSON result, nothing, or a Split. A UserError that it raises becomes the job's error.
Handler = Callable[[Job, Progress], Any]


@dataclass(frozen=True)
class JobKind:
    name: str
    handler: Handler
    queue: Queue
    # Removes what a failed or cancelled job has left. It too must be safe to repeat.
    clean_up: Callable[[Job], None] | None


@dataclass(frozen=True)
class Split:
    """Have all workers share these parts, then call the handler again (`job.parts` now exist)."""

    kind: JobKind
    parts: list[dict[str, Any]]


KINDS: dict[str, JobKind] = {}


def job_kind(
    name: str, *, queue: Queue = Queue.LONG, clean_up: Callable[[Job], None] | None = None
) -> Callable[[Handler], JobKind]:
    def register(handler: Handler) -> JobKind:
        KINDS[name] = JobKind(name, handler, queue, clean_up)
        return KINDS[name]

    return register

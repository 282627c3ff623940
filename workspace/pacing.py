"""Long writes, cut into transactions between which others can write."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from django.db import connection

T = TypeVar("T")
# How long a waiting SQLite writer sleeps, at most, before it tries for the lock again.
SQLITE_RETRY_SECONDS = 0.1


def paced(work: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Batches for a transaction each."""
    return with_gaps(work[start : start + size] for start in range(0, len(work), size))


def with_gaps(batches: Iterable[T]) -> Iterator[T]:
    """SQLite has no queue for its lock, so others get a gap. Making a batch counts towards it."""
    free_until = 0.0
    for batch in batches:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(free_until - time.monotonic(), 0))
        began = time.monotonic()
        yield batch
        ended = time.monotonic()
        free_until = ended + min((ended - began) / 2, SQLITE_RETRY_SECONDS)

"""Rows that a job makes ready, such as a corpus or a run. Each has `name`, `ready` and `job`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction

from workspace.files import remove
from workspace.jobs.services import job_cancel
from workspace.models import Job
from workspace.validation import save_valid


@transaction.atomic
def output_rename(row: Any, name: str) -> None:
    current = type(row).objects.select_for_update().get(pk=row.pk)  # its job writes the rest
    current.name = name.strip()
    save_valid(current, "name")
    row.name = current.name


@transaction.atomic
def output_delete(row: Any, *paths: Path) -> None:
    """Stop its job and delete it. Its files go once that has been committed."""
    for path in paths:
        transaction.on_commit(partial(remove, path))
    if row.job and not row.job.finished:
        job_cancel(job=row.job)
    type(row).objects.filter(pk=row.pk).delete()  # the job's clean-up may have done it already


def discarding(model: Any, argument: str, path: Callable[[Any], Path]) -> Callable[[Job], None]:
    """A clean-up after which nothing is left of an unready row. Its job keeps the reason."""

    def discard(job: Job) -> None:
        rows = model.objects.filter(pk=job.arguments[argument])
        rows.filter(ready=False).delete()
        if not rows.exists():
            remove(path(model(pk=job.arguments[argument], project=job.project)))

    return discard

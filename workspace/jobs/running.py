"""Doing one job, from claiming its row to recording how it ended."""

import logging
import time
from functools import partial
from typing import Any

from django.db import OperationalError, transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from workspace.errors import UserError
from workspace.jobs.kinds import KINDS, Split
from workspace.jobs.services import job_abandon, job_clean_up, job_send, job_start
from workspace.models import Job, Queue

REPORT_SECONDS = 0.25
# How much of a split job's progress bar its parts fill.
PARTS_SHARE = 0.8
logger = logging.getLogger(__name__)


class Withdrawn(BaseException):
    """The job was cancelled, deleted or handed on. No handler should catch this."""


def job_run(job_id: int, worker_number: int) -> None:
    """Do a job unless someone else has it, so that a message sent twice is harmless."""
    claimable = unclaimed().filter(pk=job_id)
    if not claimable.update(state=Job.State.RUNNING, worker_number=worker_number):
        return
    job = Job.objects.select_related("project", "parent").get(pk=job_id)
    held = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, worker_number=worker_number)
    started = time.monotonic()
    try:
        outcome = KINDS[job.kind].handler(job, _Reporter(job, held))
        _split(job, held, outcome) if isinstance(outcome, Split) else _finish(job, held, outcome)
    except Withdrawn:
        pass
    except OperationalError:
        raise  # the database is away; the job is handed on once it is back
    except Exception as error:
        if held.exists():
            job_abandon(job, Job.State.FAILED, _explain(job, error))
    whole = job.parent or job
    if not Job.objects.filter(pk=whole.pk, state__in=[*Job.UNFINISHED, Job.State.DONE]).exists():
        job_clean_up(whole)  # again, for what this worker wrote after the job had ended
    _log_outcome(job, time.monotonic() - started)


def _log_outcome(job: Job, seconds: float) -> None:
    now = Job.objects.filter(pk=job.pk).first()
    outcome = (
        "deleted" if now is None else "split" if now.waiting and not now.finished else now.state
    )
    reason = f": {now.error!r}" if now and now.error else ""
    what = f"Job {job.pk} ({job.kind}) of project {job.project_id}"
    logger.info("%s took %.1f s, %s%s", what, seconds, outcome, reason)


def unclaimed() -> QuerySet[Job]:
    return Job.objects.filter(state__in=Job.UNFINISHED, worker_number=None, waiting=False)


class _Reporter:
    def __init__(self, job: Job, held: QuerySet[Job]) -> None:
        self.job, self.held = job, held
        self.floor = PARTS_SHARE if job.parts.exists() else 0.0
        self.due = time.monotonic() + REPORT_SECONDS

    def __call__(self, share: float) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + REPORT_SECONDS
        if not self.held.update(progress=self.floor + min(share, 1) * (1 - self.floor)):
            raise Withdrawn
        if self.job.parent:
            _sum_parts(self.job.parent)


@transaction.atomic
def _split(job: Job, held: QuerySet[Job], split: Split) -> None:
    if held.update(waiting=True, worker_number=None):
        for arguments in split.parts:
            job_start(
                split.kind,
                project=job.project,
                title=job.title,
                arguments=arguments,
                queue=Queue(job.queue),
                parent=job,
            )


@transaction.atomic
def _finish(job: Job, held: QuerySet[Job], result: Any) -> None:
    # Parts take turns on the parent's row, so that exactly one of them sees that it is the last.
    parent = Job.objects.select_for_update().filter(pk=job.parent_id or 0).first()
    done = held.update(state=Job.State.DONE, progress=1, result=result, finished_at=timezone.now())
    if done and parent:
        _sum_parts(parent)
        if not parent.parts.exclude(state=Job.State.DONE).exists():
            Job.objects.filter(pk=parent.pk).update(waiting=False, sent_at=timezone.now())
            transaction.on_commit(partial(job_send, parent))


def _sum_parts(parent: Job) -> None:
    total = parent.parts.aggregate(total=Sum("progress"))["total"] or 0
    share = total / max(parent.parts.count(), 1)
    Job.objects.filter(pk=parent.pk).update(progress=PARTS_SHARE * share)


def _explain(job: Job, error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)
    if isinstance(error, OSError):
        return _("The server could not read or write a file: %s.") % (error.strerror or error)
    if isinstance(error, MemoryError):
        return _("The server ran out of memory.")
    return _("Something went wrong on the server. Its log has the details, under job %d.") % job.pk

"""Starting, watching and ending jobs."""

import logging
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from workspace.access import access
from workspace.errors import InputError
from workspace.jobs.kinds import KINDS, JobKind
from workspace.models import Ability, Job, Member, Project, Queue, User

TASK_NAME = "workspace.run_job"
logger = logging.getLogger(__name__)


def job_start(
    kind: JobKind,
    *,
    project: Project,
    title: str,
    user: User | None = None,
    arguments: dict[str, Any] | None = None,
    queue: Queue | None = None,
    parent: Job | None = None,
) -> Job:
    """Record a job. It reaches a worker when the current transaction commits."""
    job = Job.objects.create(
        project=project,
        kind=kind.name,
        queue=queue or kind.queue,
        title=title,
        arguments=arguments or {},
        created_by=user,
        parent=parent,
    )
    transaction.on_commit(partial(job_send, job))
    return job


def job_send(job: Job) -> None:
    try:
        current_app.send_task(TASK_NAME, [job.pk], queue=str(job.queue), ignore_result=True)
    except Exception as error:  # brokers fail in many ways; the workers send it again from its row
        logger.warning("Job %s waits for the broker: %s", job.pk, error)


def jobs_visible(member: Member) -> QuerySet[Job]:
    jobs = Job.objects.filter(project=member.project, parent=None)
    return jobs if member.can[Ability.CURATE] else jobs.filter(created_by=member.user)


def job_access(user: Any, job_id: int) -> tuple[Member, Job]:
    try:
        member, _job = access(user, Job, job_id)
    except Http404:
        # A project that is being imported has no member yet. Its first job is the one making it.
        job = Job.objects.filter(pk=job_id, created_by=user.pk, project__members=None).first()
        if job is None or Job.objects.filter(project=job.project, pk__lt=job_id).exists():
            raise
        return Member(project=job.project, user=user), job
    return member, get_object_or_404(jobs_visible(member), pk=job_id)


def job_member(job: Job) -> Member:
    """For a job that works with the rights of whoever started it."""
    if by := Member.objects.filter(project=job.project, user=job.created_by_id or 0).first():
        return by
    raise InputError(_("Whoever asked for this has left the project."))


def job_cancel(*, job: Job) -> None:
    job_abandon(job, Job.State.CANCELLED)
    job.refresh_from_db()


def job_abandon(job: Job, state: Job.State, error: str = "") -> None:
    """End a job, with its parent and parts. Whoever works on one stops at the next report."""
    whole = job.parent or job
    ending = {"state": state, "error": error, "finished_at": timezone.now()}
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    with transaction.atomic():
        ended = unfinished.filter(pk=whole.pk).update(**ending)
        unfinished.filter(parent=whole).update(**ending)
    if ended:
        job_clean_up(whole)


def job_clean_up(job: Job) -> None:
    kind = KINDS.get(job.kind)
    if kind and kind.clean_up:
        kind.clean_up(job)

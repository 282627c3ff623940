"""Deleting more rows than one transaction may take, while others go on writing.

What is deleted lies in a project without members, which nobody can reach, until a job has purged
it. A row goes before those that it refers to, so the job can be stopped and repeated at any point.
"""

from typing import Any

from django.db import models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils import timezone

from workspace.files import remove
from workspace.jobs import job_kind, job_start
from workspace.models import Job, Link, Project
from workspace.pacing import paced
from workspace.progress import Progress
from workspace.signals import project_closed

BATCH = 1_000


@transaction.atomic
def project_discard(project: Project) -> None:
    """Close every way into a project now, and leave its rows and files to a job."""
    project.members.all().delete()
    Link.objects.filter(project=project).delete()
    jobs = Job.objects.filter(project=project)
    unfinished = jobs.filter(state__in=Job.UNFINISHED)
    unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now())
    jobs.exclude(created_by=None).update(created_by=None)  # an importer needs no membership
    project_closed.send(Project, project=project)
    job_start(purging, project=project, title="Deleting")


@transaction.atomic
def discard(row: Any) -> None:
    """Take a row out of its project, with all that hangs on it."""
    holder = Project.objects.create(name="Deleted", language=row.project.language)
    type(row).objects.filter(pk=row.pk).update(project=holder)
    job_start(purging, project=holder, title="Deleting")


@job_kind("purging")
def purging(job: Job, progress: Progress) -> None:
    remove(job.project.folder)
    project_empty(job.project, keep=job)
    remove(job.project.folder)  # again, for what a cancelled job wrote before it noticed
    job.project.delete()


def purges_resume() -> None:
    """Nobody else would try again after a failure, such as a full disk."""
    failed = Job.objects.filter(kind=purging.name, state=Job.State.FAILED)
    failed.update(state=Job.State.QUEUED, worker_number=None, interruptions=0, error="")


def project_empty(project: Project, keep: Job | None = None) -> None:
    """Delete a project's rows in short transactions. It sends no signals."""
    _purge_dependents(Project.objects.filter(pk=project.pk), keep)


def _purge_dependents(rows: models.QuerySet[Any], keep: Job | None) -> None:
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        name, model = relation.field.name, relation.related_model
        if relation.on_delete is models.DO_NOTHING or model is rows.model:
            continue
        dependents = model._base_manager.filter(**{f"{name}__in": rows})
        if keep and model is Job:
            dependents = dependents.exclude(pk=keep.pk)
        if not dependents.exists():
            continue
        if relation.on_delete is models.SET_NULL:
            dependents.update(**{name: None})
            continue
        _purge_dependents(dependents, keep)
        # The latest first, so that a job's parts go before it.
        for ids in paced(sorted(dependents.values_list("pk", flat=True), reverse=True), BATCH):
            model._base_manager.filter(pk__in=ids)._raw_delete(dependents.db)

"""Building the sample project with the services that a user's own clicks would call."""

import time

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.services.corpora import corpus_create
from acquisition.services.runs import run_create
from annotation.models import Campaign
from annotation.services.campaigns import Setup, campaign_create
from annotation.services.sources import Source
from frontend.sample.text import reference_archive
from workspace.errors import ConflictError
from workspace.jobs import Split, job_kind, job_start
from workspace.models import Job, User
from workspace.progress import Progress
from workspace.services.projects import project_create

SAMPLE_ITEMS = 50
_ABANDONED = (Job.State.FAILED, Job.State.CANCELLED)
_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 10


@transaction.atomic
def sample_project_create(*, user: User) -> Job:
    """Create the project, and queue the job that fills it."""
    manager = project_create(user=user, name=_("Sample: Python terminology"), language="en")
    corpus_create(
        by=manager,
        files=[ContentFile(reference_archive(), "python-reference.zip")],
        name="The Python language reference",
        drop_duplicates=True,  # the longer topics repeat the shorter ones
    )
    title = _("Finding terms and starting a campaign")
    return job_start(sample_building, project=manager.project, title=title, user=user)


@job_kind("sample_project")
def sample_building(job: Job, progress: Progress) -> Split | dict[str, int]:
    """Called again after each step, so it skips those whose result is there."""
    project = job.project
    by = project.members.get(user=job.created_by)
    corpus = project.corpora.order_by("pk").first()
    if failed := Job.objects.filter(project=project, state__in=_ABANDONED).first():
        raise ConflictError(failed.error or _("A step of the sample was cancelled."))
    if corpus is None:
        raise ConflictError(_("The sample's corpus has been deleted."))
    if corpus.job and not corpus.ready:
        return _after(corpus.job)
    run = project.runs.first() or run_create(by=by, corpora=[corpus.pk], preset="noun-terms")
    if run.job and not run.ready:
        return _after(run.job)
    campaign = Campaign.objects.filter(project=project).first() or campaign_create(
        by=by,
        setup=Setup(name="Python terms", annotators=[by.user.username], template="term"),
        source=Source(run=run.pk, top=SAMPLE_ITEMS),
    )
    return {"campaign": campaign.pk}


def _after(step: Job) -> Split:
    """Give up this worker, which may be the one that the step needs, and come back later."""
    return Split(sample_waiting, [{"step": step.pk}])


@job_kind("sample_waiting")
def sample_waiting(job: Job, progress: Progress) -> None:
    step, deadline = Job.objects.get(pk=job.arguments["step"]), time.monotonic() + _PATIENCE_SECONDS
    while not step.finished and time.monotonic() < deadline:
        progress(step.progress)
        time.sleep(_POLL_SECONDS)
        step.refresh_from_db()

"""Building the sample project with the services that a user's own clicks would call."""

import time

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from acquisition.services.corpora import corpus_create
from acquisition.services.runs import run_create
from annotation.models import Campaign
from annotation.services.campaigns import Setup, campaign_create
from annotation.services.sources import Source
from frontend.sample.text import reference_archive
from workspace.errors import ConflictError
from workspace.jobs import job_kind, job_start
from workspace.jobs.running import job_run, unclaimed
from workspace.models import Job, User
from workspace.progress import Progress, stage
from workspace.services.projects import project_create

SAMPLE_ITEMS = 50
_POLL_SECONDS = 0.1


@transaction.atomic
def sample_project_create(*, user: User) -> Job:
    """Create the project, and queue the job that fills it."""
    manager = project_create(user=user, name=_("Sample: Python terminology"), language="en")
    title = _("Reading the Python language reference and finding its terms")
    return job_start(sample_building, project=manager.project, title=title, user=user)


@job_kind("sample_project")
def sample_building(job: Job, progress: Progress) -> dict[str, int]:
    """Each step is skipped if an earlier attempt has made its result."""
    project = job.project
    by = project.members.get(user=job.created_by)
    corpus = project.corpora.order_by("pk").first() or corpus_create(
        by=by,
        files=[ContentFile(reference_archive(), "python-reference.zip")],
        name="The Python language reference",
        drop_duplicates=True,  # the longer topics repeat the shorter ones
    )
    _see_through(corpus.job, job, stage(progress, 0.1, 0.8))
    run = project.runs.first() or run_create(by=by, corpora=[corpus.pk], preset="noun-terms")
    _see_through(run.job, job, stage(progress, 0.8, 0.9))
    campaign = Campaign.objects.filter(project=project).first() or campaign_create(
        by=by,
        setup=Setup(name="Python terms", annotators=[by.user.username], template="term"),
        source=Source(run=run.pk, top=SAMPLE_ITEMS),
    )
    return {"campaign": campaign.pk}


def _see_through(step: Job | None, job: Job, progress: Progress) -> None:
    """Do a step's job here unless another worker has taken it: ours may be the only one."""
    if step is None:
        return
    while not step.finished:
        progress(step.progress)
        if waiting := unclaimed().filter(Q(pk=step.pk) | Q(parent=step)).first():
            job_run(waiting.pk, job.worker_number or 0)
        else:
            time.sleep(_POLL_SECONDS)
        step.refresh_from_db()
    if step.state != Job.State.DONE:
        raise ConflictError(step.error or _("A step of the sample was cancelled."))

"""The jobs. Their work is imported when it starts, since scikit-learn takes a second to load."""

from annotation.learning.models import Study, Toolbox
from workspace.files import remove
from workspace.jobs.kinds import job_kind
from workspace.models import Job, Queue
from workspace.progress import Progress


@job_kind("ranker_training")
def ranker_training(job: Job, progress: Progress) -> None:
    from annotation.learning.services.training import train

    train(job.arguments["run"], progress)


@job_kind("queue_steering", queue=Queue.QUICK)
def queue_steering(job: Job, progress: Progress) -> None:
    from annotation.learning.services.steering import steer

    Job.objects.filter(kind=job.kind, project=job.project, state=Job.State.DONE).delete()
    steer(job.arguments["campaign"], progress)


@job_kind("encoder_fetching")
def encoder_fetching(job: Job, progress: Progress) -> None:
    from annotation.learning.encoder import load_encoder

    load_encoder(job.arguments["encoder"])
    Toolbox.objects.filter(job=job).update(encoder=job.arguments["encoder"])


def _remove_uploads(job: Job) -> None:
    for study in Study.objects.filter(job=job):
        remove(study.uploads)


@job_kind("study", clean_up=_remove_uploads)
def study_work(job: Job, progress: Progress) -> None:
    from annotation.learning.services.studying import carry_out

    carry_out(job, progress)
    _remove_uploads(job)

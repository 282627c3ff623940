"""The rows behind long work. They, not the broker's messages, are the truth."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from workspace.models.accounts import User
from workspace.models.projects import Ability, ProjectOwned

WORKER_SILENCE = timedelta(seconds=20)


class Queue(models.TextChoices):
    QUICK = "quick"
    LONG = "long"


class Worker(models.Model):
    """A worker process, which renews `seen_at` for as long as it lives."""

    host = models.CharField(max_length=255)
    pid = models.IntegerField()
    queue = models.CharField(max_length=8, choices=Queue)
    seen_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)


class Job(ProjectOwned):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    visible_with = Ability.ENTER  # narrowed by `job_access`

    kind = models.CharField(max_length=100)
    queue = models.CharField(max_length=8, choices=Queue)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)
    # Not a foreign key: the number must outlive a dead worker's row. Null while nobody has the job.
    worker_number = models.BigIntegerField(null=True)
    # True while the job's parts are being done, and it has nothing to do itself.
    waiting = models.BooleanField(default=False)
    interruptions = models.PositiveSmallIntegerField(default=0)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def lacks_worker(self) -> bool:
        return not self.finished and not Worker.alive().filter(queue=self.queue).exists()

from pathlib import Path

from django.db import models

from acquisition.models.corpora import Corpus
from workspace.models import Job, ProjectOwned, User


class Run(ProjectOwned):
    """One extraction. Its candidates lie in an Arrow file, best first."""

    name = models.CharField(max_length=200)
    corpora = models.ManyToManyField(Corpus, related_name="runs")
    reference = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    # Everything needed to repeat the run, with the preset's choices spelled out.
    specification = models.JSONField()
    ready = models.BooleanField(default=False)
    candidate_count = models.BigIntegerField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "runs"

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return self.project.folder / "runs" / str(self.pk)


class SavedPattern(ProjectOwned):
    name = models.CharField(max_length=200)
    text = models.TextField()

    class Meta:
        default_related_name = "saved_patterns"
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_pattern")]

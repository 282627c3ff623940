from pathlib import Path

from django.db import models

from acquisition.models.corpora import Corpus
from workspace.models import Job, ProjectOwned, User


class Run(ProjectOwned):
    """One extraction. Its candidates lie in an Arrow file, best first."""

    name = models.CharField(max_length=200)
    corpora = models.ManyToManyField(Corpus, related_name="runs")
    reference = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    # For display: `settings_file` with long lists as their sizes, the preset, and corpus names.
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

    @property
    def settings_file(self) -> Path:
        """A `RunSpec` with every choice spelled out."""
        return self.folder / "settings.json"

    @property
    def candidates_folder(self) -> Path:
        return self.folder / "candidates"


class SavedPattern(ProjectOwned):
    name = models.CharField(max_length=200)
    text = models.TextField()

    class Meta:
        default_related_name = "saved_patterns"
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_pattern")]

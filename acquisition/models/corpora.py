from pathlib import Path

from django.db import models

from workspace.models import Job, ProjectOwned


class Corpus(ProjectOwned):
    """Uploaded text and its column index."""

    name = models.CharField(max_length=200)
    language = models.CharField(max_length=35)
    ready = models.BooleanField(default=False)
    words = models.BigIntegerField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "corpora"
        default_related_name = "corpora"

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return self.project.folder / "corpora" / str(self.pk)

    @property
    def index_folder(self) -> Path:
        return self.folder / "index"

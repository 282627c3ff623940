"""What a project has learnt. Models, vectors and pauses lie in files beside these rows."""

from pathlib import Path
from typing import Any

from django.db import models

from acquisition.models import Run, WordList
from annotation.learning.catalogue import METHODS, Method
from workspace.models import Job, Project, ProjectOwned


class Toolbox(models.Model):
    """The research tools that a project has switched on, and its pretrained encoder."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    tools = models.JSONField(default=list)
    encoder = models.CharField(max_length=500, blank=True)
    # The job that fetches and tries an encoder, which then becomes the project's.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")


class Ranker(ProjectOwned):
    run = models.OneToOneField(Run, models.CASCADE)
    gold = models.ForeignKey(WordList, models.SET_NULL, null=True, related_name="+")
    # The name of a ranker from elsewhere, of which the folder has a copy.
    borrowed = models.CharField(max_length=200, blank=True)
    report = models.JSONField(null=True)
    # What the report was made from, to tell when it is out of date.
    basis = models.CharField(max_length=64, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    trained_at = models.DateTimeField(null=True)

    @property
    def folder(self) -> Path:
        return self.run.folder / "ranker"

    @property
    def file(self) -> Path:
        return self.folder / "ranker.json"

    @property
    def borrowed_file(self) -> Path:
        return self.folder / "borrowed.json"

    @property
    def source(self) -> str | None:
        return self.report["source"] if self.report else None


class Study(ProjectOwned):
    """One application of a method, to a run or to uploaded files."""

    method = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    run = models.ForeignKey(Run, models.CASCADE, null=True)
    options = models.JSONField(default=dict)
    report = models.JSONField(null=True)  # null until it is ready
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "studies"

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> Method:
        return METHODS[self.method]

    @property
    def ready(self) -> bool:
        return self.report is not None

    @property
    def findings(self) -> dict[str, Any]:
        return self.report or {}

    @property
    def folder(self) -> Path:
        return (self.run or self.project).folder / "studies" / str(self.pk)

    @property
    def uploads(self) -> Path:
        return self.folder.with_suffix(".uploads")


class Typist(ProjectOwned):
    """The pauses of one person, under a pseudonym. No log, name or time of day is kept."""

    pseudonym = models.CharField(max_length=12)
    pauses = models.PositiveIntegerField(default=0)
    discarded = models.JSONField(default=dict)
    # Rows of `keystrokes.pauses.SCHEMA` in Arrow's format, so that deleting the row leaves nothing.
    stretches = models.BinaryField()

    class Meta:
        default_related_name = "typists"
        constraints = [models.UniqueConstraint(fields=["project", "pseudonym"], name="one_typist")]

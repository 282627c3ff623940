from pathlib import Path

from django.db import models
from django.utils.translation import gettext_lazy

from workspace.models import Job, ProjectOwned


class Corpus(ProjectOwned):
    """Uploaded text and its column index. Neither changes once the corpus is ready."""

    name = models.CharField(max_length=200)
    language = models.CharField(max_length=35)
    # The names of the uploaded files, which are kept under their numbers in this list.
    file_names = models.JSONField(default=list)
    # How they are read: see `acquisition.services.reading`.
    options = models.JSONField(default=dict)
    ready = models.BooleanField(default=False)
    words = models.BigIntegerField(default=0)
    sentences = models.BigIntegerField(default=0)
    documents = models.BigIntegerField(default=0)
    layers = models.JSONField(default=list)
    report = models.JSONField(default=dict)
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

    @property
    def upload_folder(self) -> Path:
        return self.folder / "files"

    @property
    def files(self) -> list[tuple[Path, str]]:
        """Each upload's path and name. No name from a user becomes part of a path."""
        return [(self.upload_folder / str(n), name) for n, name in enumerate(self.file_names)]


class Tagger(ProjectOwned):
    """A tagger, with or without a dependency parser, trained on one of the project's corpora."""

    name = models.CharField(max_length=200)
    language = models.CharField(max_length=35)
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True)
    parses = models.BooleanField(default=False)
    ready = models.BooleanField(default=False)
    scores = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "taggers"

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> Path:
        return self.project.folder / "taggers" / f"{self.pk}.zip"


class WordList(ProjectOwned):
    """An imported list. Its expressions lie in an Arrow file, in the order of their source."""

    class Kind(models.TextChoices):
        CANDIDATES = "candidates", gettext_lazy("Candidate list")
        GOLD = "gold", gettext_lazy("Gold list")
        STOP = "stop", gettext_lazy("Stop list")

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind)
    size = models.IntegerField(default=0)
    ready = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "word_lists"

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> Path:
        return self.project.folder / "lists" / f"{self.pk}.arrow"

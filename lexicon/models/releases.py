"""Releases, which point to revisions and so never change."""

from functools import cached_property
from pathlib import Path

import msgspec
from django.db import models

from lexicon.entries.shape import Header
from lexicon.models.entries import Listed
from workspace.models import Ability, ProjectOwned, User


class Release(ProjectOwned):
    visible_with = Ability.READ

    name = models.CharField(max_length=60)
    header_json = models.TextField()
    entry_count = models.PositiveIntegerField(default=0)
    left_out = models.PositiveIntegerField(default=0)
    # Where the dictionary is, while a manager keeps it published.
    slug = models.SlugField(max_length=120, unique=True)
    published = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "releases"
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def header(self) -> Header:
        return msgspec.json.decode(self.header_json, type=Header)

    @property
    def folder(self) -> Path:
        return self.project.folder / "releases" / str(self.pk)


class ReleasedEntry(Listed):
    release = models.ForeignKey(Release, models.CASCADE, related_name="entries", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "uid"], name="released_once")]
        indexes = [models.Index(fields=["release", "sort_key", "words"], name="released_search")]

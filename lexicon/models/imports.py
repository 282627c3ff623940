from pathlib import Path

from django.db import models

from lexicon.entries.shape import MAX_NAME, STATUSES
from workspace.models import Job, ProjectOwned, User


class Import(ProjectOwned):
    """An uploaded lexicon file, which is first previewed and then applied."""

    name = models.CharField(max_length=255)
    source = models.CharField(max_length=MAX_NAME)
    # For new entries, where the file gives them no status.
    status = models.CharField(max_length=16, choices=STATUSES)
    summary = models.JSONField(null=True)
    applied = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "imports"

    @property
    def path(self) -> Path:
        return self.project.folder / "imports" / str(self.pk)

from pathlib import Path

from django.db import models

from workspace.models import Job, ProjectOwned


class CountTable(ProjectOwned):
    """Imported n-gram counts, which a run can score its candidates by."""

    # It ends the names of a run's columns, as in `pmi_web`.
    name = models.CharField(max_length=40)
    ready = models.BooleanField(default=False)
    words = models.BigIntegerField(default=0)
    rows = models.BigIntegerField(default=0)
    lengths = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "count_tables"
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_count_table")]

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return self.project.folder / "count-tables" / str(self.pk)

    @property
    def counts_folder(self) -> Path:
        return self.folder / "counts"

    @property
    def upload_folder(self) -> Path:
        """The files, under their numbers, until they have been read."""
        return self.folder / "files"

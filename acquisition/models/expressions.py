from django.db import models

from workspace.models import ProjectOwned

# Postgres indexes a value of at most 2,704 bytes, and a character takes up to four.
MAX_KEY_LENGTH = 600


class Expression(ProjectOwned):
    """A word combination, whose identity outlives runs and corpora."""

    key = models.CharField(max_length=MAX_KEY_LENGTH)

    class Meta:
        default_related_name = "expressions"
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_expression")]

    def __str__(self) -> str:
        return self.key

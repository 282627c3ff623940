"""Projects, their members, and what each role may do."""

from enum import StrEnum
from pathlib import Path
from typing import ClassVar

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from workspace.models.accounts import User


class Role(models.TextChoices):
    MANAGER = "manager", gettext_lazy("Manager")
    LEXICOGRAPHER = "lexicographer", gettext_lazy("Lexicographer")
    ANNOTATOR = "annotator", gettext_lazy("Annotator")
    READER = "reader", gettext_lazy("Reader")


class Ability(StrEnum):
    ENTER = "enter"
    READ = "read"  # the lexicon
    JUDGE = "judge"
    CURATE = "curate"  # corpora, runs, decisions and entries
    MANAGE = "manage"


ROLES_WITH = {
    Ability.ENTER: list(Role),
    Ability.READ: [Role.MANAGER, Role.LEXICOGRAPHER, Role.READER],
    Ability.JUDGE: [Role.MANAGER, Role.LEXICOGRAPHER, Role.ANNOTATOR],
    Ability.CURATE: [Role.MANAGER, Role.LEXICOGRAPHER],
    Ability.MANAGE: [Role.MANAGER],
}


class Project(models.Model):
    visible_with = Ability.ENTER

    name = models.CharField(max_length=200)
    language = models.CharField(max_length=35)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        """Where the project's files live. It goes when the project does."""
        return Path(settings.DATA_DIR, "projects", str(self.pk))


class ProjectOwned(models.Model):
    """Something in a project. `visible_with` is what a member needs in order to see it."""

    visible_with: ClassVar[Ability] = Ability.CURATE

    project = models.ForeignKey(Project, models.CASCADE)

    class Meta:
        abstract = True


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role")]

    @property
    def can(self) -> dict[str, bool]:
        """`member.can[Ability.CURATE]` in code, `member.can.curate` in a template."""
        return {ability: self.role in roles for ability, roles in ROLES_WITH.items()}

    def require(self, ability: Ability) -> None:
        if self.role not in ROLES_WITH[ability]:
            raise PermissionDenied(
                _("This needs the role %(needed)s; yours in this project is %(role)s.")
                % {"needed": _(" or ").join(ROLES_WITH[ability]), "role": self.role}
            )

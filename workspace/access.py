"""The one way that a page or an endpoint loads something for a user."""

from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from workspace.models import Ability, Member, Project, ProjectOwned

Owned = TypeVar("Owned", bound=ProjectOwned)


def access_project(user: Any, project_id: int, ability: Ability = Ability.ENTER) -> Member:
    """The user's membership. To an outsider, a project looks as if it did not exist."""
    members = Member.objects.select_related("project")
    try:
        member = members.get(project_id=project_id, user_id=user.pk)
    except Member.DoesNotExist:
        raise _missing(Project) from None
    member.user = user
    member.require(ability)
    return member


def access(user: Any, source: type[Owned] | QuerySet[Owned], pk: int) -> tuple[Member, Owned]:
    """Load a project's object, if the user has the ability that its model asks for."""
    rows = source if isinstance(source, QuerySet) else source._default_manager.all()
    try:
        found = rows.get(pk=pk)
        member = access_project(user, found.project_id, found.visible_with)
    except (rows.model.DoesNotExist, Http404):
        raise _missing(rows.model) from None
    found.project = member.project
    return member, found


def _missing(model: Any) -> Http404:
    return Http404(
        _("There is no such %(thing)s, or you are not a member of the project.")
        % {"thing": model._meta.verbose_name}
    )

"""The one way that a page or an endpoint loads something for a user."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from workspace.models import Ability, Member, Project, ProjectOwned
from workspace.prepared import prepared

Owned = TypeVar("Owned", bound=ProjectOwned)


def access_project(user: Any, project_id: int, ability: Ability = Ability.ENTER) -> Member:
    """The user's membership. To an outsider, a project looks as if it did not exist."""
    members = _memberships(project_id, user.pk)
    if not members:
        raise missing(Project)
    member = members[0]
    member.user = user
    member.require(ability)
    return member


def access(user: Any, source: type[Owned] | QuerySet[Owned], pk: int) -> tuple[Member, Owned]:
    """Load a project's object, if the user has the ability that its model asks for."""
    model: Any = source.model if isinstance(source, QuerySet) else source
    try:
        [found] = source.filter(pk=pk) if isinstance(source, QuerySet) else _by_id(model)(pk)
        member = access_project(user, found.project_id, found.visible_with)
    except (ValueError, Http404):
        raise missing(model) from None
    found.project = member.project
    return member, found


@prepared
def _memberships(project_id: int, user_id: int) -> QuerySet[Member]:
    return Member.objects.select_related("project").filter(project__id=project_id, user=user_id)


@cache
def _by_id(model: Any) -> Callable[[int], list[Any]]:
    return prepared(lambda pk: model._default_manager.filter(pk=pk))


def missing(model: Any) -> Http404:
    return Http404(
        _("There is no such %(thing)s, or you are not a member of the project.")
        % {"thing": model._meta.verbose_name}
    )

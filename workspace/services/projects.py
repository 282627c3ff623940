"""Projects and their members."""

import re

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from workspace.deleting import project_discard
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Link, Member, Project, Role, User
from workspace.services.accounts import user_named
from workspace.signals import judge_withdrawn
from workspace.validation import save_valid

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


@transaction.atomic
def project_create(*, user: User, name: str, language: str) -> Member:
    """Create a project and return its first manager."""
    language = language.strip().replace("_", "-")
    if not LANGUAGE_TAG.fullmatch(language):
        raise InputError(_("Give the language as a code, such as en or pt-BR."), field="language")
    primary, dash, rest = language.partition("-")
    project = Project(name=name.strip(), language=primary.lower() + dash + rest)
    save_valid(project, "name", "language")
    return Member.objects.create(project=project, user=user, role=Role.MANAGER)


def project_rename(*, by: Member, name: str) -> None:
    by.require(Ability.MANAGE)
    by.project.name = name.strip()
    save_valid(by.project, "name")


def project_delete(*, by: Member) -> None:
    by.require(Ability.MANAGE)
    project_discard(by.project)


def checked_role(role: str) -> Role:
    if role not in Role.values:
        raise InputError(
            _("A role is one of: %(roles)s.") % {"roles": ", ".join(Role.values)}, field="role"
        )
    return Role(role)


def member_named(*, by: Member, username: str) -> Member:
    by.require(Ability.MANAGE)
    return get_object_or_404(by.project.members, user__username__iexact=username)


def member_add(*, by: Member, username: str, role: str) -> Member:
    by.require(Ability.MANAGE)
    member, created = Member.objects.get_or_create(
        project=by.project, user=user_named(username), defaults={"role": checked_role(role)}
    )
    if not created and member.role != role:
        raise ConflictError(
            _("%(name)s is already a member, as %(role)s.")
            % {"name": member.user.username, "role": member.role}
        )
    return member


@transaction.atomic
def member_set_role(*, by: Member, member: Member, role: str) -> None:
    by.require(Ability.MANAGE)
    if checked_role(role) != Role.MANAGER:
        _stand_down(member)
    member.role = role
    member.save(update_fields=["role"])
    if not member.can[Ability.JUDGE]:
        judge_withdrawn.send(Member, project=member.project, user=member.user)


@transaction.atomic
def member_remove(*, by: Member, member: Member) -> None:
    """End a membership. Judgements and edits hang on the user, so they stay."""
    by.require(Ability.MANAGE)
    _stand_down(member)
    member.delete()
    judge_withdrawn.send(Member, project=member.project, user=member.user)


def _stand_down(member: Member) -> None:
    managers = member.project.members.select_for_update().filter(role=Role.MANAGER)
    if [manager.pk for manager in managers.order_by("pk")] == [member.pk]:
        raise ConflictError(_("A project needs a manager. Make someone else a manager first."))
    # Otherwise a manager could come back through an invitation of their own.
    Link.objects.filter(project=member.project, created_by=member.user).delete()

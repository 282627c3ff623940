"""One-time links: the first account, invitations and password resets. None needs a mail server."""

import os
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from workspace.addresses import is_loopback
from workspace.models import Ability, Link, Member, Project, Role, User
from workspace.models.accounts import digest
from workspace.services.accounts import password_set, user_create
from workspace.services.projects import checked_role
from workspace.validation import save_valid

LIFETIME = {
    Link.Kind.SETUP: timedelta(days=7),
    Link.Kind.INVITATION: timedelta(days=14),
    Link.Kind.RESET: timedelta(days=2),
}


def shareable(request: HttpRequest, path: str) -> dict[str, Any]:
    """A link's full address, and whether that works only on the server's own computer."""
    base = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    if _is_local(base):
        base = os.environ.get("PHRASEWRIGHT_NETWORK_URL", base)
    return {"url": base + path, "local_only": _is_local(base)}


def setup_link_create() -> str | None:
    """The path that creates the first administrator, unless there is one."""
    Link.objects.filter(kind=Link.Kind.SETUP).delete()
    return None if _has_admin() else _create(Link.Kind.SETUP)[1]


def invitation_create(*, by: Member, role: str, note: str = "") -> tuple[Link, str]:
    by.require(Ability.MANAGE)
    return _create(
        Link.Kind.INVITATION,
        project=by.project,
        role=checked_role(role),
        note=note.strip(),
        created_by=by.user,
    )


def invitations_open(*, by: Member) -> QuerySet[Link]:
    by.require(Ability.MANAGE)
    return _unexpired().filter(kind=Link.Kind.INVITATION, project=by.project)


def invitation_revoke(*, by: Member, invitation_id: int) -> None:
    get_object_or_404(invitations_open(by=by), pk=invitation_id).delete()


def reset_link_create(*, user: User, by: Member | None) -> str:
    """The path at which `user` sets a new password. `by` is None for the command line."""
    if by:
        by.require(Ability.MANAGE)
        _check_may_reset(by.user, user)
    Link.objects.filter(kind=Link.Kind.RESET, user=user).delete()
    return _create(Link.Kind.RESET, user=user, created_by=by.user if by else None)[1]


def link_find(secret: str) -> Link:
    link = _unexpired().filter(digest=digest(secret)).first()
    if link is None or (link.kind == Link.Kind.SETUP and _has_admin()):
        raise _spent()
    return link


@transaction.atomic
def link_create_account(*, link: Link, username: str, password: str, email: str = "") -> User:
    user = user_create(
        username=username,
        password=password,
        email=email,
        admin=link.kind == Link.Kind.SETUP,
        invited_to=link.project,
    )
    link_accept(link=link, user=user)
    return user


@transaction.atomic
def link_accept(*, link: Link, user: User) -> None:
    _spend(link)
    if link.project:
        Member.objects.get_or_create(project=link.project, user=user, defaults={"role": link.role})


@transaction.atomic
def link_set_password(*, link: Link, password: str) -> User:
    assert link.user
    if link.created_by:
        _check_may_reset(link.created_by, link.user)  # they may have joined a project since
    _spend(link)
    password_set(user=link.user, password=password)
    return link.user


def _check_may_reset(manager: User, user: User) -> None:
    """A reset hands over the account, so it must give the manager nothing they lack.

    Anyone can make a project and add any user to it; hence the need to have invited them.
    """
    if manager.is_superuser:
        return
    managed = Project.objects.filter(members__user=manager, members__role=Role.MANAGER)
    if (
        user.is_superuser
        or not managed.filter(pk=user.invited_to_id or 0).exists()
        or user.memberships.exclude(project__in=managed).exists()
    ):
        raise PermissionDenied(
            _(
                "You can reset only an account that was invited by, and belongs only to, "
                "projects that you manage. Ask the server's administrator."
            )
        )


def _create(kind: Link.Kind, **fields: Any) -> tuple[Link, str]:
    secret = secrets.token_hex(20)
    expiry = timezone.now() + LIFETIME[kind]
    link = Link(kind=kind, digest=digest(secret), expires_at=expiry, **fields)
    save_valid(link, "note")
    return link, f"/welcome/{secret}/"


def _spend(link: Link) -> None:
    if not Link.objects.filter(pk=link.pk).delete()[0]:
        raise _spent()


def _spent() -> Http404:
    return Http404(_("This link has been used or has expired. Ask for a new one."))


def _unexpired() -> QuerySet[Link]:
    return Link.objects.filter(expires_at__gt=timezone.now())


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def _is_local(url: str) -> bool:
    host = split_domain_port(url.partition("://")[2])[0]
    return is_loopback(host) or host == "0.0.0.0"

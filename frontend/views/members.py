"""A project's team."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from frontend.forms.base import posted, refusals_on
from frontend.forms.projects import InvitationForm, MemberForm
from frontend.pages import project_page
from workspace.access import access_project
from workspace.models import Member, Role
from workspace.services import links, projects


@never_cache
def team(request: HttpRequest, project_id: int) -> HttpResponse:
    """The team's page. Its forms post back here, since a new link can be shown only once."""
    by = access_project(request.user, project_id)
    action = request.POST.get("action")
    member_form = MemberForm(**posted(request) if action == "add" else {})
    invitation_form = InvitationForm(
        prefix="invite", **posted(request) if action == "invite" else {}
    )
    link: dict[str, Any] | None = None
    if member_form.is_valid():
        with refusals_on(member_form):
            projects.member_add(by=by, **member_form.cleaned_data)
            return redirect("team", project_id)
    if invitation_form.is_valid():
        with refusals_on(invitation_form):
            invitation, path = links.invitation_create(by=by, **invitation_form.cleaned_data)
            link = links.shareable(request, path) | {"invitation": invitation}
    if action == "reset":
        user = _named(request, by).user
        link = links.shareable(request, links.reset_link_create(user=user, by=by)) | {"for": user}
    return project_page(
        request,
        by,
        "projects/team.html",
        invitations=links.invitations_open(by=by).order_by("pk"),
        members=by.project.members.select_related("user").order_by("user__username"),
        roles=Role.choices,
        member_form=member_form,
        invitation_form=invitation_form,
        link=link,
    )


@require_POST
def member_role(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id)
    member = _named(request, by)
    projects.member_set_role(by=by, member=member, role=request.POST.get("role", ""))
    messages.success(request, _("%(name)s's role is saved.") % {"name": member.user.username})
    return redirect("project" if member == by else "team", project_id)


@require_POST
def member_remove(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id)
    member = _named(request, by)
    projects.member_remove(by=by, member=member)
    messages.success(
        request, _("%(name)s has left. Their judgements stay.") % {"name": member.user.username}
    )
    return redirect("projects") if member.user == by.user else redirect("team", project_id)


@require_POST
def invitation_revoke(request: HttpRequest, project_id: int, invitation_id: int) -> HttpResponse:
    by = access_project(request.user, project_id)
    links.invitation_revoke(by=by, invitation_id=invitation_id)
    return redirect("team", project_id)


def _named(request: HttpRequest, by: Member) -> Member:
    return projects.member_named(by=by, username=request.POST.get("username", ""))

"""The list of projects, and a project's settings."""

from functools import partial

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from frontend.forms.base import posted, refusals_on
from frontend.forms.projects import ProjectForm, ProjectNameForm
from frontend.pages import deletion_page, project_page, signed_in
from workspace.access import access_project
from workspace.models import Ability
from workspace.services import projects


def project_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ProjectForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            manager = projects.project_create(user=user, **form.arguments())
            return redirect("project", manager.project_id)
    members = user.memberships.select_related("project").order_by("project__name")
    rows = [(member, get_language(member.project.language)) for member in members]
    return render(request, "projects/list.html", {"rows": rows, "form": form})


def project_settings(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.MANAGE)
    form = ProjectNameForm(initial={"name": by.project.name}, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            projects.project_rename(by=by, **form.cleaned_data)
            messages.success(request, _("The name is saved."))
            return redirect("project_settings", project_id)
    return project_page(request, by, "projects/settings.html", form=form)


def project_delete(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.MANAGE)
    project = by.project
    counts = {
        _("Corpora, with the uploaded files"): project.corpora.count(),
        _("Runs"): project.runs.count(),
        _("Campaigns, with every judgement and decision"): project.campaigns.count(),
        _("Entries, with their history"): project.entries.filter(deleted=False).count(),
        _("Releases, published ones too"): project.releases.count(),
    }
    return deletion_page(
        request,
        by,
        project.name,
        delete=partial(projects.project_delete, by=by),
        goes=[
            *(f"{what}: {intcomma(count)}" for what, count in counts.items() if count),
            _("Its settings, and any lists, taggers and trained models"),
        ],
        stays=_("The members keep their accounts. To keep a copy, export the project first."),
        back=resolve_url("project_settings", project_id),
        then=resolve_url("projects"),
    )

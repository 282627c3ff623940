"""Exporting a whole project, and importing one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from frontend.forms.base import posted, refusals_on
from frontend.forms.transfer import ProjectFileForm
from frontend.pages import project_page, signed_in
from frontend.transfer.exporting import export_latest, export_start
from frontend.transfer.importing import import_start
from frontend.transfer.tables import IMPORT_JOB
from workspace.access import access_project
from workspace.errors import ConflictError
from workspace.models import Ability, Job


def project_export(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.MANAGE)
    if request.method == "POST":
        try:
            export_start(by=by)
        except ConflictError as refusal:
            messages.error(request, str(refusal))
        return redirect("project_export", project_id)
    return project_page(request, by, "projects/export.html", job=export_latest(by))


def project_import(request: HttpRequest) -> HttpResponse:
    form = ProjectFileForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            job = import_start(user=signed_in(request), **form.cleaned_data)
            return redirect("project_importing", job.pk)
    return render(request, "projects/import.html", {"form": form})


def project_importing(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, kind=IMPORT_JOB, created_by=signed_in(request))
    if job.state != Job.State.DONE:
        return render(request, "projects/import.html", {"job": job})
    messages.success(request, _("The project is imported. Add its members here."))
    if names := (job.result or {}).get("without_account"):
        messages.warning(request, _("These people have no account here: %s.") % ", ".join(names))
    return redirect("team", job.project_id)

"""Asking for the sample project, and waiting for it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from frontend.pages import project_page, signed_in
from frontend.sample.building import sample_building, sample_project_create
from workspace.access import access_project
from workspace.jobs.services import jobs_visible
from workspace.models import Ability, Job


@require_POST
def sample_project(request: HttpRequest) -> HttpResponse:
    return redirect("sample_progress", sample_project_create(user=signed_in(request)).project_id)


def sample_progress(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, Ability.CURATE)
    job = get_object_or_404(jobs_visible(member), kind=sample_building.name)
    if job.state == Job.State.DONE:
        return redirect("project", project_id)
    # Reading is nearly all of the wait, and has a progress of its own.
    reading = member.project.corpora.filter(ready=False).select_related("job").first()
    shown = reading.job if reading and not job.finished else job
    return project_page(request, member, "corpora/sample.html", job=shown)

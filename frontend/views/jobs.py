"""The progress bar of a job."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from workspace.jobs import job_access, job_cancel


def progress(request: HttpRequest, job_id: int) -> HttpResponse:
    """The bar as it now stands. When the job ends, the page that shows it loads again."""
    _, job = job_access(request.user, job_id)
    if job.finished:
        return HttpResponseClientRefresh()
    return render(request, "parts/job_state.html", {"job": job})


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    job_cancel(job=job_access(request.user, job_id)[1])
    return HttpResponseClientRefresh()

"""Importing n-gram counts."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from acquisition.models.count_tables import CountTable
from acquisition.services import count_tables
from frontend.forms.base import posted, refusals_on
from frontend.forms.methods import CountTableForm
from frontend.pages import project_page
from frontend.views.corpora import watch, watched_job
from workspace.access import access, access_project
from workspace.models import Ability


def count_table_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = CountTableForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            files = request.FILES.getlist("file")
            table = count_tables.count_table_create(by=by, files=files, **form.cleaned_data)
            return watch("count_tables", by, table.job)
    job = watched_job(request, by)
    return project_page(
        request,
        by,
        "methods/count_tables.html",
        form=form,
        ended_job=job if job and job.finished else None,
        tables=by.project.count_tables.select_related("job").order_by("-pk"),
    )


@require_POST
def count_table_delete(request: HttpRequest, count_table_id: int) -> HttpResponse:
    by, table = access(request.user, CountTable, count_table_id)
    count_tables.count_table_delete(by=by, table=table)
    return redirect("count_tables", by.project_id)

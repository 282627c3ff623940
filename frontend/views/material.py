"""What the lists of corpora, word lists, taggers and count tables have in common."""

from typing import Any

from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url

from frontend.pages import project_page
from workspace.jobs import jobs_visible
from workspace.models import Job, Member


def watch(page: str, member: Member, job: Job | None) -> HttpResponse:
    """Go to a list, which shows the job and then how it ended."""
    return redirect(f"{resolve_url(page, member.project_id)}?job={job and job.pk}")


def material_list(
    request: HttpRequest,
    by: Member,
    template: str,
    rows: QuerySet[Any],
    form: BaseForm,
    *,
    opens: str = "",
    **context: Any,
) -> HttpResponse:
    """Rows that are ready, and jobs on the rest. What the watched job made `opens` its own page."""
    ended = _ended_job(request, by)
    if ended and opens and (made := rows.filter(job=ended, ready=True).first()):
        return redirect(opens, made.pk)
    listed = list(rows.select_related("job").order_by("-pk"))
    return project_page(
        request,
        by,
        template,
        status=400 if form.errors else 200,
        form=form,
        ended_job=ended,
        jobs=[row.job for row in listed if not row.ready and row.job and row.job != ended],
        rows=[row for row in listed if row.ready],
        **context,
    )


def _ended_job(request: HttpRequest, member: Member) -> Job | None:
    number = request.GET.get("job", "")
    if request.method != "GET" or not number.isdecimal() or len(number) > 18:
        return None
    return jobs_visible(member).exclude(state__in=Job.UNFINISHED).filter(pk=number).first()

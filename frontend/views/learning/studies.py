"""One study: what it found, and what can be asked of it."""

from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from annotation.learning.models import Study
from annotation.learning.services import studies, suggestions
from frontend.forms.base import refusals_on
from frontend.forms.learning import ProbeForm
from frontend.pages import deletion_page, project_page
from workspace.access import access
from workspace.tables import CONTENT_TYPES, write_table

UNITS_A_PAGE = 50
PAIRS_A_PAGE = 25
HOMES = {"translations": "parallel", "pauses": "typing"}


def study_page(request: HttpRequest, study_id: int) -> HttpResponse:
    by, study = access(request.user, Study, study_id)
    if study.method == "meaning":
        return redirect(_home(study))
    context: dict[str, Any] = {"study": study, "report": study.report, "home": _home(study)}
    if study.ready and study.method == "translations":
        context |= _parallel(request, study)
    if study.ready and study.method == "probing":
        context["form"] = form = ProbeForm(request.GET or None)
        if not study.findings["needs_statement"]:
            del form.fields["paraphrase"]
        if form.is_valid():
            with refusals_on(form):
                context["answer"] = suggestions.probe_ask(study=study, **form.cleaned_data)
    return project_page(request, by, f"learning/studies/{study.method}.html", **context)


def _parallel(request: HttpRequest, study: Study) -> dict[str, Any]:
    asked, number = request.GET.get("expression", "").strip()[:600], request.GET.get("page")
    context = {"asked": asked, "other": get_language(study.findings["language"])}
    if not asked:
        units = suggestions.parallel_candidates(study)
        page = Paginator(range(units.height), UNITS_A_PAGE).get_page(number)
        return context | {"page": page, "units": units[list(page)].to_dicts()}
    wanted = int(number) if number and number.isdecimal() and len(number) < 9 else 1
    offset = max(wanted - 1, 0) * PAIRS_A_PAGE
    found = suggestions.parallel_search(
        study=study, expression=asked, offset=offset, limit=PAIRS_A_PAGE
    )
    page = Paginator(range(found["occurrences"]), PAIRS_A_PAGE).get_page(number)
    return context | {"page": page, "found": found}


def candidates_download(request: HttpRequest, study_id: int) -> HttpResponse:
    units = suggestions.parallel_candidates(access(request.user, Study, study_id)[1])
    data = b"".join(write_table(units.columns, units.iter_rows(), "xlsx"))
    disposition = {"Content-Disposition": 'attachment; filename="candidates.xlsx"'}
    return HttpResponse(data, CONTENT_TYPES["xlsx"], headers=disposition)


def study_delete(request: HttpRequest, study_id: int) -> HttpResponse:
    by, study = access(request.user, Study, study_id)
    return deletion_page(
        request,
        by,
        study.name,
        delete=partial(studies.study_delete, by=by, study=study),
        goes=[_("Its figures, its suggestions and any columns that it added")],
        stays=_("Suggestions that were accepted stay in their entries."),
        back=resolve_url("study", study_id),
        then=_home(study),
    )


def _home(study: Study) -> str:
    owner = study.run_id if study.method == "meaning" else study.project_id
    return resolve_url(HOMES.get(study.method, study.method), owner)

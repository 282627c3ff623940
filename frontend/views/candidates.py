"""A run's ranked table, and the evidence for one of its rows."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from acquisition.candidate_files.writing import CANDIDATE_FORMATS
from acquisition.candidates.parameters import table_query
from acquisition.candidates.table import Selection
from acquisition.measures import MEASURES
from acquisition.models import Run
from acquisition.services import candidates
from acquisition.services.evidence import candidates_evidence
from acquisition.services.plans import run_has_text
from frontend.pages import project_page
from frontend.views.run_settings import run_settings
from workspace.access import access
from workspace.models import Member

PAGE_SIZE = 50
HIDDEN_BY_DEFAULT = ("in_lexicon", "nested")


def table_selection(request: HttpRequest, by: Member, run: Run) -> Selection:
    """The rows that the table shows at this address, on all its pages."""
    query = table_query(request.GET.dict())
    return candidates.candidates_select(by=by, run=run, query=query, hide=_hiding(request))


def run_table(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    if not run.ready:
        return project_page(request, by, "runs/unfinished.html", run=run)
    selection = table_selection(request, by, run)
    page = Paginator(selection, PAGE_SIZE).get_page(request.GET.get("page"))
    names = ["freq", *sorted(candidates.run_measures(run), key=_place)]
    columns = [_column(name, request, run) for name in names]
    rows = [row | {"figures": [row[name] for name in names]} for row in page.object_list.to_dicts()]  # type: ignore[attr-defined]
    template = "runs/rows.html" if request.headers.get("HX-Target") == "rows" else "runs/table.html"
    return project_page(
        request,
        by,
        template,
        run=run,
        page=page,
        rows=rows,
        columns=columns,
        hidden=selection.hidden,
        hiding=_hiding(request),
        formats=CANDIDATE_FORMATS,
        settings=run_settings(run),
    )


def run_download(request: HttpRequest, run_id: int) -> HttpResponseBase:
    by, run = access(request.user, Run, run_id)
    selection = table_selection(request, by, run)
    return candidates.candidates_download(run, selection, request.GET.get("format", "xlsx"))


def candidate_panel(request: HttpRequest, run_id: int, candidate_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    candidate = candidates.candidate_get(run, candidate_id)
    evidence = candidates_evidence(run=run, ids=[candidate_id])[0] if run_has_text(run) else None
    return project_page(
        request, by, "runs/panel.html", run=run, candidate=candidate, evidence=evidence
    )


def _hiding(request: HttpRequest) -> list[str]:
    # The form always sends one empty `hide`, so that no box ticked differs from no choice made.
    return request.GET.getlist("hide", list(HIDDEN_BY_DEFAULT))


def _place(name: str) -> int:
    """An added score comes first, where a wide table does not hide it, and its parts come last."""
    if name not in candidates.ADDED_COLUMNS:
        return 1
    return 2 if name[-1].isdigit() else 0


def _column(name: str, request: HttpRequest, run: Run) -> dict[str, Any]:
    measure, ranking = MEASURES.get(name), run.specification["sort"]
    best_first = name if measure and measure.ascending else f"-{name}"
    ordering = request.GET.get("ordering") or (best_first if name == ranking else "")
    sorted_here = ordering.removeprefix("-") == name
    descending = ordering.startswith("-")
    title, explanation = candidates.ADDED_COLUMNS.get(name, (name, ""))
    if measure:
        title, explanation = measure.title, measure.explanation
    title, explanation = _(title), explanation and _(explanation)
    if name == "freq":
        title, explanation = _("Frequency"), _("How often the run found the expression.")
    return {
        "name": name,
        "title": title,
        "explanation": explanation,
        "direction": sorted_here and ("descending" if descending else "ascending"),
        "ordering": (name if descending else f"-{name}") if sorted_here else best_first,
        "least": request.GET.get(f"min_{name}", ""),
    }

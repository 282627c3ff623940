"""The word sketch and the variation matrix."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from acquisition.collocations.matrix import DEFAULT_ACCEPTED, NounRow
from acquisition.models import Run
from acquisition.services import collocations
from frontend.forms.base import refusals_on
from frontend.forms.methods import MatrixForm, SketchForm
from frontend.pages import project_page
from workspace.access import access, access_project
from workspace.models import Ability

NOUNS_A_PAGE = 50


def sketch(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form, found = SketchForm(by.project, request.GET), None
    if form.is_valid() and form.cleaned_data["lemma"]:
        with refusals_on(form):
            found = collocations.project_sketch(by=by, **form.arguments())
    return project_page(request, by, "methods/sketch.html", form=form, sketch=found)


def run_matrix(request: HttpRequest, run_id: int) -> HttpResponseBase:
    by, run = access(request.user, Run, run_id)
    form = MatrixForm(collocations.count_columns(run), request.GET)
    context: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            arguments = form.arguments()
            if format := request.GET.get("download"):
                return collocations.matrix_download(run, format, **arguments)
            matrix = collocations.run_matrix(run, **arguments)
            page = Paginator(matrix.nouns, NOUNS_A_PAGE).get_page(request.GET.get("page"))
            accepted = arguments.get("accepted", DEFAULT_ACCEPTED)
            rows = [(row, _cells(row, accepted)) for row in page]
            context = {"matrix": matrix, "page": page, "rows": rows}
    return project_page(request, by, "methods/matrix.html", run=run, form=form, **context)


def _cells(row: NounRow, accepted: int) -> list[tuple[int, str]]:
    """Each count, with the class that draws it."""
    most = max(row["counts"])
    return [
        (count, "rare" if count < accepted else "preferred" if count == most else "accepted")
        for count in row["counts"]
    ]

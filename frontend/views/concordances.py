"""Concordance pages, and the pattern editor's preview."""

import re
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from acquisition.evidence.concordance import View
from acquisition.models import Corpus, Run
from acquisition.services import concordances
from acquisition.services.candidates import candidate_get
from frontend.forms.concordances import PAGE_SIZE, SearchForm, ViewForm
from frontend.pages import project_page
from workspace.access import access, access_project
from workspace.errors import UserError
from workspace.models import Ability, Member

PREVIEW = View(limit=8)
_PLAIN_WORDS = re.compile(r'[^\[\]"<>=\\]+')


def of_pattern(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form, found = SearchForm(by.project, request.GET), {}
    if form.is_valid() and form.cleaned_data["patterns"]:
        search = form.search()
        search["pattern"] = _as_pattern(search["pattern"], by, search["corpora"])
        found = _search(by, search, form.view()) | {"pattern": search["pattern"]}
    return project_page(request, by, "runs/concordance.html", form=form, **found)


@require_POST
def preview(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = SearchForm(by.project, request.POST)
    if not (form.is_valid() and form.cleaned_data["patterns"]):
        return HttpResponse()
    return project_page(request, by, "runs/preview.html", **_search(by, form.search(), PREVIEW))


def of_candidate(request: HttpRequest, run_id: int, candidate_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    form = ViewForm(request.GET)
    view = form.view() if form.is_valid() else View()
    found = concordances.candidate_concordance(run=run, candidate_id=candidate_id, view=view)
    context: dict[str, Any] = {
        "form": form,
        "run": run,
        "candidate": candidate_get(run, candidate_id),
    }
    return project_page(request, by, "runs/concordance.html", **context | _paged(found, view))


def wider(request: HttpRequest, corpus_id: int, sentence: int) -> HttpResponse:
    by, corpus = access(request.user, Corpus, corpus_id)
    around = concordances.sentence_context(corpus=corpus, sentence=sentence)
    return project_page(request, by, "runs/wider.html", corpus=corpus, around=around)


def _as_pattern(text: str, by: Member, corpora: list[int]) -> str:
    """Plain words are a search for those words, in any form where there are lemmas."""
    if not _PLAIN_WORDS.fullmatch(text):
        return text
    layers = by.project.corpora.filter(pk__in=corpora).values_list("layers", flat=True)
    tests = ["word", "lemma"] if all("lemma" in each for each in layers) else ["word"]
    either = (" | ".join(f'{test}="{word}"%cl' for test in tests) for word in text.split())
    return " ".join(f"[{each}]" for each in either)


def _search(by: Member, search: dict[str, Any], view: View) -> dict[str, Any]:
    try:
        return _paged(concordances.pattern_concordance(by=by, view=view, **search), view)
    except UserError as error:
        return {"error": error}


def _paged(found: dict[str, Any], view: View) -> dict[str, Any]:
    for line in found["lines"]:
        start = len(line["left"])
        spans = [[first - start, last - start] for first, last in line["spans"]]
        line["marked"] = {"text": line["match"], "spans": spans}
    pages = Paginator(range(found["total"]), PAGE_SIZE)
    return {"found": found, "page": pages.get_page(view.offset // PAGE_SIZE + 1)}

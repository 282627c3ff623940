"""Text with the lexicon's expressions highlighted."""

from itertools import pairwise
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.spans.handover import FORMS
from frontend.forms.base import posted, refusals_on
from frontend.forms.identify import IdentifyForm
from frontend.pages import project_page
from lexicon.identification.matches import REASONS
from lexicon.services.finding import entries_approved
from lexicon.services.identification import identification_start, text_identify
from lexicon.services.identified import identification_access, identifications_of
from workspace.access import access_project
from workspace.models import Ability, Job

SENTENCES_A_PAGE = 25
SHOWN_RIVALS = 4
_WORDING = REASONS | {"frame": gettext_noop("Words around it fill its frame")}


def identify(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.READ)
    form = IdentifyForm(by, **posted(request))
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with refusals_on(form):
            name = "corpus" if "whole" in request.POST else "text"
            source: dict[str, Any] = {name: form.cleaned_data.get(name)}
            if name == "corpus" or form.learning():
                job = identification_start(by=by, **source, **form.learning())
                return redirect("identification", job.pk)
            sentences = text_identify(by=by, text=form.cleaned_data["text"])
            found = sum(len(sentence["expressions"]) for sentence in sentences)
            context |= {"sentences": _laid_out(sentences), "found": found}
    if by.can[Ability.CURATE]:
        context["earlier"] = identifications_of(by)
    has_entries = entries_approved(by).exists()
    return project_page(request, by, "identify/page.html", has_entries=has_entries, **context)


def identification(request: HttpRequest, job_id: int) -> HttpResponse:
    by, found = identification_access(request.user, job_id)
    context: dict[str, Any] = {"job": found.job, "page": None}
    if found.job.state == Job.State.DONE:
        headword, (expressions, kinds) = request.GET.get("headword", ""), found.commonest()
        numbers: Any = found.sentences(headword)
        page = Paginator(numbers, SENTENCES_A_PAGE).get_page(request.GET.get("page"))
        context |= {
            "page": page,
            "headword": headword,
            "sentences": _laid_out(found.described(np.array(page.object_list))),
            "expressions": expressions,
            "kinds": kinds,
            "forms": FORMS,
        }
    return project_page(request, by, "identify/corpus.html", **context)


def _laid_out(sentences: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for sentence in sentences:
        sentence["pieces"] = _pieces(sentence["text"], sentence["expressions"])
        for found in sentence["expressions"]:
            columns = [found | found["why"], *found["why"]["rivals"][:SHOWN_RIVALS]]
            found["columns"] = columns
            found["rows"] = [
                (
                    _(wording),
                    [
                        f"{c['supports'][name]:+.2f}" if name in c["supports"] else ""
                        for c in columns
                    ],
                )
                for name, wording in _WORDING.items()
                if any(name in column["supports"] for column in columns)
            ]
    return sentences


def _pieces(text: str, expressions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The text, cut wherever an expression's stretch begins or ends."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for number, found in enumerate(expressions):
        for start, end in found["spans"]:
            starting.setdefault(start, []).append((number, end))
    cuts = sorted({0, len(text), *starting, *(end for v in starting.values() for _, end in v)})
    pieces, inside = [], list[tuple[int, int]]()
    for start, stop in pairwise(cuts):
        inside = [each for each in inside if each[1] > start] + starting.get(start, [])
        named = expressions[inside[0][0]] if inside else {}
        piece = {"text": text[start:stop], "numbers": [number for number, _ in inside]}
        pieces.append(piece | {"entry": named.get("entry"), "headword": named.get("headword")})
    return pieces

"""The suggestions on the evidence panel and in the entry editor. With none, nothing is drawn."""

import json
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django_htmx.http import HttpResponseClientRefresh

from annotation.learning.interface import KINDS
from annotation.learning.services.suggestions import suggestions_for
from frontend.pages import project_page
from lexicon.models import Entry
from lexicon.services.entries import entry_amend
from lexicon.services.finding import entries_visible
from lexicon.services.settings import field_ensure
from workspace.access import access, access_project
from workspace.models import Ability, Member

RELATION_FIELD = "Compound relation"


def for_expression(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    key, run = request.GET.get("expression", "")[:600], request.GET.get("run", "")
    found = suggestions_for(by=by, expression=key, run=int(run[:18]) if run.isdecimal() else None)
    return _panel(request, by, found)


def for_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    by, _ = access(request.user, Entry, entry_id)
    entry = get_object_or_404(entries_visible(by), pk=entry_id)
    if not by.can[Ability.CURATE]:
        return HttpResponse()
    if relation := request.POST.get("relation"):
        field_ensure(by=by, name=RELATION_FIELD)
        entry_amend(
            by=by, entry=entry, amend=lambda each: each.fields.update({RELATION_FIELD: relation})
        )
        return HttpResponseClientRefresh()
    document = entry.document
    accepted = {document.fields.get(RELATION_FIELD)}
    for sense in document.senses:
        accepted |= {*sense.paraphrases, *(each.text for each in sense.translations)}
    found = suggestions_for(by=by, expression=entry.key)
    for each in found:
        each["accepted"] = each["text"] in accepted
        term = {"language": each["language"], "source": each["source"]} if each["language"] else {}
        each["values"] = json.dumps({"text": each["text"], **term})
    return _panel(request, by, found, entry=entry)


def _panel(
    request: HttpRequest, by: Member, found: list[dict[str, Any]], **context: Any
) -> HttpResponse:
    if not found:
        return HttpResponse()
    groups = [
        (KINDS[kind], list(alike)) for kind, alike in groupby(found, lambda each: each["kind"])
    ]
    return project_page(request, by, "learning/suggestions.html", groups=groups, **context)

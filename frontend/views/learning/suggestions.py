"""The suggestions on the evidence panel and in the entry editor. With none, nothing is drawn."""

import json
from itertools import groupby
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.learning.interface import KINDS
from annotation.learning.services.suggestions import suggestions_for
from frontend.pages import project_page
from lexicon.entries import shape
from lexicon.models import Entry
from lexicon.services.entries import entry_amend
from lexicon.services.finding import entries_visible
from lexicon.services.settings import field_ensure
from workspace.access import access, access_project
from workspace.errors import InputError
from workspace.models import Ability, Member

RELATION_FIELD = "Compound relation"


def for_expression(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    key, run = request.GET.get("expression", "")[:600], request.GET.get("run", "")
    found = suggestions_for(by=by, expression=key, run=int(run[:18]) if run.isdecimal() else None)
    return _panel(request, by, found)


def for_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    by = access(request.user, Entry, entry_id)[0]
    entry = get_object_or_404(entries_visible(by), pk=entry_id)
    if not by.can[Ability.CURATE]:
        return HttpResponse()
    if request.method == "POST":
        _accept(by, entry, request.POST.get("kind", ""), request.POST.get("text", ""))
        return HttpResponseClientRefresh()
    document = entry.document
    accepted = {document.fields.get(RELATION_FIELD), *document.note.splitlines()}
    for sense in document.senses:
        accepted |= {*sense.paraphrases, *(each.text for each in sense.translations)}
    found = suggestions_for(by=by, expression=entry.key)
    for each in found:
        text = _as_note(each) if each["kind"] == "reading" else each["text"]
        term = {"language": each["language"], "source": each["source"]} if each["language"] else {}
        each["accepted"] = text in accepted
        each["values"] = json.dumps({"text": text, **term})
    return _panel(request, by, found, entry=entry)


def _as_note(reading: dict[str, Any]) -> str:
    """A probe's answer holds for one sentence, which is therefore kept with it."""
    line = f"{reading['note']} {reading['text']} (“{reading['examples'][0]['text']}”)"
    return " ".join(line.split())


def _accept(by: Member, entry: Entry, kind: str, text: str) -> None:
    """Translations and paraphrases go into the editor's form instead, and are saved with it."""

    def amend(document: shape.Entry) -> None:
        if kind == "relation":
            document.fields[RELATION_FIELD] = text
        elif text not in document.note.splitlines():
            document.note = f"{document.note}\n{text}".strip()

    if kind not in ("relation", "reading") or not text.strip():
        raise InputError(_("This is not a suggestion that can be accepted."))
    with transaction.atomic():
        if kind == "relation":
            field_ensure(by=by, name=RELATION_FIELD)
        entry_amend(by=by, entry=entry, amend=amend)


def _panel(
    request: HttpRequest, by: Member, found: list[dict[str, Any]], **context: Any
) -> HttpResponse:
    if not found:
        return HttpResponse()
    groups = [
        (_(KINDS[kind]), list(alike)) for kind, alike in groupby(found, lambda each: each["kind"])
    ]
    return project_page(request, by, "learning/suggestions.html", groups=groups, **context)

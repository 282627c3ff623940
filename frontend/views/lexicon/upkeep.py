"""The checks, the matches among candidates, and the lexicon's settings."""

from itertools import groupby
from operator import attrgetter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from acquisition.models import Run
from frontend.forms.base import posted, refusals_on
from frontend.forms.lexicon import LexiconSettingsForm
from frontend.pages import project_page
from lexicon.formats.writing import LICENCE_URLS
from lexicon.services import checks, finding, matches, settings
from lexicon.services.storage import lexicon_of
from workspace.access import access, access_project
from workspace.models import Ability

PAGE_SIZE = 25


def check_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    if request.method == "POST":
        rows = finding.entries_get(by=by, ids=request.POST.getlist("id"))
        checks.entries_tell_apart(by=by, entries=rows)
        return HttpResponse()
    runs = by.project.runs.filter(ready=True).order_by("-pk")[:10]
    found = checks.lexicon_check(by=by)
    limit = checks.MAX_LISTED
    return project_page(request, by, "lexicon/checks.html", checks=found, runs=runs, limit=limit)


def match_list(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run.objects.filter(ready=True), run_id)
    if request.method == "POST":
        matches.match_settle(
            by=by,
            entry=finding.entry_get(by=by, entry_id=request.POST.get("entry", "")),
            expression=request.POST.get("expression", ""),
            same="same" in request.POST,
        )
        return project_page(request, by, "lexicon/verdict.html", same="same" in request.POST)
    found = matches.run_matches(by=by, run=run)
    # Settled matches leave the list, so a page is named by its first expression, not by a number.
    asked = request.GET.get("start")
    start = next((n for n, match in enumerate(found) if match.expression == asked), 0)
    shown, rest = found[start : start + PAGE_SIZE], found[start + PAGE_SIZE :]
    groups = [(doubt, list(group)) for doubt, group in groupby(shown, attrgetter("doubtful"))]
    return project_page(request, by, "lexicon/matches.html", run=run, groups=groups, rest=rest)


def lexicon_settings(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = LexiconSettingsForm.of(lexicon_of(by.project), **posted(request))
    form.fields["needs_approval"].disabled = not by.can[Ability.MANAGE]
    if form.is_valid():
        with refusals_on(form):
            settings.settings_update(by=by, **form.arguments())
            messages.success(request, _("The settings are saved."))
            return redirect("lexicon_settings", project_id)
    return project_page(
        request, by, "lexicon/settings.html", form=form, licences=list(LICENCE_URLS)
    )

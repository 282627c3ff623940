"""Importing lexicon files, and loading wordnets."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from acquisition.languages import get_language
from frontend.forms.base import posted, refusals_on
from frontend.forms.lexicon import ImportForm, WordnetForm
from frontend.pages import project_page
from frontend.views.lexicon.listing import page_from
from lexicon.models import Entry, Import, Wordnet
from lexicon.services import finding, imports, wordnets
from lexicon.services.storage import lexicon_of
from workspace.access import access, access_project
from workspace.models import Ability

OUTCOMES = {
    "added": (_("New"), ""),
    "doubtful": (
        _("New, but perhaps known"),
        _("Each resembles an entry. Checks lists them afterwards, to merge or keep apart."),
    ),
    "merged": (
        _("Merged into an entry"),
        _("The file fills gaps and adds; it overwrites nothing."),
    ),
    "updated": (_("Updated"), _("The file is these entries' source, so its changes are taken.")),
    "unchanged": (_("Unchanged"), ""),
    "deleted": (_("Deleted here"), _("These stay deleted unless you restore them.")),
}


def import_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = ImportForm(initial={"status": lexicon_of(by.project).first_status}, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect("import", imports.import_start(by=by, **form.cleaned_data).pk)
    earlier = by.project.imports.select_related("job", "created_by").order_by("-pk")[:30]
    return project_page(request, by, "lexicon/imports.html", form=form, uploads=earlier)


def import_preview(request: HttpRequest, import_id: int) -> HttpResponse:
    by, upload = access(request.user, Import, import_id)
    if "discard" in request.POST:
        imports.import_discard(by=by, upload=upload)
        return redirect("imports", by.project_id)
    if request.method == "POST":
        imports.import_apply(by=by, upload=upload)
        return redirect("import", import_id)
    summary = imports.import_summary(by=by, upload=upload)
    groups = [
        {
            "outcome": outcome,
            "title": title,
            "about": about,
            "count": summary["counts"][outcome],
            "samples": [each for each in summary["samples"] if each["outcome"] == outcome],
        }
        for outcome, (title, about) in OUTCOMES.items()
        if summary and summary["counts"][outcome]
    ]
    context = {"upload": upload, "summary": summary, "groups": groups}
    return project_page(request, by, "lexicon/import.html", 200, **context)


def wordnet_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = WordnetForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            wordnets.wordnet_load(by=by, **form.cleaned_data)
            return redirect("wordnets", project_id)
    language = get_language(by.project.language)
    loaded = [(each, wordnets.is_own(each, language)) for each in wordnets.wordnets_of(by)]
    job = wordnets.latest_job(by)
    return project_page(request, by, "lexicon/wordnets.html", form=form, wordnets=loaded, job=job)


def wordnet_coverage(request: HttpRequest, wordnet_id: int) -> HttpResponse:
    by, wordnet = access(request.user, Wordnet, wordnet_id)
    if request.method == "POST":
        wordnets.wordnet_delete(by=by, wordnet=wordnet)
        return redirect("wordnets", by.project_id)
    page = page_from(request, Entry, wordnets.coverage(by=by, wordnet=wordnet)["pk"].to_list())
    total = finding.entries_find(by=by, status="approved").count()
    return project_page(
        request, by, "lexicon/coverage.html", wordnet=wordnet, page=page, total=total
    )

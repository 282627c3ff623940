"""Releases and exports."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, resolve_url
from django.utils.translation import gettext as _

from frontend.forms.base import posted, refusals_on
from frontend.forms.lexicon import ReleaseForm
from frontend.labels import choices_from
from frontend.pages import project_page
from frontend.views.lexicon.listing import PAGE_SIZE
from lexicon.entries.shape import STATUSES
from lexicon.formats import DESTINATIONS, FORMATS
from lexicon.formats.writing import LICENCE_URLS
from lexicon.services import exports, releases
from lexicon.services.blindness import has_items_waiting
from lexicon.services.storage import lexicon_of
from workspace.access import access_project
from workspace.addresses import is_loopback
from workspace.models import Ability, Member


def release_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.READ)
    selection = exports.export_select(by=by)
    latest = releases.releases_of(by).first()
    header, earlier = selection.header, latest.header if latest else selection.header
    initial = {
        "licence": header.licence or earlier.licence,
        "authors": header.authors or earlier.authors,
    }
    form = ReleaseForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            made = releases.release_create(by=by, **form.cleaned_data)
            messages.success(request, _("The release is made. It will never change."))
            return redirect("release", project_id, made.name)
    context = {"form": form, "selection": selection, "licences": list(LICENCE_URLS)}
    rows = releases.releases_of(by)
    return project_page(request, by, "lexicon/releases.html", 200, releases=rows, **context)


def release(request: HttpRequest, project_id: int, name: str) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.READ)
    chosen = releases.release_get(by=by, name=name)
    if request.method == "POST":
        releases.release_publish(by=by, release=chosen, published="publish" in request.POST)
        return redirect("release", project_id, chosen.name)
    return project_page(
        request,
        by,
        "lexicon/release.html",
        release=chosen,
        others=releases.releases_of(by).exclude(pk=chosen.pk),
        address=request.build_absolute_uri(resolve_url("dictionary", chosen.slug)),
        local_only=is_loopback(request.get_host().rpartition(":")[0] or request.get_host()),
    )


def differences(request: HttpRequest, project_id: int, name: str) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.READ)
    before = releases.release_get(by=by, name=name)
    after = releases.release_get(by=by, name=request.GET["to"]) if request.GET.get("to") else None
    if after and after.pk < before.pk:
        before, after = after, before
    changes = releases.release_changes(by=by, before=before, after=after)
    page = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = releases.compared(changes, list(page))
    context = {"before": before, "after": after, "page": page, "comparisons": shown}
    return project_page(request, by, "lexicon/release_differences.html", 200, **context)


def _selection(request: HttpRequest, by: Member) -> exports.Selection:
    query = request.GET
    return exports.export_select(
        by=by,
        status=query.getlist("status"),
        type=query.getlist("type"),
        release=query.get("release", ""),
    )


def export(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.READ)
    return project_page(
        request,
        by,
        "lexicon/export.html",
        selection=_selection(request, by),
        destinations=[
            (name, title, [each for each in FORMATS.values() if each.destination == name])
            for name, title in DESTINATIONS.items()
        ],
        releases=[each.name for each in releases.releases_of(by)],
        header=lexicon_of(by.project).header,
        statuses=dict(choices_from(STATUSES)),
        blind=has_items_waiting(by),
    )


def download(request: HttpRequest, project_id: int, format_name: str) -> HttpResponseBase:
    by = access_project(request.user, project_id, Ability.READ)
    return exports.export_response(request, by, _selection(request, by), format_name)

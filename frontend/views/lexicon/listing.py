"""The list of entries, and what can be done from it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from acquisition.languages import Language, get_language
from frontend.labels import choices_from
from frontend.pages import project_page
from lexicon.entries.shape import STATUSES
from lexicon.services import entries, finding, restructuring
from lexicon.services.blindness import entries_seen, has_items_waiting
from lexicon.services.storage import lexicon_of
from workspace.access import access_project
from workspace.errors import InputError
from workspace.models import Ability

PAGE_SIZE = 50
FILTERS = ("q", "status", "type", "assignee", "lacks")


def page_of(
    request: HttpRequest,
    rows: QuerySet[Any],
    *related: str,
    size: int = PAGE_SIZE,
    searched_in: Language | None = None,
) -> Page[Any]:
    """A page of entries; with a language, of those that match the request's `q`."""
    query = request.GET.get("q", "").strip()
    pks: Any = rows.values_list("pk", flat=True)
    if searched_in and query:
        pks = finding.matching_pks(rows, query, searched_in)
    return page_from(request, rows.model, pks, *related, size=size)


def page_from(
    request: HttpRequest, model: Any, pks: Any, *related: str, size: int = PAGE_SIZE
) -> Page[Any]:
    """A page of the rows with these ids. Only its own rows are loaded."""
    page = Paginator(pks, size).get_page(request.GET.get("page"))
    page.object_list = finding.loaded(model, list(page.object_list), *related)
    return page


def entry_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.READ)
    filters = {name: request.GET.get(name, "") for name in FILTERS}
    deleted = filters["status"] == "deleted"
    status = "all" if deleted else filters["status"]
    rows = finding.entries_find(by=by, deleted=deleted, **filters | {"q": "", "status": status})
    page = page_of(request, rows, "assignee", searched_in=get_language(by.project.language))
    entries_seen(by, (row.uid for row in page.object_list))
    header, curates = lexicon_of(by.project).header, by.can[Ability.CURATE]
    return project_page(
        request,
        by,
        "lexicon/entries.html",
        page=page,
        filters=filters,
        filtered=any(filters.values()),
        deleted=deleted,
        statuses=dict(choices_from(STATUSES)),
        header=header,
        editors=[user.username for user in entries.editors(by)] if curates else [],
        left_out=0 if curates or filters["status"] else finding.unapproved_count(by),
        blind=has_items_waiting(by),
    )


@require_POST
def entry_add(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    content = {"headword": request.POST.get("headword", "")}
    try:
        row = entries.entry_create(by=by, content=content, homograph="homograph" in request.POST)
    except entries.AlreadyThere as refusal:
        return project_page(
            request, by, "lexicon/already_there.html", 409, entry=refusal.entry, **content
        )
    return redirect("entry", project_id, row.uid)


@require_POST
def bulk(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    ids = request.POST.getlist("id")
    if request.POST.get("all"):
        filters = {name: request.GET.get(name, "") for name in FILTERS}
        rows = finding.entries_find(by=by, deleted=False, **filters)
        ids = list(rows.values_list("uid", flat=True)[: restructuring.MAX_BULK + 1])
    changes = _changes(request)
    count = restructuring.entries_bulk_edit(by=by, ids=ids, changes=changes)
    done = ngettext("%d entry changed.", "%d entries changed.", count)
    if changes.get("deleted"):
        done = ngettext("%d entry deleted.", "%d entries deleted.", count)
    messages.success(request, done % count)
    return redirect(f"{resolve_url('entries', project_id)}?{request.GET.urlencode()}")


def _changes(request: HttpRequest) -> dict[str, Any]:
    """The menu's value is what to set and its values, separated by tabs."""
    match (request.POST.get("do") or request.POST.get("set", "")).split("\t"):
        case ["delete" | "restore" as action]:
            return {"deleted": action == "delete"}
        case ["status" | "assignee" as name, value]:
            return {name: value}
        case ["type", name, subtype]:
            return {"type": name, "subtype": subtype}
        case ["field", name, value]:
            return {"fields": {name: value}}
    raise InputError(_("Choose what to set on these entries."))


def merge(request: HttpRequest, project_id: int) -> HttpResponse:
    """Ask which of the chosen entries stays, and merge the others into it."""
    by = access_project(request.user, project_id, Ability.CURATE)
    rows = finding.entries_get(by=by, ids=(request.POST or request.GET).getlist("id"))
    if not 2 <= len(rows) <= PAGE_SIZE:
        raise InputError(_("Choose from 2 to %d entries to merge.") % PAGE_SIZE)
    kept = next((row for row in rows if row.uid == request.POST.get("keep")), None)
    if kept is None:
        return project_page(request, by, "lexicon/merge.html", rows=rows)
    restructuring.entries_merge(by=by, entry=kept, others=[row for row in rows if row != kept])
    messages.success(request, _("The entries are merged. History can undo it."))
    return redirect("entry", project_id, kept.uid)

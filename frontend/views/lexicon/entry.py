"""One entry: reading it, editing it, and its history."""

import json
from typing import Any, get_args

import msgspec
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from frontend.labels import choices_from
from frontend.pages import project_page
from lexicon.entries import shape
from lexicon.entries.differences import choices, resolved
from lexicon.entries.typology import PARTS_OF_SPEECH
from lexicon.models import Entry, Mention
from lexicon.services import entries, finding, restructuring, votes, wordnets
from lexicon.services.storage import lexicon_of
from workspace.access import access_project
from workspace.errors import InputError, UserError
from workspace.models import Ability, Member

REVISIONS_A_PAGE = 30
_WORDS = {
    "polarities": shape.POLARITIES,
    "term_statuses": get_args(shape.TermStatus),
    "link_kinds": get_args(shape.LinkKind),
    "relation_types": get_args(shape.RelationType),
}
CHOICES = {
    "statuses": dict(choices_from(shape.STATUSES)),
    "parts_of_speech": dict(choices_from(PARTS_OF_SPEECH)),
    **{name: {word: gettext_lazy(word) for word in words} for name, words in _WORDS.items()},
}


def _load(
    request: HttpRequest, project_id: int, entry_id: str, ability: Ability = Ability.CURATE
) -> tuple[Member, Entry]:
    by = access_project(request.user, project_id, ability)
    return by, finding.entry_get(by=by, entry_id=entry_id)


def _number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(_("This form is incomplete. Reload the page and try again."))
    return int(text)


def _page(
    request: HttpRequest, by: Member, row: Entry, template: str, **context: Any
) -> HttpResponse:
    document = row.document
    targets = finding.entries_named(by, (relation.target for relation in document.relations))
    return project_page(
        request,
        by,
        template,
        entry=row,
        document=document,
        neighbours=finding.neighbours(by, row),
        relations=[(each, targets.get(each.target)) for each in document.relations],
        successor=row.deleted and finding.entries_named(by, [row.uid]).get(row.uid),
        **context,
    )


def article(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    return _page(request, *_load(request, project_id, entry_id, Ability.READ), "lexicon/entry.html")


@never_cache
def editor(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id, Ability.READ)
    if row.deleted or not by.can[Ability.CURATE]:
        return _page(request, by, row, "lexicon/entry.html")
    header, document = lexicon_of(by.project).header, row.document
    defined = {field.name: field.choices for field in header.fields}
    return _page(
        request,
        by,
        row,
        "lexicon/editor.html",
        **CHOICES,
        typology=header.typology,
        types=list(header.typology),
        subtypes=header.typology.get(document.type, []),
        fields=[
            (name, defined.get(name), document.fields.get(name, ""))
            for name in defined | document.fields
        ],
        editors=[user.username for user in entries.editors(by)],
        comments=entries.comments_of(by=by, entry=row),
        traces=votes.traces_of(by=by, entry=row),
        referrers=finding.entries_mentioning(by, [Mention.Kind.RELATION], [row.uid])[:20],
        has_wordnets=wordnets.wordnets_of(by).exists(),
    )


@require_POST
def conflict(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    """Show an edit beside what was saved meanwhile, then save the parts that the user chose."""
    by, row = _load(request, project_id, entry_id)
    version = _number(request, "version")
    base = entries.revision_get(by=by, entry=row, version=version).document
    try:
        mine = entries.edited(base, json.loads(request.POST.get("document", "")))
    except (ValueError, RecursionError):
        raise InputError(_("This form is incomplete. Reload the page and try again.")) from None
    found, refusal = choices(base, mine, row.document), ""
    if not found:
        return redirect("entry", project_id, entry_id)
    if request.POST.get("theirs") == str(row.version):
        keep = [each.name for each in found if request.POST.get(f"keep/{each.name}") == "mine"]
        changes = msgspec.to_builtins(resolved(base, mine, row.document, keep))
        try:
            entries.entry_update(by=by, entry=row, version=row.version, changes=changes)
        except UserError as error:
            refusal = str(error)
        else:
            messages.success(request, _("Both edits are put together and saved."))
            return redirect("entry", project_id, entry_id)
    context = {"choices": found, "mine": mine, "version": version, "refusal": refusal}
    return _page(request, by, row, "lexicon/conflict.html", **context)


def history(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    revisions = entries.revisions_of(by=by, entry=row)
    page = Paginator(revisions, REVISIONS_A_PAGE).get_page(request.GET.get("page"))
    merged = finding.entries_visible(by, with_deleted=True).filter(uid__in=row.document.merged_ids)
    shown = entries.with_differences(list(page))
    return _page(
        request, by, row, "lexicon/history.html", page=page, revisions=shown, merged=merged
    )


def split(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    if request.method != "POST":
        return _page(request, by, row, "lexicon/split.html")
    senses, version = request.POST.getlist("sense"), _number(request, "version")
    homograph = restructuring.entry_split(by=by, entry=row, version=version, senses=senses)
    messages.success(request, _("This is the new entry. The other senses stay in the old one."))
    return redirect("entry", project_id, homograph.uid)


@require_POST
def revert(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    to = _number(request, "to")
    entries.entry_revert(by=by, entry=row, version=_number(request, "version"), to=to)
    messages.success(request, _("The entry is as it was in version %d.") % to)
    return redirect("entry_history", project_id, entry_id)


@require_POST
def delete(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    entries.entry_delete(by=by, entry=row, version=_number(request, "version"))
    return redirect("entry", project_id, entry_id)


@require_POST
def restore(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    restructuring.entry_restore(by=by, entry=row)
    return redirect("entry", project_id, entry_id)


@require_POST
def assign(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    entries.entry_assign(by=by, entry=row, username=request.POST.get("assignee", ""))
    return HttpResponse(status=204)


@require_POST
def comment(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    entries.comment_add(by=by, entry=row, text=request.POST.get("text", ""))
    comments = entries.comments_of(by=by, entry=row)
    return project_page(request, by, "lexicon/editor/comments.html", entry=row, comments=comments)


def synsets(request: HttpRequest, project_id: int, entry_id: str) -> HttpResponse:
    by, row = _load(request, project_id, entry_id)
    found = wordnets.synsets_for(by=by, entry=row.document)
    return project_page(request, by, "lexicon/editor/synsets.html", synsets=found)

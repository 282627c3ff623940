"""A release as a read-only dictionary: for anyone once it is published, for members before."""

from itertools import groupby
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from frontend.views.lexicon.listing import page_of
from lexicon.entries.alphabet import initial
from lexicon.formats.writing import Lexicon
from lexicon.models import Release
from lexicon.services import releases

PRINTED_AT_ONCE = 2_000


def _render(request: HttpRequest, release: Release, template: str, **context: Any) -> HttpResponse:
    about = {
        "release": release,
        "about": Lexicon(release.header, list),
        "language": get_language(release.header.language),
    }
    return render(request, f"dictionary/{template}.html", about | context)


@login_not_required
def search(request: HttpRequest, slug: str) -> HttpResponse:
    release = releases.dictionary_open(user=request.user, slug=slug)
    query, language = request.GET.get("q", ""), get_language(release.header.language)
    page = page_of(request, release.entries.order_by("sort_key"), searched_in=language)
    return _render(request, release, "search", page=page, query=query)


@login_not_required
def entry(request: HttpRequest, slug: str, entry_id: str) -> HttpResponse:
    release = releases.dictionary_open(user=request.user, slug=slug)
    row = releases.released_named(release, [entry_id]).get(entry_id)
    if row is None:
        raise Http404(_("This dictionary has no such entry."))
    if row.uid != entry_id:
        return redirect("dictionary_entry", slug, row.uid)
    document = row.document
    targets = releases.released_named(release, [each.target for each in document.relations])
    relations = [(each, targets.get(each.target)) for each in document.relations]
    return _render(request, release, "entry", document=document, relations=relations)


@login_not_required
def printed(request: HttpRequest, slug: str) -> HttpResponse:
    release = releases.dictionary_open(user=request.user, slug=slug)
    language = get_language(release.header.language)
    page = page_of(request, release.entries.order_by("sort_key"), size=PRINTED_AT_ONCE)
    by_letter = groupby(page.object_list, lambda row: initial(row.headword, language))
    letters = [(letter, [row.document for row in rows]) for letter, rows in by_letter]
    return _render(request, release, "print", page=page, letters=letters)

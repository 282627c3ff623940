"""Importing lists, with a preview, and looking their expressions up."""

from functools import partial

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from acquisition.models import WordList
from acquisition.services import word_lists
from frontend.forms.base import posted, refusals_on
from frontend.forms.corpora import WordListForm
from frontend.pages import deletion_page, project_page
from frontend.views.material import material_list, watch
from workspace.access import access, access_project
from workspace.models import Ability

PAGE_SIZE = 50


def word_list_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = WordListForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            name = request.POST.get("name", "")
            word_list = word_lists.word_list_create(by=by, name=name, **form.cleaned_data)
            return watch("word_lists", by, word_list.job)
    rows = by.project.word_lists.all()
    return material_list(request, by, "word_lists/list.html", rows, form, opens="word_list")


@require_POST
def word_list_preview(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form, preview = WordListForm(**posted(request)), None
    if form.is_valid():
        # A column belongs to the file and the header that it was chosen with.
        arguments, changed = form.cleaned_data, request.headers.get("HX-Trigger-Name")
        if changed in ("file", "header"):
            arguments["column"] = ""
        if changed == "file":
            arguments["header"] = None
        with refusals_on(form):
            preview = word_lists.word_list_preview(by=by, **arguments)
    return project_page(request, by, "word_lists/preview.html", form=form, preview=preview)


def word_list_page(request: HttpRequest, word_list_id: int) -> HttpResponse:
    by, word_list = access(request.user, WordList, word_list_id)
    if not word_list.ready:
        return watch("word_lists", by, word_list.job)
    page = Paginator(range(word_list.size), PAGE_SIZE).get_page(request.GET.get("page"))
    return project_page(
        request,
        by,
        "word_lists/word_list.html",
        word_list=word_list,
        page=page,
        has_corpora=by.project.corpora.filter(ready=True).exists(),
        rows=word_lists.word_list_look_up(word_list, page.start_index() - 1, page.end_index()),
    )


def word_list_delete(request: HttpRequest, word_list_id: int) -> HttpResponse:
    by, word_list = access(request.user, WordList, word_list_id)
    return deletion_page(
        request,
        by,
        word_list.name,
        delete=partial(word_lists.word_list_delete, by=by, word_list=word_list),
        goes=[_("Its lines (%(count)s)") % {"count": intcomma(word_list.size)}],
        stays=_("Runs and campaigns that were made with it stay as they are."),
        back=resolve_url("word_list", word_list.pk),
        then=resolve_url("word_lists", by.project_id),
    )

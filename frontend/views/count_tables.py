"""Importing n-gram counts."""

from functools import partial

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.translation import gettext as _

from acquisition.models.count_tables import CountTable
from acquisition.services import count_tables
from frontend.forms.base import posted, refusals_on
from frontend.forms.methods import CountTableForm
from frontend.pages import deletion_page
from frontend.views.material import material_list, watch
from workspace.access import access, access_project
from workspace.models import Ability


def count_table_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = CountTableForm(**posted(request))
    if form.is_valid():
        with refusals_on(form):
            files = request.FILES.getlist("file")
            table = count_tables.count_table_create(by=by, files=files, **form.cleaned_data)
            return watch("count_tables", by, table.job)
    return material_list(
        request, by, "corpora/count_tables.html", by.project.count_tables.all(), form
    )


def count_table_delete(request: HttpRequest, count_table_id: int) -> HttpResponse:
    by, table = access(request.user, CountTable, count_table_id)
    tables = resolve_url("count_tables", by.project_id)
    return deletion_page(
        request,
        by,
        table.name,
        delete=partial(count_tables.count_table_delete, by=by, table=table),
        goes=[_("Its counts of n-grams (%(count)s)") % {"count": intcomma(table.rows)}],
        stays=_("Runs keep the scores that they took from it."),
        back=tables,
        then=tables,
    )

"""The pages of campaigns: starting one, judging, agreement and adjudication."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from annotation.models import Campaign
from annotation.services.overview import campaign_glance
from frontend.pages import project_page
from workspace.models import Member

PAGE_ROWS = 50


def campaign_tab(
    request: HttpRequest, member: Member, campaign: Campaign, tab: str, **context: Any
) -> HttpResponse:
    """Render a template that extends `campaigns/campaign.html`."""
    glance = campaign_glance(member, campaign)
    template = f"campaigns/{tab}.html"
    return project_page(request, member, template, campaign=campaign, glance=glance, **context)


def page_of(request: HttpRequest, rows: QuerySet[Any], *, searched: bool = False) -> Page[Any]:
    """A search reads every row, so it is not run once to count and again for the page."""
    if not searched:
        return Paginator(rows, PAGE_ROWS).get_page(request.GET.get("page"))
    ids = list(rows.values_list("pk", flat=True))
    page = Paginator(ids, PAGE_ROWS).get_page(request.GET.get("page"))
    found = rows.model.objects.in_bulk(page.object_list)
    page.object_list = [found[pk] for pk in page.object_list if pk in found]
    return page


def number_in(request: HttpRequest, name: str) -> int | None:
    text = request.POST.get(name) or request.GET.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None

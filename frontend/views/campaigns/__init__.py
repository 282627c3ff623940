"""The pages of campaigns: starting one, judging, agreement and adjudication."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from annotation.models import Campaign
from annotation.services.overview import campaign_glance
from frontend.pages import project_page
from workspace.models import Member


def campaign_tab(
    request: HttpRequest, member: Member, campaign: Campaign, tab: str, **context: Any
) -> HttpResponse:
    """Render a template that extends `campaigns/campaign.html`."""
    glance = campaign_glance(member, campaign)
    template = f"campaigns/{tab}.html"
    return project_page(request, member, template, campaign=campaign, glance=glance, **context)


def number_in(request: HttpRequest, name: str) -> int | None:
    text = request.POST.get(name) or request.GET.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None

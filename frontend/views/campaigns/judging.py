"""The judging screen, and an annotator's own history."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, resolve_url
from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from acquisition.languages import get_language
from annotation.kinds import ITEM_KINDS
from annotation.models import Campaign
from annotation.services import guidelines, queue
from annotation.services.access import campaign_access, judging_as
from annotation.services.items import containing
from annotation.services.judgements import current_answers
from frontend.pages import project_page
from frontend.templatetags.spans import SPAN_TEXT
from frontend.views.campaigns import campaign_tab, number_in, page_of
from workspace.models import Member

FIRST_ITEMS = 30
# What the screen's scripts say.
TEXT = {
    "saved": _("Saved"),
    "saving": _("Saving…"),
    "offline": _("{n} not saved yet"),
    "signed-out": _("{n} not saved yet"),
    "count": _("{done} of {total}"),
    "several": _("{n} items"),
    "skipped": _("skipped"),
    "undone": _("Undone"),
    "nothing_to_undo": _("Nothing to undo"),
    "flagged": _("Flagged"),
    "unflagged": _("Flag removed"),
    "finished": _("You have judged all your items."),
    "earlier": _("Your answer so far: {label}"),
    "suggestion": _("The ranker: {n}% likely to be admitted"),
    "boundaries": _("Correct the expression, or leave it as it is"),
    "save": _("Save and go on"),
    "back": _("Back"),
    "next": _("Next"),
    "no_answer": _("No answer"),
    "once": _("Occurs once"),
    "times": _("Occurs {n} times"),
    "unattested": _("Not found in the project’s corpora"),
    "variants": _("Variants"),
    "longer": _("Longer"),
    "shorter": _("Shorter"),
}


@never_cache
def judge(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    annotator = judging_as(by, campaign)
    config = {
        "campaign": f"{campaign.pk}@{campaign.created_at.timestamp():.0f}",
        "username": by.user.username,
        "api": resolve_url("api:campaign", campaign.pk),
        "guidelines": resolve_url("campaign_guidelines", campaign.pk),
        "renderer": static(ITEM_KINDS[campaign.kind].renderer),
        "round": campaign.round_number,
        "language": by.project.language,
        "direction": get_language(by.project.language).direction,
        "scheme": campaign.scheme_data,
        "text": TEXT | SPAN_TEXT,
        "revising": _revising(by, campaign, number_in(request, "item")),
        "next": {
            "results": queue.next_items(by=by, campaign=campaign, limit=FIRST_ITEMS),
            "progress": queue.own_progress(campaign=campaign, annotator=annotator),
            "guideline_version": campaign.guideline_version,
        },
    }
    guideline = guidelines.guideline_current(campaign)
    return project_page(
        request,
        by,
        "campaigns/judge.html",
        campaign=campaign,
        config=config,
        kind=ITEM_KINDS[campaign.kind],
        guideline=guideline,
        guideline_html=guidelines.rendered(guideline.text),
    )


def history(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    show, search = request.GET.get("show", ""), request.GET.get("search", "").strip()
    found = campaign.items.filter(containing(search)) if search else None
    seats = current_answers(by=by, campaign=campaign, own=True, on=found)
    wanted: dict[str, dict[str, Any]] = {"skipped": {"label": ""}, "flagged": {"flag": True}}
    wanted |= {f"label-{name}": {"label": name} for name in campaign.scheme.names}
    seats = seats.filter(**wanted.get(show, {}))
    page = page_of(request, seats.order_by("-answered_at"), searched=bool(search))
    prefetch_related_objects(page, "item")
    return campaign_tab(request, by, campaign, "history", page=page, show=show, search=search)


def _revising(by: Member, campaign: Campaign, item_id: int | None) -> dict[str, Any] | None:
    if item_id is None:
        return None
    seat = get_object_or_404(current_answers(by=by, campaign=campaign, own=True), item=item_id)
    notes = {"comment": seat.comment, "flag": seat.flag}
    answer = {"label": seat.label, "answers": seat.answers} if seat.label else {"action": "skip"}
    content = ITEM_KINDS[campaign.kind].shown(seat.item.content.data)
    return {
        "item": item_id,
        **content,
        **notes,
        "answers": seat.answers,
        "previous": answer | notes,
    }

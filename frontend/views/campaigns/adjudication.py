"""The adjudication queue, an item with its votes and thread, and lists of items."""

import json
import re
from typing import Any

from django.contrib import messages
from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from annotation.kinds import ITEM_KINDS
from annotation.models import Campaign, Decision, Item
from annotation.rules.schemes import BOUNDARIES
from annotation.services import decisions, items
from annotation.services.access import campaign_access
from annotation.services.selections import items_add
from annotation.services.sources import Source
from frontend.forms.campaigns import ItemFilterForm
from frontend.views.campaigns import campaign_tab, number_in, page_of
from workspace.errors import InputError, UserError
from workspace.models import Ability, Member


@never_cache
def adjudicate(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """One item at a time. `after` is the item last settled or passed over in `group`."""
    by, campaign = campaign_access(request.user, campaign_id, Ability.CURATE)
    groups = decisions.queue_groups(by=by, campaign=campaign)
    group, item_id = _next_in_queue(request, by, campaign, groups)
    context: dict[str, Any] = {"groups": groups, "group": group}
    context["last"] = (
        campaign.items.filter(pk=number_in(request, "settled") or 0).only("text").first()
    )
    if item_id:
        context |= _item_context(by, campaign, item_id)
    return campaign_tab(request, by, campaign, "adjudicate", **context)


@never_cache
def item_page(request: HttpRequest, campaign_id: int, item_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    context = _item_context(by, campaign, item_id)
    if request.method != "POST":
        return campaign_tab(request, by, campaign, "item", **context)
    here, group = request.path, request.POST.get("group", "")
    in_queue = f"{resolve_url('adjudicate', campaign_id)}?{urlencode({'group': group})}"
    if "text" in request.POST:
        decisions.comment_add(
            by=by, campaign=campaign, item=context["item"], text=request.POST["text"]
        )
    elif "corrected" in request.POST:
        items_add(by=by, campaign=campaign, source=Source(expressions=[request.POST["corrected"]]))
        messages.success(request, _("The corrected expression is now an item of this campaign."))
    else:
        try:
            _decide(request, by, campaign, item_id)
        except UserError as refusal:
            # On the item's own page, where the colleague's decision can be read.
            messages.error(request, str(refusal))
            return redirect(here)
        return redirect(f"{in_queue}&after={item_id}&settled={item_id}" if group else here)
    return redirect(f"{in_queue}&after={item_id - 1}" if group else here)


def accept(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id, Ability.CURATE)
    if request.method == "POST":
        _accept_ticked(request, by, campaign)
        return redirect(request.get_full_path())
    groups = decisions.queue_groups(by=by, campaign=campaign)
    if not groups:
        return redirect("adjudicate", campaign_id)
    group = next((each for each in groups if each["key"] == request.GET.get("group")), groups[0])
    found = decisions.group_items(by=by, campaign=campaign, key=group["key"])
    context = _listed(by, campaign, page_of(request, found))
    context |= {"groups": groups, "group": group, "causes": Decision.Cause.choices}
    context["all_tied"] = all(item.votes == 2 and item.dispute for item in context["rows"])
    return campaign_tab(request, by, campaign, "accept", **context)


def item_list(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    form = ItemFilterForm(campaign, request.GET)
    wanted = form.cleaned_data if form.is_valid() else {}
    found = items.items_found(by=by, campaign=campaign, **wanted).order_by("pk")
    context = _listed(by, campaign, page_of(request, found, searched=bool(wanted.get("search"))))
    return campaign_tab(request, by, campaign, "items", form=form, wanted=wanted, **context)


def _accept_ticked(request: HttpRequest, by: Member, campaign: Campaign) -> None:
    ticked = (re.fullmatch(r"(\d{1,18}):(\d{1,9})", each) for each in request.POST.getlist("item"))
    versions = {int(match[1]): int(match[2]) for match in ticked if match}
    if not versions:
        messages.error(request, _("Tick the items to settle first."))
        return
    label, cause = request.POST.get("label"), request.POST.get("cause", "")
    made = len(
        decisions.decisions_accept(
            by=by, campaign=campaign, versions=versions, label=label, cause=cause
        )
    )
    if made:
        said = ngettext("%(n)d item is settled.", "%(n)d items are settled.", made)
        messages.success(request, said % {"n": made})
    if left := len(versions) - made:
        said = _("Left as they were, being ties or changed meanwhile: %(n)d.")
        messages.warning(request, said % {"n": left})


def _listed(by: Member, campaign: Campaign, page: Page[Item]) -> dict[str, Any]:
    return {"page": page, "rows": items.with_votes(by=by, campaign=campaign, items=list(page))}


def _next_in_queue(
    request: HttpRequest, by: Member, campaign: Campaign, groups: list[dict[str, Any]]
) -> tuple[dict[str, Any] | None, int | None]:
    keys, asked = [group["key"] for group in groups], request.GET.get("group")
    start = keys.index(asked) if asked in keys else 0
    after = (number_in(request, "after") or 0) if asked in keys else 0
    # The group's remaining items, then the following groups, and round to its start again.
    for group in groups[start:] + groups[: start + 1]:
        waiting = decisions.group_items(by=by, campaign=campaign, key=group["key"])
        if item_id := waiting.filter(pk__gt=after).values_list("pk", flat=True).first():
            return group, item_id
        after = 0
    return None, None


def _item_context(by: Member, campaign: Campaign, item_id: int) -> dict[str, Any]:
    item = items.item_shown(by=by, campaign=campaign, item_id=item_id)
    seats = item.seats  # type: ignore[attr-defined]
    scheme = campaign.scheme
    proposed = item.decision.answers if item.decision else {}
    return {
        "item": item,
        "evidence": item.content.data,
        "kind": (kind := ITEM_KINDS[campaign.kind]),
        "labels": kind.offered(campaign, item),
        "questions": [(question, proposed.get(question.name)) for question in scheme.questions],
        "corrections": sorted({s.answers[BOUNDARIES] for s in seats if BOUNDARIES in s.answers}),
        "causes": Decision.Cause.choices,
        "comments": item.comments.select_related("author"),
        "earlier": item.decisions.exclude(pk=item.decision_id or 0).select_related("decided_by"),
    }


def _decide(request: HttpRequest, by: Member, campaign: Campaign, item_id: int) -> None:
    form, scheme = request.POST, campaign.scheme
    label, given = scheme.label(form.get("label", "")), {}
    for question in scheme.questions:
        typed = form.get(f"answer-{question.name}", "")
        given[question.name] = {str(choice): choice for choice in question.choices}.get(
            typed, typed
        )
    answers = scheme.relevant(label, given)
    if "answers" in form:
        try:
            answers = dict(json.loads(form["answers"]))
        except (ValueError, TypeError, RecursionError):
            raise InputError(_("The marks did not arrive whole. Reload the page.")) from None
    decisions.decision_make(
        by=by,
        campaign=campaign,
        item=item_id,
        label=label.name,
        answers=answers,
        cause=form.get("cause", ""),
        note=form.get("note", "").strip()[: decisions.MAX_COMMENT],
        version=number_in(request, "version"),
    )

"""A campaign's rounds, guidelines and settings."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, resolve_url
from django.utils.translation import gettext as _

from annotation.rules.admission import RULES, weight
from annotation.services import campaigns, guidelines, rounds
from annotation.services.access import campaign_access
from annotation.services.agreement import round_agreement, rounds_shown
from annotation.services.overview import campaign_glance
from annotation.services.reports import round_causes
from frontend.forms.base import posted, refusals_on
from frontend.forms.campaigns import GuidelineForm, RoundForm, SettingsForm
from frontend.pages import deletion_page, project_page
from frontend.views.campaigns import campaign_tab, number_in
from workspace.models import Ability

TARGET_KAPPA = 0.8
CHART_LEFT, CHART_WIDTH, CHART_TOP, CHART_HEIGHT = 40, 520, 15, 170


def rounds_page(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    if "close" in request.POST:
        rounds.round_close(by=by, campaign=campaign)
        messages.success(request, _("The round is closed, and its figures are frozen."))
        return redirect("campaign_rounds", campaign_id)
    form = RoundForm(campaign, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            started = rounds.round_start(by=by, campaign=campaign, **form.arguments())
            messages.success(request, _("Round %(n)d has started.") % {"n": started.number})
            return redirect("campaign", campaign_id)
    rows: list[dict[str, Any]] = [
        {
            "round": each,
            "summary": round_agreement(by=by, campaign=campaign, round=each),
            "causes": round_causes(by, campaign, each),
        }
        for each in rounds_shown(by, campaign)
    ]
    context = {"rows": rows, "chart": _chart(rows), "reserve": rounds.reserve(campaign).count()}
    return campaign_tab(request, by, campaign, "rounds", form=form, **context)


def guidelines_page(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    version = number_in(request, "version") or campaign.guideline_version
    shown = get_object_or_404(campaign.guidelines, version=version)
    initial = {"text": shown.text, "based_on": campaign.guideline_version}
    form = GuidelineForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            made = guidelines.guideline_publish(by=by, campaign=campaign, **form.cleaned_data)
            messages.success(request, _("Version %(n)d is in force.") % {"n": made.version})
            return redirect("campaign_guidelines", campaign_id)
        # The newer version now stands above the form, so publishing again is done knowingly.
        form.data = form.data.dict() | {"based_on": campaign.guideline_version}
    context: dict[str, Any] = {
        "guideline": shown,
        "guideline_html": guidelines.rendered(shown.text),
    }
    if request.htmx:  # type: ignore[attr-defined]
        return project_page(request, by, "campaigns/parts/guideline.html", **context)
    versions = campaign.guidelines.select_related("created_by").defer("text").order_by("-version")
    return campaign_tab(
        request, by, campaign, "guidelines", form=form, versions=versions, **context
    )


def settings_page(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id, Ability.CURATE)
    form = SettingsForm(campaign, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            campaigns.campaign_update(by=by, campaign=campaign, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            if len(form.cleaned_data["annotators"]) < campaign.round.overlap:
                said = _("With fewer annotators than the overlap, items will be short of votes.")
                messages.warning(request, said)
            return redirect("campaign_settings", campaign_id)
    labels = [(label, weight(label)) for label in campaign.scheme.labels]
    rule = RULES[campaign.rule]
    return campaign_tab(request, by, campaign, "settings", form=form, labels=labels, rule=rule)


def campaign_delete(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id, Ability.MANAGE)
    glance = campaign_glance(by, campaign)
    return deletion_page(
        request,
        by,
        campaign.name,
        delete=partial(campaigns.campaign_delete, by=by, campaign=campaign),
        goes=[
            _("Its items: %(n)s") % {"n": intcomma(glance["items"])},
            _("Its judgements: %(n)s") % {"n": intcomma(glance["judgements"])},
            _("Its decisions: %(n)s") % {"n": intcomma(glance["decided"])},
            _("Its guidelines, discussions and agreement figures"),
        ],
        stays=_("The entries that it admitted stay in the lexicon."),
        back=resolve_url("campaign_settings", campaign_id),
        then=resolve_url("campaigns", by.project_id),
    )


def _chart(rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """Whole-number coordinates of each round's headline figure and its interval."""
    figures = [(row["round"].number, row["summary"]["headline"]) for row in rows]
    figures = [(number, headline) for number, headline in figures if headline["value"] is not None]
    if not figures:
        return None
    lowest = min(min(headline["interval"] or [headline["value"]]) for _n, headline in figures)
    floor = 0 if lowest >= 0 else -1

    def y(value: float) -> int:
        return round(CHART_TOP + CHART_HEIGHT * (1 - value) / (1 - floor))

    points = [
        {
            "round": number,
            "value": headline["value"],
            "x": round(CHART_LEFT + CHART_WIDTH * (place + 0.5) / len(figures)),
            "y": y(headline["value"]),
            "ends": [y(end) for end in headline["interval"] or []],
        }
        for place, (number, headline) in enumerate(figures)
    ]
    ticks = (0, 0.2, 0.4, 0.6, TARGET_KAPPA, 1) if floor == 0 else (-1, -0.5, 0, 0.4, TARGET_KAPPA)
    return {"points": points, "lines": [(tick, y(tick), tick == TARGET_KAPPA) for tick in ticks]}

"""The list of campaigns, and a campaign's live agreement."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode

from annotation.agreement import wording
from annotation.agreement.summary import LIST_EVERY_PAIR_UP_TO, Summary
from annotation.models import Campaign
from annotation.services.access import campaign_access, campaigns_visible, round_numbered
from annotation.services.agreement import campaign_version, round_agreement, rounds_shown
from annotation.services.overview import campaign_glances
from annotation.services.precision import selections_with_precision
from annotation.services.rounds import reserve
from frontend.pages import project_page
from frontend.views.campaigns import campaign_tab, number_in
from workspace.access import access_project
from workspace.models import Ability, Member

HEAT_STEPS = (0.2, 0.4, 0.6, 0.8)
LISTED_PAIRS = 15


def campaign_list(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, Ability.JUDGE)
    glances = campaign_glances(member, list(campaigns_visible(member).order_by("-pk")))
    return project_page(request, member, "campaigns/list.html", glances=glances)


def campaign_page(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id)
    # Read before the figures: a change in between then costs a redraw, and is not missed.
    version = campaign_version(campaign)
    if request.htmx and number_in(request, "version") == version:  # type: ignore[attr-defined]
        return HttpResponse(status=204)
    rounds, asked = rounds_shown(by, campaign), number_in(request, "round")
    context: dict[str, Any] = {"version": version, "rounds": rounds}
    if rounds or asked:
        shown = round_numbered(campaign, asked) if asked else rounds[-1]
        summary = round_agreement(by=by, campaign=campaign, round=shown)
        context |= {"round": shown, "summary": summary, **_tables(request, summary)}
    if by.can[Ability.CURATE]:
        context |= _selections(by, campaign)
    if request.htmx:  # type: ignore[attr-defined]
        return campaign_tab(request, by, campaign, "parts/live", **context)
    if by.can[Ability.CURATE]:
        context["reserve"] = reserve(campaign).count()
    return campaign_tab(request, by, campaign, "dashboard", **context)


def _selections(by: Member, campaign: Campaign) -> dict[str, Any]:
    selections = selections_with_precision(by=by, campaign=campaign)
    jobs = [each.job for each in campaign.selections.exclude(job=None).select_related("job")]
    runs = [each["details"]["run"] for each in selections if "run" in each["details"]]
    run = campaign.project.runs.filter(pk__in=runs).last()
    return {"selections": selections, "jobs": jobs, "run": run}


def _tables(request: HttpRequest, summary: Summary) -> dict[str, Any]:
    pairs, names = summary["pairs"], summary["annotators"]
    by_names = {tuple(pair["annotators"]): pair for pair in pairs}
    asked = (request.GET.get("first"), request.GET.get("second"))
    pair = pairs[0] if len(names) == 2 else by_names.get(asked)
    for each in pairs:
        kappa = each["cohen_kappa"]
        each["heat"] = "" if kappa is None else sum(round(kappa, 2) > step for step in HEAT_STEPS)
        each["chosen"] = each is pair
        each["query"] = urlencode(_who(each))
    defined = [each for each in pairs if each["cohen_kappa"] is not None]
    return {
        "figures": [
            (title, meaning, summary[name])
            for name, (title, meaning) in wording.FIGURES.items()
            if name in summary and not name.endswith("ratio")
        ],
        "pair": pair,
        "pair_reason": pair and wording.REASONS.get(pair["reason"]),
        "heat_map": [(b, [by_names.get((a, b)) for a in names[:-1]]) for b in names[1:]]
        if 2 < len(names) <= LIST_EVERY_PAIR_UP_TO
        else None,
        "lowest_pairs": sorted(defined, key=lambda each: each["cohen_kappa"])[:LISTED_PAIRS],
        "confusion": _confusion(summary, pair),
    }


def _who(pair: Summary) -> dict[str, str]:
    return dict(zip(("first", "second"), pair["annotators"], strict=True))


def _confusion(summary: Summary, pair: Summary | None) -> list[tuple[str, list[Any]]]:
    """Rows of cells, each with the query that lists its items."""
    who = _who(pair) if pair else {}
    labels, table = summary["labels"], (pair or summary)["confusion"]

    def cell(i: int, j: int) -> dict[str, Any] | None:
        query = {"round": summary["round"], "first_label": labels[i], "second_label": labels[j]}
        shown = {"count": table[i][j], "same": i == j, "query": urlencode(query | who)}
        return shown if pair or j >= i else None

    return [(label, [cell(i, j) for j in range(len(labels))]) for i, label in enumerate(labels)]

"""Campaigns at a glance, for lists, the project's home and releases."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Sum

from annotation.models import Annotator, Campaign, Round, Selection, Tally
from annotation.services.access import campaigns_visible
from annotation.services.agreement import round_agreement
from annotation.services.queue import progress_in
from annotation.services.tallies import CELL, STATES, WORK, Topics, total, totals
from workspace.models import Ability, Member


def campaign_glances(member: Member, campaigns: Sequence[Campaign]) -> list[dict[str, Any]]:
    """Counts that betray no label. `own` is the member's progress, where they judge."""
    everyone = Annotator.objects.filter(campaign__in=campaigns)
    places = {each.campaign_id: each for each in everyone.filter(user=member.user_id)}
    teams = dict(everyone.filter(active=True).values_list("campaign").annotate(Count("pk")))
    selections = Selection.objects.filter(campaign__in=campaigns)
    sizes = dict(selections.values_list("campaign").annotate(Sum("size")))
    every_round, latest_round = _progress_topics(campaigns)
    glances = []
    for campaign in campaigns:
        place, topics = places.get(campaign.pk), every_round[campaign.pk]
        own = place and progress_in(latest_round[campaign.pk], place, teams.get(campaign.pk, 0))
        glance: dict[str, Any] = {"campaign": campaign, "own": own}
        if member.can[Ability.CURATE]:
            glance |= {
                "items": sizes.get(campaign.pk, 0),
                "decided": totals(topics, "items", STATES)["decided"],
                "judgements": totals(topics, "work", WORK)["judged"],
                "to_settle": total(topics, "attention"),
            }
        glances.append(glance)
    return glances


def campaign_glance(member: Member, campaign: Campaign) -> dict[str, Any]:
    return campaign_glances(member, [campaign])[0]


def _progress_topics(campaigns: Sequence[Campaign]) -> tuple[dict[int, Topics], dict[int, Topics]]:
    """By campaign: the counts of all its rounds, and those of its latest."""
    every: dict[int, Topics] = {campaign.pk: defaultdict(list) for campaign in campaigns}
    latest: dict[int, Topics] = {campaign.pk: defaultdict(list) for campaign in campaigns}
    numbers = {campaign.pk: campaign.round_number for campaign in campaigns}
    wanted = ["items", "work", "attention", "undealt"]
    rows = Tally.objects.filter(round__campaign__in=campaigns, topic__in=wanted).exclude(count=0)
    for row in rows.values_list("round__campaign", "round__number", "topic", *CELL):
        campaign, number, topic = row[:3]
        every[campaign][topic].append(row[3:])
        if number == numbers[campaign]:
            latest[campaign][topic].append(row[3:])
    return every, latest


def review_overview(member: Member) -> dict[str, Any]:
    campaigns = campaigns_visible(member).order_by("-pk") if member.can[Ability.JUDGE] else []
    glances = campaign_glances(member, list(campaigns))
    return {
        "campaigns": len(glances),
        "to_judge": [
            (g["campaign"], g["own"]["left"]) for g in glances if g["own"] and g["own"]["left"]
        ],
        "to_settle": [(g["campaign"], g["to_settle"]) for g in glances if g.get("to_settle")],
        "judgements": sum(
            g["judgements"] if "judgements" in g else g["own"]["done"] for g in glances
        ),
    }


def agreement_figures(member: Member) -> list[dict[str, Any]]:
    """The headline figures of every round in which some item was judged twice."""
    member.require(Ability.CURATE)
    figures = []
    rounds = Round.objects.filter(campaign__project=member.project).select_related("campaign")
    for each in rounds.order_by("campaign", "number"):
        summary = round_agreement(by=member, campaign=each.campaign, round=each)
        if summary["items"]:
            figures.append(
                {
                    "campaign": each.campaign.name,
                    "round": each.number,
                    "items": summary["items"],
                    "annotators": len(summary["annotators"]),
                    "name": summary["headline"]["name"],
                    "value": summary["headline"]["value"],
                    "fleiss_kappa": summary["fleiss_kappa"],
                    "krippendorff_alpha": summary["krippendorff_alpha"],
                }
            )
    return figures

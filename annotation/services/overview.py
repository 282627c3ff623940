"""Campaigns at a glance, for lists, the project's home and releases."""

from typing import Any

from annotation.models import Campaign, Round
from annotation.services.access import annotator_of, campaigns_visible
from annotation.services.agreement import round_agreement
from annotation.services.queue import own_progress
from annotation.services.tallies import STATES, WORK, tallies_read, total, totals
from workspace.models import Ability, Member


def campaign_glance(member: Member, campaign: Campaign) -> dict[str, Any]:
    """Counts that betray no label. `own` is the member's progress, if they judge here."""
    annotator = annotator_of(member, campaign)
    glance: dict[str, Any] = {
        "campaign": campaign,
        "own": own_progress(campaign=campaign, annotator=annotator) if annotator else None,
    }
    if member.can[Ability.CURATE]:
        rounds = campaign.rounds.values_list("pk", flat=True)
        topics = tallies_read(rounds, ["items", "work", "attention"])
        states = totals(topics, "items", STATES)
        glance |= {
            "items": sum(campaign.selections.values_list("size", flat=True)),
            "decided": states["decided"],
            "judgements": totals(topics, "work", WORK)["judged"],
            "to_settle": total(topics, "attention"),
        }
    return glance


def review_overview(member: Member) -> dict[str, Any]:
    campaigns = campaigns_visible(member).order_by("-pk") if member.can[Ability.JUDGE] else []
    glances = [campaign_glance(member, campaign) for campaign in campaigns]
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

"""The votes and agreement behind entries."""

from typing import Any, NamedTuple

from annotation.models import Item
from annotation.services import overview
from annotation.services.blindness import hidden_items
from annotation.services.votes import item_votes
from lexicon.entries.shape import Admission, Agreement
from lexicon.models import Entry
from workspace.models import Ability, Member


class Trace(NamedTuple):
    """An admission, with what its campaign still holds of it."""

    admission: Admission
    campaign: int | None
    run: int | None
    decided_by: str | None
    votes: list[dict[str, Any]]


def traces_of(*, by: Member, entry: Entry) -> list[Trace]:
    by.require(Ability.CURATE)
    admissions = entry.document.admissions
    if not admissions:
        return []
    # An entry imported from another project names that project's items.
    own = Item.objects.filter(pk__in=[a.item for a in admissions], expression__entries=entry)
    own = own.filter(campaign__project=by.project)
    visible = own.exclude(pk__in=hidden_items(by)).select_related("content", "decision__decided_by")
    items = {item.pk: item for item in visible}
    votes, traces = item_votes(items), []
    for admission in admissions:
        if item := items.get(admission.item):
            run = by.project.runs.filter(pk=item.content.data.get("origin", {}).get("run")).first()
            person = item.decision and item.decision.decided_by
            name = person.username if person and not admission.by_rule else None
            traces.append(
                Trace(admission, item.campaign_id, run.pk if run else None, name, votes[item.pk])
            )
        else:
            traces.append(Trace(admission, None, None, None, []))
    return traces


def agreement_figures(by: Member) -> list[Agreement]:
    return [
        Agreement(
            campaign=f"{each['campaign']}, round {each['round']}",
            items=each["items"],
            fleiss_kappa=each["fleiss_kappa"],
            krippendorff_alpha=each["krippendorff_alpha"],
        )
        for each in overview.agreement_figures(by)
    ]

"""A round's live agreement and progress, read from its tallies."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.core.exceptions import PermissionDenied
from django.db.models import Q, Sum
from django.utils.translation import gettext as _

from annotation.agreement import coefficients
from annotation.agreement.counts import Counts
from annotation.agreement.summary import Summary, summarise
from annotation.kinds import ITEM_KINDS
from annotation.models import Annotator, Campaign, Item, Round, Tally
from annotation.services import blindness
from annotation.services.ledger import Ledger
from annotation.services.tallies import (
    ATTENTIONS,
    REVEALING,
    STATES,
    WORK,
    Cells,
    Topics,
    tallies_read,
    total,
    totals,
)
from workspace.models import Ability, Member


def campaign_version(campaign: Campaign) -> int:
    """Rises with every change that a dashboard would show."""
    changes = Tally.objects.filter(round__campaign=campaign, topic="changes")
    return changes.aggregate(total=Sum("count"))["total"] or 0


def rounds_shown(by: Member, campaign: Campaign) -> list[Round]:
    return [each for each in campaign.rounds.all() if by.can[Ability.CURATE] or each.closed_at]


def round_agreement(*, by: Member, campaign: Campaign, round: Round) -> Summary:
    """Every figure of a round. Those that depend on labels leave out items hidden from `by`."""
    if not (by.can[Ability.CURATE] or round.closed_at):
        raise PermissionDenied(_("Annotators see agreement once the round is closed."))
    topics = tallies_read([round.pk])
    withheld = withhold(topics, by, campaign, round)
    working = {row[1] for row in topics["work"]}
    annotators = [
        annotator
        for annotator in campaign.annotators.all()
        if annotator.pk in working or (annotator.active and not round.closed_at)
    ]
    summary = _summary(campaign, annotators, topics)
    shares = sorted({row[0] for row in topics["pair"]} - {""})
    return summary | {
        "round": round.number,
        "closed": round.closed_at is not None,
        "withheld": withheld,
        "shares": {share: _summary(campaign, annotators, topics, share) for share in shares},
        "progress": _progress(campaign, topics),
        "by_annotator": [_work(campaign, annotator, topics) for annotator in annotators],
        **ITEM_KINDS[campaign.kind].figures(campaign, topics, annotators),
    }


def withhold(topics: Topics, by: Member, campaign: Campaign, round: Round) -> int:
    """Take out of `topics` what would betray the items hidden from `by`, and count those items."""
    annotator = blindness.annotator_of(by, campaign)
    if round.closed_at or annotator is None:
        return 0
    blindness.votes_seen(by, campaign)
    telling = Q(state__in=[Item.State.OPEN, Item.State.DECIDED], pending__gt=0)
    telling &= Q(votes__gt=1) | ~Q(label="")
    items = list(campaign.items.filter(telling, blindness.hidden(by, campaign), round=round))
    cells: Cells = Counter()
    for sheet in Ledger(campaign, items):
        cells.update(sheet.cells_before)
    for (_round, topic, *cell), count in cells.items():
        if topic in REVEALING:
            topics[topic].append((*cell, -count))  # type: ignore[arg-type]
    return len(items)


def _summary(
    campaign: Campaign, annotators: Sequence[Annotator], topics: Topics, share: str | None = None
) -> Summary:
    def cells(topic: str) -> Any:
        rows = [row[1:] for row in topics[topic] if share is None or row[0] == share]
        return np.array(rows, np.int64).reshape(-1, 5)

    scheme = campaign.scheme
    coincidences = cells("coincidence")[:, [0, 2, 3, 4]]
    counts = Counts.from_cells(cells("pair"), coincidences, len(scheme.labels))
    names = {annotator.pk: annotator.name for annotator in annotators}
    return summarise(counts, names, scheme.names, scheme.values, ordinal=scheme.ordinal)


def _progress(campaign: Campaign, topics: Topics) -> dict[str, Any]:
    states, work = totals(topics, "items", STATES), totals(topics, "work", WORK)
    decided = totals(topics, "decided", campaign.scheme.names)
    versions: Counter[int] = Counter()
    for row in sorted(topics["guideline"]):
        versions[row[1]] += row[-1]
    return {
        "items": sum(states.values()),
        **states,
        "judgements": work["judged"],
        "judgements_to_come": work["waiting"] + total(topics, "undealt"),
        "skips": work["skipped"],
        "revised_after_seeing": work["revised"],
        "to_settle": totals(topics, "attention", ATTENTIONS),
        "admitted": sum(decided[name] for name in campaign.scheme.admitting),
        "decided_by_person": sum(row[-1] for row in topics["decided"] if row[1]),
        "decided_on_one_vote": sum(row[-1] for row in topics["decided"] if row[2]),
        "decided_labels": decided,
        "guideline_versions": dict(versions),
    }


def _work(campaign: Campaign, annotator: Annotator, topics: Topics) -> dict[str, Any]:
    work = totals(topics, "work", WORK, annotator.pk)
    table = np.zeros((len(campaign.scheme.labels),) * 2, np.int64)
    for _share, who, _b, label, decided, count in topics["versus"]:
        if who == annotator.pk:
            table[label, decided] += count
    compared, kappa = int(table.sum()), float(coefficients.cohen_kappa(table)[0])
    return {
        "annotator": annotator.name,
        "active": annotator.active,
        "judged": work["judged"],
        "skipped": work["skipped"],
        "waiting": work["waiting"],
        "seconds_per_item": work["milliseconds"] / work["timed"] / 1000 if work["timed"] else None,
        "against_decisions": {
            "items": compared,
            "observed_agreement": int(table.trace()) / compared if compared else None,
            "cohen_kappa": None if np.isnan(kappa) else kappa,
        },
    }

"""What a campaign's decisions say about the lists that its items came from."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from annotation.models import Campaign, Selection
from annotation.rules.sampling import Band, Estimate, weighted_precision, wilson
from annotation.services.agreement import withhold
from annotation.services.tallies import tallies_read
from workspace.models import Ability, Member


def selections_with_precision(*, by: Member, campaign: Campaign) -> list[dict[str, Any]]:
    by.require(Ability.CURATE)
    topics = tallies_read(campaign.rounds.values_list("pk", flat=True), ["sample"])
    withhold(topics, by, campaign, campaign.round)
    found = []
    for selection in campaign.selections.select_related("job"):
        cells: Counter[tuple[int, int]] = Counter()
        for _share, owner, band, admitted, _j, count in topics["sample"]:
            if owner == selection.pk:
                cells[band, admitted] += count
        found.append(
            {
                "id": selection.pk,
                "method": selection.method,
                "description": selection.description,
                "items": selection.size,
                "details": selection.details,
                "job": selection.job_id,
                "precision": _estimates(selection, cells),
            }
        )
    return found


def _estimates(selection: Selection, cells: Counter[tuple[int, int]]) -> list[dict[str, Any]]:
    def counted(bands: Iterable[int]) -> tuple[int, int]:
        bands = list(bands)
        admitted = sum(cells[band, 1] for band in bands)
        return admitted, admitted + sum(cells[band, 0] for band in bands)

    def row(name: str, bands: Iterable[int], estimate: Estimate | None = None) -> dict[str, Any]:
        admitted, decided = counted(bands)
        estimate = estimate if name == "weighted" else wilson(admitted, decided)
        return {
            "of": name,
            "decided": decided,
            "admitted": admitted,
            "precision": estimate and estimate.precision,
            "interval": estimate and estimate.interval,
        }

    used = {band for band, _ in cells}
    if selection.method == "pool":
        measures = enumerate(selection.details["measures"])
        return [row(name, (band for band in used if band >> bit & 1)) for bit, name in measures]
    if selection.method == "stratified":
        bands = list(enumerate(selection.details["bands"]))
        strata = [Band(band["population"], *counted([n])[::-1]) for n, band in bands]
        whole = row("weighted", used, weighted_precision(strata))
        return [whole] + [row(f"frequency from {band['from']}", [n]) for n, band in bands]
    return [row("all", used)]

"""An item's votes, as plain data for the later stages to keep."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from annotation.models import Assignment
from workspace.prepared import prepared


def item_votes(item_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    """Each item's current votes. Whoever shows them must ask `blindness` first."""
    votes: dict[int, list[dict[str, Any]]] = {item: [] for item in item_ids}
    for item, name, label, answers, comment in _votes(item_ids):
        votes[item].append(
            {"annotator": name, "label": label, "answers": answers, "comment": comment}
        )
    return votes


@prepared
def _votes(item_ids: Collection[int]) -> QuerySet[Any, Any]:
    seats = Assignment.objects.filter(item__in=item_ids, state=Assignment.State.JUDGED)
    columns = ("item", "annotator__name", "label", "answers", "comment")
    return seats.order_by("annotator").values_list(*columns)

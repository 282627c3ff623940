"""What a project's campaigns have said of its expressions."""

import polars as pl
from django.db.models import Count, QuerySet, Sum

from annotation.models import Assignment, Campaign, Item
from workspace.models import Project

SCHEMA = pl.Schema({"expression": pl.String(), "admitted": pl.Boolean()})


def teaching_campaigns(project: Project) -> dict[int, set[str]]:
    """The admitting labels of each campaign whose labels tell good expressions from bad."""
    found = {}
    for campaign in Campaign.objects.filter(project=project, kind="expression"):
        admitting = {label.name for label in campaign.scheme.labels if label.admits}
        if 0 < len(admitting) < len(campaign.scheme.labels):
            found[campaign.pk] = admitting
    return found


def votes_of(project: Project) -> pl.DataFrame:
    """`expression`, `admitted`, `order` and `complete`. A decision stands in for all votes.

    Only what is `complete` may shape anything that people see. An item that still waits for a vote
    would otherwise give a colleague's answer away.
    """
    admitting, rows = teaching_campaigns(project), []
    items = _started(admitting).order_by("dealt_at", "position")
    seats = Assignment.objects.filter(
        item__in=items.filter(label="").order_by(), state=Assignment.State.JUDGED
    )
    cast: dict[int, list[str]] = {}
    for item, label in seats.values_list("item", "label"):
        cast.setdefault(item, []).append(label)
    fields = ("pk", "campaign", "expression__key", "label", "pending")
    for item, campaign, key, decided, pending in items.values_list(*fields):
        for label in [decided] if decided else cast.get(item, []):
            rows.append((key, label in admitting[campaign], bool(decided), not pending))
    schema = SCHEMA | {"decided": pl.Boolean(), "complete": pl.Boolean()}
    return pl.DataFrame(rows, schema=schema, orient="row").with_row_index("order")


def votes_version(project: Project) -> tuple[int, int]:
    """Changes whenever the complete votes may have."""
    complete = _started(teaching_campaigns(project)).filter(pending=0)
    found = complete.aggregate(count=Count("pk"), versions=Sum("version"))
    return found["count"], found["versions"] or 0


def _started(campaigns: dict[int, set[str]]) -> QuerySet[Item]:
    states = [state for state in Item.State if state != Item.State.QUEUED]
    return Item.objects.filter(campaign__in=campaigns, state__in=states, expression__isnull=False)

"""A campaign's raw judgements, as a table."""

import json
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from annotation.models import Campaign, Judgement
from annotation.services import blindness
from workspace.errors import InputError
from workspace.models import Ability, Member
from workspace.tables import write_table
from workspace.tables.writing import MAX_SHEET_ROWS

FORMATS = ("csv", "tsv", "xlsx")
ROWS_AT_ONCE = 5_000
_COMMON = {
    "item": "item_id",
    "expression": "item__text",
    "round": "item__round__number",
    "annotator": "annotator__name",
}
_DETAILS = {
    name: name for name in ("comment", "flag", "milliseconds", "guideline_version", "answers")
}
# `label` is the one that agreement counts, so `phrasewright agreement` repeats the live figures.
CURRENT_COLUMNS = (
    _COMMON
    | {
        "label": "blind_label",
        "latest_label": "label",
        "state": "state",
        "decision": "item__label",
        "time": "answered_at",
    }
    | _DETAILS
)
LOG_COLUMNS = (
    _COMMON
    | {"action": "action", "label": "label", "blind": "blind", "time": "created_at"}
    | _DETAILS
)


def judgements_export(
    *, by: Member, campaign: Campaign, format: str, round: int | None = None, log: bool = False
) -> Iterator[bytes]:
    """Current answers, or with `log` every judgement ever made, changes and undos included."""
    by.require(Ability.CURATE)
    rows: Any = campaign.assignments.exclude(answered_at=None)
    if log:
        rows = Judgement.objects.filter(annotator__campaign=campaign)
    rows = rows.exclude(item__in=campaign.items.filter(blindness.hidden(by, campaign)))
    if round:
        rows = rows.filter(item__round__number=round)
    ids = array("q", rows.order_by("pk").values_list("pk", flat=True).iterator())
    # Said now, since a refusal in mid-download would only break it off.
    if format == "xlsx" and len(ids) >= MAX_SHEET_ROWS:
        cause = _("Excel holds at most %(limit)s rows. Choose CSV, or one round.")
        raise InputError(cause % {"limit": f"{MAX_SHEET_ROWS:,}"})
    blindness.votes_seen(by, campaign)
    columns = LOG_COLUMNS if log else CURRENT_COLUMNS
    return write_table(list(columns), _in_pages(rows.model, ids, columns), format)


def _in_pages(model: Any, ids: Sequence[int], columns: dict[str, str]) -> Iterator[list[Any]]:
    """A query for each page, so that a slow download holds no cursor open."""
    # As text, the time (in UTC) and the answers are spared Django's slower conversions.
    selected = [
        Cast(source, TextField()) if name in ("time", "answers") else source
        for name, source in columns.items()
    ]
    for start in range(0, len(ids), ROWS_AT_ONCE):
        page = model.objects.filter(pk__in=list(ids[start : start + ROWS_AT_ONCE])).order_by("pk")
        for *cells, time, comment, flag, milliseconds, version, answers in page.values_list(
            *selected
        ):
            stamp = f"{time[:10]}T{time[11:19]}+00:00"
            extra = "" if answers == "{}" else json.dumps(json.loads(answers), ensure_ascii=False)
            yield [*cells, stamp, comment, "yes" if flag else "", milliseconds, version, extra]

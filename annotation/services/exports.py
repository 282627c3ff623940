"""A campaign's raw judgements, as a table."""

import json
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from annotation.models import Assignment, Campaign, Judgement
from annotation.services import blindness
from workspace.errors import InputError
from workspace.models import Ability, Member
from workspace.tables import write_table
from workspace.tables.writing import MAX_SHEET_ROWS, Cell

FORMATS = ("csv", "tsv", "xlsx")
ROWS_AT_ONCE = 5_000
_COMMON = ("item", "expression", "round", "annotator")
_DETAILS = ("time", "comment", "flag", "milliseconds", "guideline_version", "answers")
# `label` is the one that agreement counts, so `phrasewright agreement` repeats the live figures.
CURRENT_COLUMNS = (*_COMMON, "label", "latest_label", "state", "decision", *_DETAILS)
LOG_COLUMNS = (*_COMMON, "action", "label", "blind", *_DETAILS)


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
    header = LOG_COLUMNS if log else CURRENT_COLUMNS
    return write_table(header, _table_rows(campaign, ids, log), format)


def _table_rows(campaign: Campaign, ids: Sequence[int], log: bool) -> Iterator[tuple[Cell, ...]]:
    # Joined to each page instead, all the items would be read for every one.
    listed = campaign.items.values_list("pk", "text", "round__number", "label")
    items: dict[int, Any] = {item: rest for item, *rest in listed.iterator()}
    names = dict(campaign.annotators.values_list("pk", "name"))
    for item, who, *own, time, comment, flag, milliseconds, version, answers in _answers(ids, log):
        text, round, decision = items[item]
        stamp = f"{time[:10]}T{time[11:19]}+00:00"
        extra = "" if answers == "{}" else json.dumps(json.loads(answers), ensure_ascii=False)
        details = (stamp, comment, "yes" if flag else "", milliseconds, version, extra)
        yield (item, text, round, names[who], *(own if log else [*own, decision]), *details)


def _answers(ids: Sequence[int], log: bool) -> Iterator[Any]:
    """A query for each page, so that a slow download holds no cursor open."""
    model: Any = Judgement if log else Assignment
    own = ("action", "label", "blind") if log else ("blind_label", "label", "state")
    # As text, the time (in UTC) and the answers are spared Django's slower conversions.
    time = Cast("created_at" if log else "answered_at", TextField())
    rest = ("comment", "flag", "milliseconds", "guideline_version", Cast("answers", TextField()))
    for start in range(0, len(ids), ROWS_AT_ONCE):
        page = model.objects.filter(pk__in=list(ids[start : start + ROWS_AT_ONCE])).order_by("pk")
        yield from page.values_list("item", "annotator", *own, time, *rest)

"""Rounds. One is open at a time; closing it freezes its agreement figures."""

import random
from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Campaign, Content, Deck, Item, Round
from annotation.rules.dealing import overlaps
from annotation.services.campaigns import checked_overlap
from annotation.services.ledger import (
    BATCH,
    RELEASED,
    WAITING,
    active_annotators,
    editing,
)
from annotation.services.selections import choice_store
from annotation.services.sources import Choice, Draft, check_size
from annotation.services.tallies import queued, tallies_add, tallies_touch
from annotation.signals import announce_change
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Member
from workspace.pacing import paced

DEFAULT_CALIBRATION = 50
MOVED_AT_ONCE = 5_000


def reserve(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(state=Item.State.QUEUED, round=None, dealt_at=None)


def round_close(*, by: Member, campaign: Campaign) -> Round:
    """Items that nobody has touched go to the reserve; those short of votes, to adjudication."""
    by.require(Ability.CURATE)
    current = campaign.round
    with transaction.atomic():
        Deck.objects.select_for_update().get(round=current)  # wait for a deal in progress
        Round.objects.filter(pk=current.pk, closed_at=None).update(closed_at=timezone.now())
    current.refresh_from_db()
    _put_in_reserve(current)
    unfinished = Item.objects.filter(round=current, pending__gt=0)
    for batch in paced(list(unfinished.values_list("pk", flat=True)), BATCH):
        with editing(campaign, batch) as ledger:
            for sheet in ledger:
                untouched = not any(seat.answered_at for seat in sheet.seats.values())
                if untouched and not sheet.item.label:
                    ledger.unseat(sheet)
                    sheet.item.round_id = None
                    continue
                sheet.item.dealt_at = sheet.item.dealt_at or current.closed_at
                for seat in sheet.having(WAITING):
                    seat.state = RELEASED
    tallies_touch(current.pk)
    return current


def round_start(
    *,
    by: Member,
    campaign: Campaign,
    calibration: bool = False,
    size: int | None = None,
    overlap: int | None = None,
    overlap_share: float | None = None,
    again: Sequence[str] = (),
    again_disputed: bool = False,
) -> Round:
    """Close the open round and start the next, on items from the reserve or on earlier ones.

    Items that had a vote for a label in `again`, or differing votes, come back as new items.
    """
    by.require(Ability.CURATE)
    team = len(active_annotators(campaign))
    wanted = overlap or (team if calibration else min(campaign.overlap, team))
    checked_overlap(max(wanted, 1), team)
    repeated = _to_repeat(campaign, again, again_disputed) if again or again_disputed else None
    fresh = campaign.items.filter(votes=0, label="", pending__gt=0)
    if not (fresh.exists() if repeated is None else repeated.drafts):
        raise InputError(_("There are no items for a new round. Add some first."))
    previous = round_close(by=by, campaign=campaign)
    with transaction.atomic():
        latest = Campaign.objects.filter(pk=campaign.pk, round_number=previous.number)
        if not latest.update(round_number=F("round_number") + 1):
            raise ConflictError(_("Someone else has just started a new round."))
        campaign.round_number = previous.number + 1
        if overlap_share is None:
            overlap_share = 1 if calibration else campaign.overlap_share
        campaign.round = started = Round.objects.create(
            campaign=campaign,
            number=campaign.round_number,
            calibration=calibration,
            overlap=wanted,
            overlap_share=overlap_share,
        )
        Deck.objects.create(round=started)
        if repeated:
            del repeated.drafts[size or len(repeated.drafts) :]
            choice_store(
                by=by, campaign=campaign, choice=repeated, calibration=len(repeated.drafts)
            )
    if not repeated:
        _draw_from_reserve(campaign, size or (DEFAULT_CALIBRATION if calibration else None))
    return started


def _put_in_reserve(closed: Round) -> None:
    """The items that were never dealt. They may be very many, and have no seats to look at."""
    undealt = Item.objects.filter(round=closed, dealt_at=None, label="")
    for batch in paced(list(undealt.values_list("pk", flat=True)), MOVED_AT_ONCE):
        with transaction.atomic():
            moving = _still_queued(batch, closed.pk)
            Item.objects.filter(pk__in=moving).update(round=None)
            tallies_add(queued(closed.pk, moving.items(), -1))


def _draw_from_reserve(campaign: Campaign, size: int | None) -> None:
    into = campaign.round
    ids = list(reserve(campaign).order_by("position").values_list("pk", flat=True))
    if size and size < len(ids):
        ids = random.Random(into.pk).sample(ids, size) if into.calibration else ids[:size]
    drawn = overlaps(len(ids), into.overlap, into.overlap_share, into.pk)
    wanted = dict(zip(ids, drawn, strict=True))
    for batch in paced(ids, MOVED_AT_ONCE):
        with transaction.atomic():
            Deck.objects.select_for_update().get(round=into)  # closing takes this lock too
            if Round.objects.get(pk=into.pk).closed_at:
                break
            moving = [(item, wanted[item]) for item in _still_queued(batch, None)]
            for overlap in {into.overlap, 1}:
                alike = Item.objects.filter(pk__in=[i for i, n in moving if n == overlap])
                alike.update(round=into, overlap=overlap, pending=overlap)
            tallies_add(queued(into.pk, moving))
    announce_change(campaign)


def _still_queued(ids: Sequence[int], round_id: int | None) -> dict[int, int]:
    """Lock these items, and give the overlap of each that is still undealt in that round."""
    locked = Item.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk")
    rows = locked.values_list("pk", "overlap", "round", "state")
    return {pk: n for pk, n, *place in rows if place == [round_id, Item.State.QUEUED]}


def _to_repeat(campaign: Campaign, labels: Sequence[str], disputed: bool) -> Choice:
    names = [campaign.scheme.label(label).name for label in labels]
    voted = campaign.assignments.filter(label__in=names).values("item")
    wanted = Q(item__in=voted) | (~Q(item__dispute="") if disputed else Q())
    contents = Content.objects.filter(wanted, item__campaign=campaign).order_by("item__position")
    check_size(contents.count())
    columns = ("item__expression__key", "item__text", "data")
    drafts = {
        (key, text, data.get("place")): Draft(key, text, content=data)
        for key, text, data in contents.values_list(*columns)
    }
    reasons = [_("differing votes")] * disputed + [f"“{name}”" for name in names]
    description = _("Judged again, having had %(votes)s") % {"votes": _(" or ").join(reasons)}
    return Choice("again", description, list(drafts.values()))

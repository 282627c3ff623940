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
    RELEASED,
    WAITING,
    active_annotators,
    editing,
    in_batches,
)
from annotation.services.rows import update_rows
from annotation.services.selections import choice_store, count_in
from annotation.services.sources import Choice, Draft, check_size
from annotation.services.tallies import tallies_touch
from annotation.signals import announce_change
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Member

DEFAULT_CALIBRATION = 50


def reserve(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(round=None)


def round_close(*, by: Member, campaign: Campaign) -> Round:
    """Items that nobody has touched go to the reserve; those short of votes, to adjudication."""
    by.require(Ability.CURATE)
    current = campaign.round
    with transaction.atomic():
        Deck.objects.select_for_update().get(round=current)  # wait for a deal in progress
        Round.objects.filter(pk=current.pk, closed_at=None).update(closed_at=timezone.now())
    current.refresh_from_db()
    unfinished = Item.objects.filter(round=current, pending__gt=0)
    for batch in in_batches(unfinished):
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
        else:
            _draw_from_reserve(campaign, size or (DEFAULT_CALIBRATION if calibration else None))
    return started


def _draw_from_reserve(campaign: Campaign, size: int | None) -> None:
    into = campaign.round
    items = list(reserve(campaign).select_for_update(no_key=True).order_by("position"))
    if size and size < len(items):
        items = random.Random(into.pk).sample(items, size) if into.calibration else items[:size]
    wanted = overlaps(len(items), into.overlap, into.overlap_share, into.pk)
    for item, overlap in zip(items, wanted, strict=True):
        item.round_id, item.overlap, item.pending = into.pk, overlap, overlap
    update_rows(items, ("round_id", "overlap", "pending"))
    count_in(campaign, items)
    announce_change(campaign)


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

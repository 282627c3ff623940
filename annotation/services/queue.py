"""Each annotator's queue. Items are dealt a few at a time, so the rest can still be reordered."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import cache
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.kinds import ITEM_KINDS
from annotation.models import Annotator, Assignment, Campaign, Deck, Item
from annotation.rules.dealing import Dealer
from annotation.services.access import judging_as
from annotation.services.ledger import RELEASED, WAITING, active_annotators, editing
from annotation.services.tallies import WORK, Topics, tallies_read, total, totals
from workspace.models import Member
from workspace.prepared import prepared

DEFAULT_NEXT = 5
MAX_NEXT = 100
DEAL_AHEAD = 10
# A large team is dealt to little and often, since a long deal holds up other requests.
USUAL_DEAL = 40
REORDER_BATCH = 5_000
# Each gives, by item id, the probability that the item will be admitted.
SUGGESTERS: list[Callable[[Campaign, list[int]], Mapping[int, float]]] = []


def next_items(
    *, by: Member, campaign: Campaign, limit: int = DEFAULT_NEXT
) -> list[dict[str, Any]]:
    """The first items of the member's queue. They stay there until they are answered."""
    annotator = judging_as(by, campaign)
    rows = _first_waiting(limit)(annotator.pk)
    if len(rows) < limit and not campaign.round.closed_at:
        wanted = limit - len(rows) + DEAL_AHEAD
        dealt = _deal(campaign, annotator, wanted, urgent=not rows)
        if dealt or (not rows and _take_over(campaign, annotator, limit)):
            rows = _first_waiting(limit)(annotator.pk)
    kind = ITEM_KINDS[campaign.kind]
    items = [{"item": item, **kind.shown(content)} for item, content in rows]
    for suggest in SUGGESTERS if campaign.show_suggestions and items else ():
        chances = suggest(campaign, [item["item"] for item in items])
        for item in items:
            item["suggestion"] = chances.get(item["item"])
    return items


def own_progress(*, campaign: Campaign, annotator: Annotator) -> dict[str, int]:
    topics = tallies_read([campaign.round.pk], ["work", "undealt"])
    return progress_in(topics, annotator, len(active_annotators(campaign)))


def progress_in(topics: Topics, annotator: Annotator, team: int) -> dict[str, int]:
    """`left` includes the annotator's even share of the items not yet dealt."""
    work, undealt = totals(topics, "work", WORK, annotator.pk), total(topics, "undealt")
    share = -(-undealt // max(team, 1)) if annotator.active else 0
    return {"done": work["judged"] + work["skipped"], "left": work["waiting"] + share}


def undealt_items(campaign: Campaign) -> QuerySet[Item]:
    return Item.objects.filter(round=campaign.round, dealt_at=None).order_by("position")


def queue_reorder(*, places: Mapping[int, tuple[float, str]]) -> None:
    """Give items a new (position, share). Any that were dealt meanwhile keep theirs."""
    rows = [(position, share, item) for item, (position, share) in sorted(places.items())]
    for start in range(0, len(rows), REORDER_BATCH):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {Item._meta.db_table} SET position = %s, share = %s "
                "WHERE id = %s AND dealt_at IS NULL",
                rows[start : start + REORDER_BATCH],
            )


@cache
def _first_waiting(limit: int) -> Callable[[int], list[Any]]:
    @prepared
    def query(annotator_id: int) -> QuerySet[Any, Any]:
        waiting = Assignment.objects.filter(annotator=annotator_id, state=WAITING)
        return waiting.order_by("position").values_list("item_id", "item__content__data")[:limit]

    return query


@prepared
def _any_undealt(round_id: int) -> QuerySet[Any, Any]:
    return Item.objects.filter(round=round_id, dealt_at=None).values_list("pk")[:1]


@prepared
def _deck(round_id: int) -> QuerySet[Deck]:
    return Deck.objects.select_for_update().filter(round=round_id)


@prepared
def _deck_if_free(round_id: int) -> QuerySet[Deck]:
    return Deck.objects.select_for_update(skip_locked=True).filter(round=round_id)


def _deal(campaign: Campaign, annotator: Annotator, wanted: int, *, urgent: bool) -> bool:
    """Deal to the whole team until `annotator` has enough. False if there was nothing to deal."""
    round_id = campaign.round.pk
    if not _any_undealt(round_id):
        # Somebody else may just have dealt the last items, some of them to this annotator.
        return urgent and bool(_first_waiting(1)(annotator.pk))
    with transaction.atomic():
        deck = next(iter((_deck if urgent else _deck_if_free)(round_id)), None)
        if deck is None or campaign.rounds.filter(pk=deck.pk).exclude(closed_at=None).exists():
            return False
        if urgent and _first_waiting(1)(annotator.pk):
            return True
        team = active_annotators(campaign)
        dealer, hands, got = Dealer(team, deck.state), {}, 0
        undealt = undealt_items(campaign).values_list("pk", "overlap")
        for item, overlap in undealt[: (wanted + 2) * len(team)]:
            hands[item] = dealer.deal(overlap)
            got += annotator.pk in hands[item]
            if got >= wanted or (got and len(hands) >= max(USUAL_DEAL, 2 * wanted)):
                break
        deck.state = dealer.state
        deck.save(update_fields=["state"])
        with editing(campaign, Item.objects.filter(pk__in=hands)) as ledger:
            for sheet in ledger:
                if sheet.item.dealt_at is None and sheet.item.round_id == deck.pk:
                    for member in hands[sheet.item.pk]:
                        sheet.seat(member)
    return True


def _take_over(campaign: Campaign, annotator: Annotator, wanted: int) -> bool:
    """Move items to `annotator` from colleagues who have stopped working."""
    since = timezone.now() - timedelta(hours=campaign.hand_on_hours)
    if campaign.round.created_at > since:
        return False  # nothing was dealt so long ago, and the search below is not cheap
    lately = Assignment.objects.filter(annotator=OuterRef("pk"), answered_at__gte=since)
    away = campaign.annotators.filter(~Exists(lately)).exclude(pk=annotator.pk)
    mine = Assignment.objects.filter(item=OuterRef("item"), annotator=annotator)
    abandoned = Assignment.objects.filter(
        ~Exists(mine), annotator__in=away, state=WAITING, dealt_at__lt=since
    )
    # From the far end of their queue, in case they come back to its start.
    holders = dict(abandoned.order_by("-position").values_list("item", "annotator")[:wanted])
    if not holders:
        return False
    with editing(campaign, Item.objects.filter(pk__in=holders)) as ledger:
        for sheet in ledger:
            seat = sheet.seats.get(holders[sheet.item.pk])
            if seat and seat.state == WAITING and annotator.pk not in sheet.seats:
                seat.state = RELEASED
                sheet.seat(annotator.pk)
    return True

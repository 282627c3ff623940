"""The one path by which items change.

Within `editing`, a service changes seats or sets a decision. On the way out the ledger applies the
admission rule, saves what differs, tells the later stages and corrects the live counts, all in
one transaction.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.kinds import ITEM_KINDS
from annotation.models import Annotator, Assignment, Campaign, Decision, Item, Judgement
from annotation.rules.dealing import stand_ins
from annotation.services.rows import create_rows, insert_rows, update_rows
from annotation.services.tallies import LANES, Cells, contribution, tallies_add
from annotation.signals import DecisionChange, announce_change, decisions_changed
from workspace.models import User
from workspace.prepared import prepared

# SQLite has one writer at a time, so long work commits this many items at once.
BATCH = 250
ITEM_FIELDS = (
    *("round_id", "overlap", "dealt_at", "state", "votes", "pending", "attention", "dispute"),
    *("decision_id", "label", "by_person", "version"),
)
SEAT_FIELDS = (
    *("state", "label", "blind_label", "answers", "comment", "flag", "milliseconds"),
    *("kept_answers", "guideline_version", "dealt_at", "answered_at"),
)
_item_values, _seat_values = attrgetter(*ITEM_FIELDS), attrgetter(*SEAT_FIELDS)
WAITING, JUDGED, SKIPPED, RELEASED = Assignment.State.values


class Sheet:
    """A locked item with its seats, by annotator id."""

    def __init__(self, campaign: Campaign, item: Item, seats: Sequence[Assignment]) -> None:
        self.campaign, self.item = campaign, item
        self.seats = {seat.annotator_id: seat for seat in seats}
        self.decision: Decision | None = None  # a new one, to be saved
        self.cells_before = contribution(campaign, item, seats)
        self.item_before, self.label_before = _item_values(item), item.label
        self.seats_before = {seat.pk: _seat_values(seat) for seat in seats}
        self._votes_before, self._flags_before = self._votes(), self._flags()

    def having(self, *states: str) -> list[Assignment]:
        return [seat for seat in self.seats.values() if seat.state in states]

    @property
    def empty_seats(self) -> int:
        return self.item.overlap - len(self.having(WAITING, JUDGED))

    def seat(self, annotator_id: int) -> Assignment:
        """Put the item in this annotator's queue."""
        item, now = self.item, timezone.now()
        item.dealt_at = item.dealt_at or now
        if annotator_id not in self.seats:
            self.seats[annotator_id] = Assignment(
                campaign_id=item.campaign_id,
                item_id=item.pk,
                annotator_id=annotator_id,
                position=item.position,
            )
        seat = self.seats[annotator_id]
        seat.state, seat.dealt_at = WAITING, now
        return seat

    def decide(self, decision: Decision) -> None:
        decision.item, decision.votes = self.item, len(self.having(JUDGED))
        self.decision = decision
        self.item.label, self.item.by_person = decision.label, not decision.rule

    def reopen(self) -> None:
        self.item.decision_id, self.item.label, self.item.by_person = None, "", False
        self.decision = None

    def settle(self) -> None:
        """Bring the item's state and decision into line with its seats."""
        item, votes = self.item, self.having(JUDGED)
        dealt = item.dealt_at is not None
        item.votes = len(votes)
        item.pending = len(self.having(WAITING)) if dealt else item.overlap
        pair = ITEM_KINDS[self.campaign.kind].dispute(self.campaign, votes)
        item.dispute = "{}-{}".format(*pair) if pair else ""
        changed = self._votes() != self._votes_before
        if changed and not item.by_person:
            self.reopen()
        if not item.label and item.votes >= item.overlap:
            self._apply_rule(votes)
        if item.label:
            item.state = Item.State.DECIDED
        elif item.pending:
            item.state = Item.State.OPEN if dealt else Item.State.QUEUED
        else:
            item.state = Item.State.UNSETTLED
        item.attention = self._attention()
        if changed or self.decision or item.label != self.label_before:
            item.version += 1

    def _apply_rule(self, votes: list[Assignment]) -> None:
        campaign, kind = self.campaign, ITEM_KINDS[self.campaign.kind]
        if label := kind.by_rule(campaign, votes):
            answers = kind.merged_answers(campaign, label, votes)
            self.decide(
                Decision(label=label.name, admits=label.admits, answers=answers, rule=campaign.rule)
            )

    def _attention(self) -> str:
        item = self.item
        if item.state == Item.State.UNSETTLED:
            short = item.votes < item.overlap and not item.dispute
            return Item.Attention.SHORT if short else Item.Attention.DISAGREEMENT
        if not item.by_person:
            return Item.Attention.FLAGGED if self._flags() else ""
        if self.decision:
            return ""
        before, now = self._votes_before, self._votes()
        news = [now.get(who) for who in before | now if before.get(who) != now.get(who)]
        agrees = ITEM_KINDS[self.campaign.kind].agrees
        if any(vote is None or not agrees(item, *vote) for vote in news):
            return Item.Attention.CHANGED
        return Item.Attention.FLAGGED if self._flags() - self._flags_before else item.attention

    def _votes(self) -> dict[int, tuple[str, Any]]:
        return {seat.annotator_id: (seat.label, seat.answers) for seat in self.having(JUDGED)}

    def _flags(self) -> set[int]:
        return {seat.annotator_id for seat in self.having(JUDGED, SKIPPED) if seat.flag}


class Ledger:
    def __init__(self, campaign: Campaign, items: Sequence[Item]) -> None:
        self.campaign = campaign
        seats: dict[int, list[Assignment]] = {item.pk: [] for item in items}
        dealt = [item.pk for item in items if item.dealt_at]
        for start in range(0, len(dealt), 10 * BATCH):
            for seat in _seats(dealt[start : start + 10 * BATCH]):
                seats[seat.item_id].append(seat)
        self.sheets = {item.pk: Sheet(campaign, item, seats[item.pk]) for item in items}
        self.judgements: list[Judgement] = []
        self._unseated: list[int] = []

    def __iter__(self) -> Iterator[Sheet]:
        return iter(self.sheets.values())

    @cached_property
    def team(self) -> list[int]:
        return active_annotators(self.campaign)

    def fill(self, sheet: Sheet) -> None:
        """Give an item's empty seats to annotators who have not had it."""
        had = {seat.annotator_id for seat in sheet.having(WAITING, JUDGED, SKIPPED)}
        free = [annotator for annotator in self.team if annotator not in had]
        for annotator in stand_ins(sheet.item.pk, free, sheet.empty_seats):
            sheet.seat(annotator)

    def unseat(self, sheet: Sheet) -> None:
        """Take back an item that nobody has answered, as if it had never been dealt."""
        self._unseated += [seat.pk for seat in sheet.seats.values()]
        sheet.seats, sheet.item.dealt_at = {}, None

    def save(self, user: User | None = None) -> None:
        for sheet in self:
            sheet.settle()
        create_rows([sheet.decision for sheet in self if sheet.decision])
        cells: Cells = Counter()
        items, new_seats, changed_seats, changes = [], [], [], []
        for sheet in self:
            item, seats = sheet.item, list(sheet.seats.values())
            if sheet.decision:
                item.decision = sheet.decision
            if _item_values(item) != sheet.item_before:
                items.append(item)
            new_seats += [seat for seat in seats if not seat.pk]
            changed_seats += [
                seat
                for seat in seats
                if seat.pk and _seat_values(seat) != sheet.seats_before[seat.pk]
            ]
            if sheet.decision or item.label != sheet.label_before:
                before = sheet.label_before
                admitted = bool(before) and self.campaign.scheme.label(before).admits
                item.campaign = self.campaign
                changes.append(DecisionChange(item, sheet.decision, admitted))
            cells.update(contribution(self.campaign, item, seats))
            cells.subtract(sheet.cells_before)
        if self._unseated:
            Assignment.objects.filter(pk__in=self._unseated).delete()
        insert_rows(self.judgements)
        insert_rows(new_seats)
        update_rows(changed_seats, SEAT_FIELDS)
        update_rows(items, ITEM_FIELDS)
        if changes:
            labels_before = {sheet.item.pk: sheet.label_before for sheet in self}
            decisions_changed.send(
                Decision,
                campaign=self.campaign,
                changes=changes,
                user=user,
                labels_before=labels_before,
            )
        for round_id in {cell[0] for cell in cells}:
            cells[round_id, "changes", "", 0, 0, 0, min(self.sheets) % LANES] = 1
        tallies_add(cells)
        if self.judgements or changes:
            announce_change(self.campaign)


@contextmanager
def editing(
    campaign: Campaign, items: QuerySet[Item] | Collection[int], user: User | None = None
) -> Iterator[Ledger]:
    """Lock these items, given as a query or by id. `user` is whoever decides, if a person does."""
    with transaction.atomic():
        locked = _locking(items) if isinstance(items, QuerySet) else _locked(campaign.pk, items)
        ledger = Ledger(campaign, list(locked))
        yield ledger
        ledger.save(user)


def _locking(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.select_for_update(of=["self"], no_key=True).order_by("pk")


@prepared
def _locked(campaign_id: int, ids: Collection[int]) -> QuerySet[Item]:
    return _locking(Item.objects.filter(pk__in=ids, campaign=campaign_id))


@prepared
def _seats(item_ids: Collection[int]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item__in=item_ids).order_by("annotator_id")


def active_annotators(campaign: Campaign) -> list[int]:
    team = Annotator.objects.filter(campaign=campaign, active=True)
    return list(team.values_list("pk", flat=True))

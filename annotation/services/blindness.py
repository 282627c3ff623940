"""Who may see votes and decisions, and what follows once they have.

An item is hidden from an annotator of its campaign, whatever their role, until they have answered
it or it needs no more votes: until then it is theirs to judge, or may be handed on to them.
"""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils import timezone

from annotation.models import Annotator, Assignment, Campaign, Item
from annotation.services.access import annotator_of
from workspace.models import Member

ANSWERED = (Assignment.State.JUDGED, Assignment.State.SKIPPED)


def hidden(member: Member, campaign: Campaign) -> Q:
    """The condition on items whose votes, comments and decision the member may not see."""
    annotator = annotator_of(member, campaign)
    return _awaiting([annotator.pk]) if annotator and annotator.active else Q(pk__in=[])


def hidden_items(member: Member) -> QuerySet[Item]:
    """Decided items, across the project, whose decision the member may not know yet."""
    places = dict(_places(member).filter(active=True).values_list("pk", "campaign_id"))
    decided = Item.objects.filter(campaign__in=places.values(), state=Item.State.DECIDED)
    return decided.filter(_awaiting(places)) if places else Item.objects.none()


def hidden_expressions(member: Member) -> set[int]:
    """The ids of expressions whose entries the member may not see yet."""
    items = hidden_items(member).filter(campaign__kind="expression")
    return set(items.values_list("expression_id", flat=True))


def expressions_seen(member: Member, expression_ids: Collection[int] | None = None) -> None:
    """Record that the member was shown these expressions' entries, or all entries."""
    if places := list(_places(member).values_list("pk", flat=True)):
        seats = Assignment.objects.filter(annotator__in=places, item__state=Item.State.DECIDED)
        if expression_ids is not None:
            seats = seats_at(seats, Item.objects.filter(expression__in=expression_ids))
        _mark(seats)


def votes_seen(member: Member, campaign: Campaign, item_ids: Collection[int] | None = None) -> None:
    """Record that the member was shown these items' votes, or figures that betray any item's."""
    if annotator := annotator_of(member, campaign):
        seats = Assignment.objects.filter(annotator=annotator)
        _mark(seats if item_ids is None else seats_at(seats, item_ids))


def seats_at(seats: QuerySet[Assignment], items: Iterable[Any]) -> QuerySet[Assignment]:
    # Apart, or SQLite would go through all of an annotator's seats to find these.
    return Assignment.objects.filter(pk__in=seats.filter(item__in=items))


def _places(member: Member) -> QuerySet[Annotator]:
    return Annotator.objects.filter(user_id=member.user_id, campaign__project_id=member.project_id)


def _awaiting(annotators: Collection[int]) -> Q:
    answered = Assignment.objects.filter(
        item=OuterRef("pk"), annotator__in=annotators, state__in=ANSWERED
    )
    # Not EXISTS, for which Postgres would first read every answer that they ever gave.
    unanswered = Q(dealt_at=None) | Q(IsNull(Subquery(answered.values("pk")[:1]), True))
    return Q(pending__gt=0) & unanswered


def _mark(seats: QuerySet[Assignment]) -> None:
    something_to_see = (
        Q(item__votes__gt=1)
        | Q(item__by_person=True)
        | (Q(item__votes=1) & ~Q(state=Assignment.State.JUDGED))
    )
    shown = Q(state__in=ANSWERED) | Q(item__pending=0)
    unseen = seats.filter(something_to_see, shown, seen_at=None)
    # Asking first spares a page that only reads from waiting for SQLite's write lock.
    # The order keeps Postgres to the index, however many seats it believes to be unseen.
    if unseen.order_by("annotator_id", "seen_at").values("pk")[:1]:
        unseen.update(seen_at=timezone.now())

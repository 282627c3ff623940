"""Items with their votes, the adjudication queue, decisions and comments."""

from collections.abc import Sequence

from django.db.models import QuerySet, prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import answers, requests
from annotation.api.campaigns import ADDED, added, whole_list
from annotation.models import Campaign, Item
from annotation.services import decisions, items
from annotation.services.access import campaign_access
from annotation.services.selections import items_add
from annotation.services.sources import Source
from workspace.api.base import Endpoint
from workspace.models import Ability, Member


class ItemsEndpoint(Endpoint):
    serializer_class: type[answers.Shape] = answers.ItemSerializer

    def shown(self, by: Member, campaign: Campaign, found: QuerySet[Item]) -> list[Item]:
        page = self.paginate_queryset(found.select_related("round")) or []
        return items.with_votes(by=by, campaign=campaign, items=page)

    def listed(self, rows: Sequence[object]) -> Response:
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)


class Items(ItemsEndpoint):
    @extend_schema(
        parameters=[requests.ItemQuerySerializer], responses=answers.ItemSerializer(many=True)
    )
    def get(self, request: Request, campaign_id: int) -> Response:
        """Items with their votes, except those that the caller may yet have to judge."""
        by, campaign = campaign_access(self.user, campaign_id)
        query = self.query(requests.ItemQuerySerializer)
        found = items.items_found(by=by, campaign=campaign, **query)
        return self.listed(self.shown(by, campaign, found))

    @extend_schema(
        request=requests.SourceSerializer,
        responses=ADDED,
    )
    def post(self, request: Request, campaign_id: int) -> Response:
        """Add more items."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        source = Source(**self.body(requests.SourceSerializer))
        return added(items_add(by=by, campaign=campaign, source=source))


class OneItem(Endpoint):
    serializer_class = answers.ItemDetailSerializer

    def get(self, request: Request, campaign_id: int, item_id: int) -> Response:
        """An item with its votes and decision, as far as blindness allows."""
        by, campaign = campaign_access(self.user, campaign_id)
        item = items.item_shown(by=by, campaign=campaign, item_id=item_id)
        prefetch_related_objects([item], "comments__author", "decisions__decided_by")
        return self.answer(item)


class Comments(Endpoint):
    serializer_class = answers.CommentSerializer

    @extend_schema(
        request=requests.NewCommentSerializer, responses={201: answers.CommentSerializer}
    )
    def post(self, request: Request, campaign_id: int, item_id: int) -> Response:
        """Add to an item's discussion."""
        by, campaign = campaign_access(self.user, campaign_id)
        item = items.item_shown(by=by, campaign=campaign, item_id=item_id)
        body = self.body(requests.NewCommentSerializer)
        return self.answer(decisions.comment_add(by=by, campaign=campaign, item=item, **body), 201)


class QueueGroups(Endpoint):
    serializer_class = answers.GroupSerializer

    @extend_schema(responses=answers.GroupSerializer(many=True))
    def get(self, request: Request, campaign_id: int) -> Response:
        """Disagreements by pair of labels, commonest first, and then whatever else is to settle."""
        by, campaign = campaign_access(self.user, campaign_id)
        return whole_list(decisions.queue_groups(by=by, campaign=campaign))


class Queue(ItemsEndpoint):
    @extend_schema(
        parameters=[requests.QueueQuerySerializer], responses=answers.ItemSerializer(many=True)
    )
    def get(self, request: Request, campaign_id: int) -> Response:
        """The items to settle."""
        by, campaign = campaign_access(self.user, campaign_id)
        found = decisions.to_settle(by=by, campaign=campaign)
        if key := self.query(requests.QueueQuerySerializer).get("group"):
            found = decisions.group_items(by=by, campaign=campaign, key=key)
        return self.listed(self.shown(by, campaign, found))


class Decisions(ItemsEndpoint):
    serializer_class = answers.DecisionSerializer

    @extend_schema(responses=answers.DecisionSerializer(many=True))
    def get(self, request: Request, campaign_id: int) -> Response:
        """The decisions in force."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        found = items.items_found(by=by, campaign=campaign, state=Item.State.DECIDED)
        return self.listed([item.decision for item in self.shown(by, campaign, found)])

    @extend_schema(
        request=requests.NewDecisionSerializer, responses={201: answers.DecisionSerializer}
    )
    def post(self, request: Request, campaign_id: int) -> Response:
        """Settle an item. No judgement changes."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        body = self.body(requests.NewDecisionSerializer)
        return self.answer(decisions.decision_make(by=by, campaign=campaign, **body), 201)


class Accept(Endpoint):
    serializer_class = answers.AcceptedSerializer

    @extend_schema(request=requests.AcceptSerializer)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Settle many items with one label, or each with its commonest vote."""
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        body = self.body(requests.AcceptSerializer)
        versions = {row["item"]: row.get("version") for row in body.pop("items")}
        made = decisions.decisions_accept(by=by, campaign=campaign, versions=versions, **body)
        decided = {decision.item_id for decision in made}
        return self.answer({"decided": sorted(decided), "left": sorted(set(versions) - decided)})

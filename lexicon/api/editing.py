"""An entry's history, comments and votes, and changes that go beyond its fields."""

from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.api.entries import EntryEndpoint
from lexicon.api.shapes import DifferenceSerializer, EntrySerializer, described
from lexicon.entries import shape
from lexicon.models import Comment, Revision
from lexicon.services import entries, finding, restructuring, votes
from workspace.access import access_project
from workspace.api.base import Endpoint
from workspace.models import Ability


class IdsSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.CharField(), max_length=restructuring.MAX_BULK)


class VersionSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        min_value=1, max_value=10**9, help_text="The entry's current version."
    )


class RevertSerializer(VersionSerializer):
    to = serializers.IntegerField(min_value=1, max_value=10**9)


class SplitSerializer(VersionSerializer):
    senses = serializers.ListField(
        child=serializers.CharField(), help_text="The ids of those to move."
    )


class BulkSerializer(IdsSerializer):
    status = serializers.ChoiceField(list(shape.STATUSES), required=False)
    pos = serializers.CharField(required=False, allow_blank=True)
    type = serializers.CharField(required=False, allow_blank=True)
    subtype = serializers.CharField(required=False, allow_blank=True)
    assignee = serializers.CharField(required=False, allow_blank=True)
    deleted = serializers.BooleanField(required=False)

    def get_fields(self) -> dict[str, Any]:
        values = serializers.DictField(
            child=serializers.CharField(allow_blank=True), required=False
        )
        return super().get_fields() | {"fields": values}


class BulkResultSerializer(serializers.Serializer[Any]):
    changed = serializers.IntegerField()


class EntryRevisionSerializer(serializers.Serializer[Revision]):
    version = serializers.IntegerField()
    action = serializers.ChoiceField(Revision.Action.values)
    detail = serializers.CharField()
    user = serializers.CharField(source="user.username", allow_null=True)
    created_at = serializers.DateTimeField()
    differences = DifferenceSerializer(many=True)
    entry = serializers.SerializerMethodField()

    @extend_schema_field(serializers.DictField(help_text="The entry as it then stood."))
    def get_entry(self, revision: Revision) -> Any:
        return msgspec.json.decode(revision.json)


class EntryCommentSerializer(serializers.Serializer[Comment]):
    id = serializers.IntegerField(read_only=True)
    user = serializers.CharField(source="user.username", read_only=True, allow_null=True)
    text = serializers.CharField()
    created_at = serializers.DateTimeField(read_only=True)


class EntryVoteSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField()
    answers = serializers.DictField()

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"label": serializers.CharField()}


class EntryTraceSerializer(serializers.Serializer[Any]):
    admission = described(shape.Admission)()
    campaign = serializers.IntegerField(allow_null=True, help_text="Null once it is deleted.")
    run = serializers.IntegerField(allow_null=True)
    decided_by = serializers.CharField(allow_null=True, help_text="Null if the rule decided.")
    votes = EntryVoteSerializer(many=True)


class Bulk(Endpoint):
    serializer_class = BulkResultSerializer

    @extend_schema(request=BulkSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Set the same values on many entries, assign them, or delete or restore them."""
        by = access_project(self.user, project_id, Ability.CURATE)
        changes = self.body(BulkSerializer)
        count = restructuring.entries_bulk_edit(by=by, ids=changes.pop("ids"), changes=changes)
        return self.answer({"changed": count})


class Restore(EntryEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Undo the entry's deletion, or its merge into another."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        return self.serve(by, restructuring.entry_restore(by=by, entry=row))


class Revert(EntryEndpoint):
    @extend_schema(request=RevertSerializer)
    def post(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Make an earlier version's content the newest."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        return self.serve(by, entries.entry_revert(by=by, entry=row, **self.body(RevertSerializer)))


class Merge(EntryEndpoint):
    @extend_schema(request=IdsSerializer)
    def post(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Merge other entries into this one, which succeeds them."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        others = finding.entries_get(by=by, **self.body(IdsSerializer))
        return self.serve(by, restructuring.entries_merge(by=by, entry=row, others=others))


class Split(EntryEndpoint):
    @extend_schema(request=SplitSerializer, responses={201: EntrySerializer})
    def post(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Move some senses into a new homograph."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        homograph = restructuring.entry_split(by=by, entry=row, **self.body(SplitSerializer))
        return self.serve(by, homograph, 201)


class History(EntryEndpoint):
    serializer_class = EntryRevisionSerializer

    @extend_schema(responses=EntryRevisionSerializer(many=True))
    def get(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Every version, oldest first, with its differences from the one before."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        page = self.paginate_queryset(entries.revisions_of(by=by, entry=row)) or []
        compared = entries.with_differences(page)
        return self.get_paginated_response(self.get_serializer(compared, many=True).data)


class Comments(EntryEndpoint):
    serializer_class = EntryCommentSerializer

    @extend_schema(responses=EntryCommentSerializer(many=True))
    def get(self, request: Request, project_id: int, entry_id: str) -> Response:
        """The comments on an entry."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        return self.page(entries.comments_of(by=by, entry=row))

    @extend_schema(responses={201: EntryCommentSerializer})
    def post(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Comment on an entry."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        comment = entries.comment_add(by=by, entry=row, **self.body(EntryCommentSerializer))
        return self.answer(comment, 201)


class EntryTracesSerializer(serializers.Serializer[Any]):
    results = EntryTraceSerializer(many=True)


class Votes(EntryEndpoint):
    serializer_class = EntryTracesSerializer

    def get(self, request: Request, project_id: int, entry_id: str) -> Response:
        """The run, votes and decision behind each admission of the entry."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        return self.answer({"results": votes.traces_of(by=by, entry=row)})

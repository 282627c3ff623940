"""Entries."""

import re
from typing import Any

from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response, set_response_etag
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.api.paging import KeyPagination
from lexicon.api.shapes import STATE, EntrySerializer, served
from lexicon.models import Entry
from lexicon.services import entries, finding
from lexicon.services.blindness import entries_seen
from workspace.access import access_project
from workspace.api.base import Endpoint
from workspace.api.errors import ErrorSerializer
from workspace.errors import InputError, UserError
from workspace.models import Ability, Member

IF_MATCH = OpenApiParameter(
    "If-Match",
    location="header",
    description="The ETag that the change starts from. Or send `version` in the body.",
)
NOT_MODIFIED = OpenApiResponse(description="`If-None-Match` names the current ETag.")
STALE = OpenApiResponse(ErrorSerializer, "The entry has changed since the version in `If-Match`.")
UNVERSIONED = OpenApiResponse(ErrorSerializer, "The request names no version.")
LEFT_OUT = OpenApiParameter(
    "X-Entries-Left-Out",
    int,
    "header",
    response=[200],
    description="How many the filters left out.",
)


class StaleVersion(UserError):
    status = 412


class NoVersion(UserError):
    status = 428


class EntryQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        default="", allow_blank=True, help_text="Words of the headword, a variant or a translation."
    )
    status = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="Statuses separated by commas, or `all`. A reader's default is `approved`.",
    )
    type = serializers.CharField(default="", allow_blank=True, help_text="A type or a subtype.")
    assignee = serializers.CharField(default="", allow_blank=True)
    lacks = serializers.ChoiceField(["sense", "example"], required=False)
    deleted = serializers.BooleanField(
        required=False, help_text="List the deleted entries instead."
    )
    updated_since = serializers.DateTimeField(
        required=False,
        help_text="Only entries changed after this time, oldest change first, in every status and "
        "with the deleted ones. Pass the last `updated_at` that you have seen.",
    )


class HomographSerializer(serializers.Serializer[Any]):
    homograph = serializers.BooleanField(
        default=False, help_text="Add it even if the lexicon has an entry with the same key."
    )


class EntryEndpoint(Endpoint):
    serializer_class: Any = EntrySerializer

    def entry(self, project_id: int, entry_id: str, ability: Ability) -> tuple[Member, Entry]:
        by = access_project(self.user, project_id, ability)
        return by, finding.entry_get(by=by, entry_id=entry_id)

    def serve(self, by: Member, row: Entry, status: int = 200) -> Response:
        return Response(served(by, [row])[0], status, headers={"ETag": f'"{row.version}"'})

    def content(self) -> dict[str, Any]:
        if not isinstance(self.request.data, dict):
            raise InputError("An entry is a JSON object.")
        return {name: value for name, value in self.request.data.items() if name not in STATE}

    def matched_version(self) -> int | None:
        tag = self.request.headers.get("If-Match")
        if tag is None:
            return None
        if found := re.fullmatch(r'(?:W/)?"?([0-9]{1,9})"?', tag.strip()):
            return int(found[1])
        raise StaleVersion('If-Match takes the ETag of an entry, such as "3".')

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, entries.EditConflict) and "If-Match" in self.request.headers:
            exc = StaleVersion(str(exc))
        return super().handle_exception(exc)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        if request.method != "GET" or response.status_code != 200:
            return response
        if "ETag" not in response:
            set_response_etag(response.render())
        return get_conditional_response(request._request, response["ETag"], None, response)


class Entries(EntryEndpoint):
    pagination_class = KeyPagination

    @extend_schema(
        parameters=[EntryQuerySerializer, LEFT_OUT],
        responses={200: EntrySerializer(many=True), 304: NOT_MODIFIED},
    )
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        """Entries, in the language's alphabetical order."""
        by = access_project(self.user, project_id, Ability.READ)
        filters = self.query(EntryQuerySerializer)
        if since := filters.pop("updated_since", None):
            filters = {"deleted": None, **filters, "status": filters["status"] or "all"}
        rows = finding.entries_find(by=by, **filters)
        rows = rows.filter(updated_at__gt=since) if since else rows
        assert isinstance(self.paginator, KeyPagination)
        page = self.paginator.entries(request, rows, by_change=bool(since))
        entries_seen(by, (row.uid for row in page))
        response = self.get_paginated_response(served(by, page))
        if not (filters["status"] or by.can[Ability.CURATE]):
            response["X-Entries-Left-Out"] = finding.unapproved_count(by)
        return response

    @extend_schema(parameters=[HomographSerializer], responses={201: EntrySerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add an entry. Components and key are worked out from the headword, unless given."""
        by = access_project(self.user, project_id, Ability.CURATE)
        row = entries.entry_create(by=by, content=self.content(), **self.query(HomographSerializer))
        return self.serve(by, row, 201)


class OneEntry(EntryEndpoint):
    @extend_schema(responses={200: EntrySerializer, 304: NOT_MODIFIED})
    def get(self, request: Request, project_id: int, entry_id: str) -> Response:
        """An entry, even a deleted one. A merged one names its `successor`."""
        return self.serve(*self.entry(project_id, entry_id, Ability.READ))

    @extend_schema(
        parameters=[IF_MATCH], responses={200: EntrySerializer, 412: STALE, 428: UNVERSIONED}
    )
    def patch(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Replace the top-level fields that are sent, unless the entry has changed meanwhile."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        changes = self.content()
        version = self.matched_version() or dict(request.data).get("version")
        if not isinstance(version, int) or not 0 < version < 10**9:
            raise NoVersion("Send the entry's ETag in If-Match, or its `version` in the body.")
        return self.serve(
            by, entries.entry_update(by=by, entry=row, version=version, changes=changes)
        )

    @extend_schema(parameters=[IF_MATCH], responses={204: None, 412: STALE})
    def delete(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Delete an entry. `restore/` brings it back."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        entries.entry_delete(by=by, entry=row, version=self.matched_version())
        return Response(status=204)

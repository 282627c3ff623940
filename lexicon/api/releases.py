"""Releases and exports."""

from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.api.entries import LEFT_OUT, NOT_MODIFIED
from lexicon.api.paging import KeyPagination
from lexicon.api.shapes import DifferenceSerializer, described
from lexicon.entries import shape
from lexicon.formats import FORMATS
from lexicon.models import Release
from lexicon.services import exports, releases
from workspace.access import access_project
from workspace.api.base import Endpoint
from workspace.models import Ability


class NewReleaseSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField(required=False)
    licence = serializers.CharField(required=False, allow_blank=True)
    authors = serializers.ListField(child=serializers.CharField(), required=False)
    status = serializers.ListField(
        child=serializers.ChoiceField(list(shape.STATUSES)), default=["approved"]
    )


class ReleaseSerializer(serializers.Serializer[Release]):
    name = serializers.CharField()
    title = serializers.CharField(source="header.title")
    licence = serializers.CharField(source="header.licence")
    authors = serializers.ListField(child=serializers.CharField(), source="header.authors")
    agreement = described(shape.Agreement)(many=True, source="header.agreement")
    entry_count = serializers.IntegerField()
    left_out = serializers.IntegerField()
    published = serializers.BooleanField()
    slug = serializers.CharField(help_text="While published, it is at `/dictionary/{slug}/`.")
    created_at = serializers.DateTimeField()


class PublicationSerializer(serializers.Serializer[Any]):
    published = serializers.BooleanField()


class ComparedWithSerializer(serializers.Serializer[Any]):
    to = serializers.CharField(
        default="", help_text="A later release. Without it: the entries that are approved now."
    )


class EntryComparisonSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    headword = serializers.CharField()
    change = serializers.ChoiceField(["added", "removed", "merged", "changed"])
    successor = serializers.CharField(allow_null=True)
    differences = DifferenceSerializer(many=True)


class ExportQuerySerializer(serializers.Serializer[Any]):
    status = serializers.CharField(
        required=False,
        help_text="Separated by commas, or `all`. Default: approved, or a whole release.",
    )
    type = serializers.CharField(required=False, help_text="A type or subtype. May be repeated.")
    release = serializers.CharField(required=False, help_text="A release's name, or `latest`.")


class Releases(Endpoint):
    serializer_class = ReleaseSerializer

    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's releases, latest first."""
        return self.page(releases.releases_of(access_project(self.user, project_id)))

    @extend_schema(request=NewReleaseSerializer, responses={201: ReleaseSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Freeze the lexicon under a name. Title, licence and authors default to its settings."""
        by = access_project(self.user, project_id, Ability.CURATE)
        return self.answer(releases.release_create(by=by, **self.body(NewReleaseSerializer)), 201)


class OneRelease(Endpoint):
    serializer_class = ReleaseSerializer

    def get(self, request: Request, project_id: int, name: str) -> Response:
        """A release by its name, or `latest`."""
        return self.answer(
            releases.release_get(by=access_project(self.user, project_id), name=name)
        )

    @extend_schema(request=PublicationSerializer)
    def patch(self, request: Request, project_id: int, name: str) -> Response:
        """Publish the release as a dictionary that anyone can read, or withdraw it."""
        by = access_project(self.user, project_id, Ability.MANAGE)
        release = releases.release_get(by=by, name=name)
        published = self.body(PublicationSerializer)["published"]
        return self.answer(releases.release_publish(by=by, release=release, published=published))


class ReleaseDifferences(Endpoint):
    serializer_class = EntryComparisonSerializer
    pagination_class = KeyPagination

    @extend_schema(
        parameters=[ComparedWithSerializer], responses=EntryComparisonSerializer(many=True)
    )
    def get(self, request: Request, project_id: int, name: str) -> Response:
        """What has changed since this release."""
        by, later = access_project(self.user, project_id), self.query(ComparedWithSerializer)["to"]
        changes = releases.release_changes(
            by=by,
            before=releases.release_get(by=by, name=name),
            after=releases.release_get(by=by, name=later) if later else None,
        )
        assert isinstance(self.paginator, KeyPagination)
        size, position = self.paginator.size(request), self.paginator.position(request)
        rest = [each for each in changes if each.sort_key > position]
        self.paginator.continue_after(
            request, rest[size - 1].sort_key if len(rest) > size else None
        )
        page = releases.compared(changes, rest[:size])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class Export(Endpoint):
    @extend_schema(
        parameters=[
            OpenApiParameter("format_name", location="path", enum=list(FORMATS)),
            OpenApiParameter("X-Entries", int, "header", response=[200]),
            ExportQuerySerializer,
            LEFT_OUT,
        ],
        responses={
            **{
                (200, f.media_type.partition(";")[0]): OpenApiTypes.BINARY for f in FORMATS.values()
            },
            (200, "application/json"): OpenApiTypes.OBJECT,
            304: NOT_MODIFIED,
        },
    )
    def get(self, request: Request, project_id: int, format_name: str) -> HttpResponseBase:
        """Download the lexicon, or a release of it."""
        query = request.query_params
        by = access_project(self.user, project_id, Ability.READ)
        selection = exports.export_select(
            by=by,
            status=query.getlist("status"),
            type=query.getlist("type"),
            release=query.get("release", ""),
        )
        return exports.export_response(request._request, by, selection, format_name)

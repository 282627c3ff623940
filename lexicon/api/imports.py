"""Importing lexicon files."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.api.shapes import DifferenceSerializer
from lexicon.entries.shape import MAX_NAME, STATUSES
from lexicon.models import Import
from lexicon.services import imports
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, started
from workspace.models import Ability, Member


class NewImportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    status = serializers.ChoiceField(
        list(STATUSES), required=False, help_text="For new entries to which the file gives none."
    )
    apply = serializers.BooleanField(default=False, help_text="Import at once, with no preview.")

    def get_fields(self) -> dict[str, Any]:
        about = "What the file's ids are remembered under. By default, the file's name."
        source = serializers.CharField(required=False, max_length=MAX_NAME, help_text=about)
        return super().get_fields() | {"source": source}


class ImportSampleSerializer(serializers.Serializer[Any]):
    outcome = serializers.ChoiceField(imports.OUTCOMES)
    headword = serializers.CharField(help_text="In the file.")
    id = serializers.CharField()
    entry = serializers.CharField(help_text="The headword that it matches or resembles.")
    differences = DifferenceSerializer(many=True)


class ImportSummarySerializer(serializers.Serializer[Any]):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="By outcome.")
    samples = ImportSampleSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class ImportSerializer(serializers.Serializer[Import]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    applied = serializers.BooleanField()
    job = serializers.IntegerField(source="job_id", allow_null=True)
    created_at = serializers.DateTimeField()
    summary = serializers.SerializerMethodField()

    @extend_schema_field(ImportSummarySerializer(allow_null=True))
    def get_summary(self, upload: Import) -> Any:
        return self.context["summaries"].get(upload.pk)


def _described(by: Member, uploads: Sequence[Import]) -> Any:
    context = {"summaries": imports.import_summaries(by=by, uploads=uploads)}
    return ImportSerializer(uploads, many=True, context=context).data  # type: ignore[arg-type]


class Imports(Endpoint):
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ImportSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The files uploaded for import into the lexicon."""
        by = access_project(self.user, project_id, Ability.CURATE)
        page = self.paginate_queryset(by.project.imports.all()) or []
        return self.get_paginated_response(_described(by, page))

    @extend_schema(request=NewImportSerializer, responses={202: StartedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Upload a lexicon file. When the job is done, `imports/{id}/` has the preview."""
        by = access_project(self.user, project_id, Ability.CURATE)
        upload = imports.import_start(by=by, **self.body(NewImportSerializer))
        assert upload.job
        return started(upload.pk, upload.job)


class OneImport(Endpoint):
    serializer_class = ImportSerializer

    def get(self, request: Request, import_id: int) -> Response:
        """An import's state and report."""
        by, upload = access(self.user, Import, import_id)
        return Response(_described(by, [upload])[0])

    def delete(self, request: Request, import_id: int) -> Response:
        """Forget the upload. Entries already imported from it stay."""
        by, upload = access(self.user, Import, import_id)
        imports.import_discard(by=by, upload=upload)
        return Response(status=204)


class ApplyImport(Endpoint):
    @extend_schema(request=None, responses={202: StartedSerializer})
    def post(self, request: Request, import_id: int) -> Response:
        """Import a previewed file."""
        by, upload = access(self.user, Import, import_id)
        upload = imports.import_apply(by=by, upload=upload)
        assert upload.job
        return started(upload.pk, upload.job)

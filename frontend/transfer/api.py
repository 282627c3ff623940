from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.transfer.exporting import export_download, export_start
from frontend.transfer.importing import import_start
from workspace.access import access_project
from workspace.api.base import Endpoint, StartedSerializer, started


class ProjectFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    name = serializers.CharField(required=False, allow_blank=True, help_text="By default, its own.")


class ProjectArchive(Endpoint):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int) -> FileResponse:
        """The caller's latest export of the whole project. It is kept for two days."""
        return export_download(by=access_project(self.user, project_id))

    @extend_schema(request=None, responses={202: StartedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Start exporting the whole project, as its manager."""
        return started(project_id, export_start(by=access_project(self.user, project_id)))


class ProjectImport(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ProjectFileSerializer, responses={202: StartedSerializer})
    def post(self, request: Request) -> Response:
        """Make a new project of an exported one. The caller manages it once the job is done."""
        job = import_start(user=self.user, **self.body(ProjectFileSerializer))
        return started(job.project_id, job)


urlpatterns = [
    path("projects/<int:project_id>/archive/", ProjectArchive.as_view(), name="project_archive"),
    path("projects/import/", ProjectImport.as_view()),
]

"""Imported n-gram counts."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models.count_tables import CountTable
from acquisition.services import count_tables
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, started
from workspace.models import Ability


class NewCountTableSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(),
        help_text="Web 1T's or Google Books' layout, plain, gzip or zip. Repeat it for more files.",
    )
    name = serializers.CharField(required=False, allow_blank=True)
    words = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="The size of the text counted; by default, from the files.",
    )


class CountTableSerializer(serializers.ModelSerializer[CountTable]):
    lengths = serializers.ListField(child=serializers.IntegerField())

    class Meta:
        model = CountTable
        fields = ["id", "name", "ready", "words", "rows", "lengths", "job", "created_at"]


class CountTables(Endpoint):
    serializer_class = CountTableSerializer

    @extend_schema(responses=CountTableSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's imported n-gram counts."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(member.project.count_tables.all())

    @extend_schema(
        request={"multipart/form-data": NewCountTableSerializer},
        responses={202: StartedSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Import n-gram counts. A run scores by them if it names them in `count_tables`."""
        by = access_project(self.user, project_id, Ability.CURATE)
        body = self.body(NewCountTableSerializer)
        table = count_tables.count_table_create(by=by, files=body.pop("file"), **body)
        assert table.job
        return started(table.pk, table.job)


class OneCountTable(Endpoint):
    serializer_class = CountTableSerializer

    def get(self, request: Request, count_table_id: int) -> Response:
        """A count table's name and size."""
        return self.answer(access(self.user, CountTable, count_table_id)[1])

    def delete(self, request: Request, count_table_id: int) -> Response:
        """Delete a count table. Runs keep the scores that it gave."""
        by, table = access(self.user, CountTable, count_table_id)
        count_tables.count_table_delete(by=by, table=table)
        return Response(status=204)

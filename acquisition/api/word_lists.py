"""Candidate, gold and stop lists."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models import WordList
from acquisition.services import word_lists
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, following, started
from workspace.models import Ability

PAGE_SIZE = 100


class ListFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="Plain lines, CSV, TSV, XLSX or ODS.")
    kind = serializers.ChoiceField(WordList.Kind.values)
    column = serializers.CharField(required=False, allow_blank=True)
    header = serializers.BooleanField(allow_null=True, default=None)


class NewListSerializer(ListFileSerializer):
    name = serializers.CharField(required=False, allow_blank=True)


class WordListSerializer(serializers.ModelSerializer[WordList]):
    class Meta:
        model = WordList
        fields = ["id", "name", "kind", "size", "ready", "job", "created_at"]


class ListLineSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    text = serializers.CharField()
    key = serializers.CharField(required=False)


class ListPreviewSerializer(serializers.Serializer[Any]):
    columns = serializers.ListField(child=serializers.CharField())
    column = serializers.CharField()
    has_header = serializers.BooleanField()
    size = serializers.IntegerField()
    skipped = ListLineSerializer(many=True)
    rows = ListLineSerializer(many=True)


class ListedSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    expression = serializers.CharField()
    freq = serializers.IntegerField(help_text="In the project's corpora.")
    examples = serializers.ListField(child=serializers.DictField())


class ListedPageSerializer(serializers.Serializer[Any]):
    results = ListedSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class ListOffsetSerializer(serializers.Serializer[Any]):
    offset = serializers.IntegerField(min_value=0, max_value=word_lists.MAX_EXPRESSIONS, default=0)


class WordLists(Endpoint):
    serializer_class = WordListSerializer

    @extend_schema(responses=WordListSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's candidate, gold and stop lists."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(member.project.word_lists.all())

    @extend_schema(
        request={"multipart/form-data": NewListSerializer}, responses={202: StartedSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Import a list of expressions or stop words."""
        by = access_project(self.user, project_id, Ability.CURATE)
        word_list = word_lists.word_list_create(by=by, **self.body(NewListSerializer))
        assert word_list.job
        return started(word_list.pk, word_list.job)


class WordListPreview(Endpoint):
    serializer_class = ListPreviewSerializer

    @extend_schema(request={"multipart/form-data": ListFileSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """What an import would make of a file. Nothing is stored."""
        by = access_project(self.user, project_id, Ability.CURATE)
        return self.answer(word_lists.word_list_preview(by=by, **self.body(ListFileSerializer)))


class OneWordList(Endpoint):
    serializer_class = WordListSerializer

    def get(self, request: Request, word_list_id: int) -> Response:
        """A list's name, kind and size."""
        return self.answer(access(self.user, WordList, word_list_id)[1])

    def delete(self, request: Request, word_list_id: int) -> Response:
        """Delete a list."""
        by, word_list = access(self.user, WordList, word_list_id)
        word_lists.word_list_delete(by=by, word_list=word_list)
        return Response(status=204)


class ListedExpressions(Endpoint):
    serializer_class = ListedPageSerializer

    @extend_schema(parameters=[ListOffsetSerializer])
    def get(self, request: Request, word_list_id: int) -> Response:
        """The list's expressions, looked up in the project's corpora."""
        _, word_list = access(self.user, WordList, word_list_id)
        start = self.query(ListOffsetSerializer)["offset"]
        end = start + PAGE_SIZE
        results = word_lists.word_list_look_up(word_list, start, end)
        return self.answer({"results": results, "next": following(request, end, word_list.size)})

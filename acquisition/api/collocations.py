"""The word sketch and the variation matrix."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models import Run
from acquisition.services import collocations
from workspace.access import access, access_project
from workspace.api.base import Endpoint, WindowSerializer, following, id_field
from workspace.models import Ability
from workspace.tables import CONTENT_TYPES


class SketchQuerySerializer(serializers.Serializer[Any]):
    lemma = serializers.CharField(help_text="A lemma, or one of its forms.")
    pos = serializers.CharField(required=False, help_text="By default, its commonest tag.")
    corpus = id_field(required=False, help_text="By default, all the project's.")
    min_freq = serializers.IntegerField(required=False, min_value=1)
    top = serializers.IntegerField(required=False, help_text="Collocates for each relation.")


class CollocateSerializer(serializers.Serializer[Any]):
    collocate = serializers.CharField()
    expression = serializers.CharField(help_text="The key of the whole, as a campaign takes it.")
    form = serializers.CharField()
    freq = serializers.IntegerField()
    logdice = serializers.FloatField()
    query = serializers.CharField(help_text="CQL for its concordance.")


class SketchRelationSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    role = serializers.CharField(help_text="The lemma's: `head` or `dependent`.")
    title = serializers.CharField()
    freq = serializers.IntegerField()
    collocates = CollocateSerializer(many=True)


class SketchSerializer(serializers.Serializer[Any]):
    lemma = serializers.CharField()
    pos = serializers.CharField(allow_blank=True)
    freq = serializers.IntegerField()
    tags = serializers.DictField(child=serializers.IntegerField())
    basis = serializers.CharField(help_text="`dependencies`, `tags` or `neighbours`.")
    relations = SketchRelationSerializer(many=True)


class MatrixOptionsSerializer(serializers.Serializer[Any]):
    patterns = serializers.CharField(required=False, help_text="Such as `make N|take N`.")
    columns = serializers.IntegerField(required=False, help_text="How many, if none are named.")
    slot = serializers.CharField(required=False, help_text="N is the `first` or `last` noun.")
    counts = serializers.CharField(required=False, help_text="A column such as `freq_web`.")
    accepted = serializers.IntegerField(required=False)

    def validate_patterns(self, text: str) -> list[str]:
        return text.split("|")


class MatrixQuerySerializer(MatrixOptionsSerializer, WindowSerializer):
    pass


class MatrixColumnSerializer(serializers.Serializer[Any]):
    pattern = serializers.CharField()
    preferred_by = serializers.IntegerField()
    accepted_by = serializers.IntegerField()


class MatrixRowSerializer(serializers.Serializer[Any]):
    noun = serializers.CharField()
    counts = serializers.ListField(child=serializers.IntegerField())
    total = serializers.IntegerField()
    preferred = serializers.ListField(child=serializers.CharField())
    accepted = serializers.IntegerField()
    lexicalised = serializers.BooleanField()
    entropy = serializers.FloatField()


class MatrixSerializer(serializers.Serializer[Any]):
    patterns = MatrixColumnSerializer(many=True)
    accepting = serializers.ListField(
        child=serializers.IntegerField(), help_text="Nouns that accept 0, 1, 2… patterns."
    )
    results = MatrixRowSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class WordSketch(Endpoint):
    serializer_class = SketchSerializer

    @extend_schema(parameters=[SketchQuerySerializer])
    def get(self, request: Request, project_id: int) -> Response:
        """A lemma's collocates, by grammatical relation."""
        by = access_project(self.user, project_id, Ability.CURATE)
        return self.answer(collocations.project_sketch(by=by, **self.query(SketchQuerySerializer)))


class VariationMatrix(Endpoint):
    serializer_class = MatrixSerializer

    @extend_schema(parameters=[MatrixQuerySerializer])
    def get(self, request: Request, run_id: int) -> Response:
        """The run's nouns, commonest first, with their counts in each pattern."""
        _, run = access(self.user, Run, run_id)
        options = self.query(MatrixQuerySerializer)
        start = options.pop("offset")
        end = start + options.pop("limit")
        matrix = collocations.run_matrix(run, **options)
        more = following(request, end, len(matrix.nouns))
        return self.answer({**vars(matrix), "results": matrix.nouns[start:end], "next": more})


class MatrixFile(Endpoint):
    @extend_schema(
        operation_id="runs_matrix_download",
        parameters=[MatrixOptionsSerializer],
        responses={
            (200, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()
        },
    )
    def get(self, request: Request, run_id: int, extension: str) -> HttpResponseBase:
        """The whole matrix as `xlsx`, `csv` or `tsv`."""
        _, run = access(self.user, Run, run_id)
        return collocations.matrix_download(run, extension, **self.query(MatrixOptionsSerializer))

"""A run's candidates."""

from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.candidate_files.writing import CANDIDATE_FORMATS
from acquisition.candidates.parameters import table_query
from acquisition.candidates.table import Selection
from acquisition.models import Run
from acquisition.services import candidates
from acquisition.services.evidence import candidates_evidence
from workspace.access import access
from workspace.api.base import Endpoint, WindowSerializer, following
from workspace.errors import InputError


class FiltersSerializer(serializers.Serializer[Any]):
    ordering = serializers.CharField(
        required=False,
        help_text="`freq`, a measure, `expression` or `pos`; after `-`, highest first.",
    )
    search = serializers.CharField(required=False, help_text="Part of the expression or its form.")
    pos = serializers.CharField(required=False, help_text="The whole tag sequence, as `ADJ NOUN`.")
    length = serializers.IntegerField(required=False, help_text="In words.")
    min_freq = serializers.FloatField(
        required=False, help_text="`min_` and `max_` go before any measure's name too."
    )
    hide = serializers.CharField(
        required=False, help_text="Any of `in_lexicon`, `judged` and `nested`, with commas."
    )


class CandidateQuerySerializer(FiltersSerializer, WindowSerializer):
    pass


class CandidateSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="Its rank in the run, from 1.")
    expression = serializers.CharField()
    key = serializers.CharField(help_text="The expression, unless the run goes by form or case.")
    form = serializers.CharField(help_text="The commonest spelling.")
    pos = serializers.CharField(allow_blank=True)
    freq = serializers.IntegerField()
    nested_in = serializers.CharField(allow_null=True, help_text="A longer candidate around it.")
    nested_share = serializers.FloatField(allow_null=True)
    scores = serializers.DictField(child=serializers.FloatField(allow_null=True))


class CandidatePageSerializer(serializers.Serializer[Any]):
    results = CandidateSerializer(many=True)
    next = serializers.URLField(allow_null=True)
    count = serializers.IntegerField()
    hidden = serializers.DictField(child=serializers.IntegerField())


class CandidateDetailSerializer(CandidateSerializer):
    evidence = serializers.DictField(help_text="Variants, components, examples and relatives.")


_PLAIN = ("id", "expression", "key", "form", "pos", "freq", "nested_in", "nested_share")


def _shaped(row: dict[str, Any], measures: list[str]) -> dict[str, Any]:
    return {name: row[name] for name in _PLAIN} | {"scores": {name: row[name] for name in measures}}


def _selected(request: Request, run_id: int) -> tuple[Run, Selection]:
    by, run = access(request.user, Run, run_id)
    hide = [name for name in request.query_params.get("hide", "").split(",") if name]
    if unknown := set(hide) - set(candidates.REASONS_TO_HIDE):
        choices = ", ".join(candidates.REASONS_TO_HIDE)
        raise InputError(f"cannot hide “{min(unknown)}”; choose from {choices}", field="hide")
    query = table_query(request.query_params.dict())
    return run, candidates.candidates_select(by=by, run=run, query=query, hide=hide)


class Candidates(Endpoint):
    pagination_class = None

    @extend_schema(
        operation_id="runs_candidates_list",
        parameters=[CandidateQuerySerializer],
        responses=CandidatePageSerializer,
    )
    def get(self, request: Request, run_id: int) -> Response:
        """The candidates, by default all of them in the run's own ranking."""
        run, selection = _selected(request, run_id)
        window = self.query(WindowSerializer)
        end, measures = window["offset"] + window["limit"], candidates.run_measures(run)
        rows = selection[window["offset"] : end].to_dicts()
        return Response(
            {
                "results": [_shaped(row, measures) for row in rows],
                "next": following(request, end, len(selection)),
                "count": len(selection),
                "hidden": selection.hidden,
            }
        )


class OneCandidate(Endpoint):
    serializer_class = CandidateDetailSerializer

    def get(self, request: Request, run_id: int, candidate_id: int) -> Response:
        """A candidate with its evidence."""
        _, run = access(self.user, Run, run_id)
        row = _shaped(candidates.candidate_get(run, candidate_id), candidates.run_measures(run))
        return Response(row | {"evidence": candidates_evidence(run=run, ids=[candidate_id])[0]})


class CandidateExport(Endpoint):
    @extend_schema(
        description=f"The candidates as a file: {', '.join(CANDIDATE_FORMATS)}.",
        parameters=[FiltersSerializer],
        responses={(200, "*/*"): bytes},
    )
    def get(self, request: Request, run_id: int, format_name: str) -> StreamingHttpResponse:
        """The candidates as a file, sorted and filtered as in the list."""
        return candidates.candidates_download(*_selected(request, run_id), format_name)

"""How well a run ranks."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models import Run
from annotation.services.evaluation import run_evaluate
from workspace.access import access
from workspace.api.base import Endpoint, id_field


class EvaluationQuerySerializer(serializers.Serializer[Any]):
    word_list = id_field(required=False, help_text="A gold list's id.")
    campaign = id_field(
        required=False, help_text="A campaign's id. Only the candidates that it decided count."
    )
    lemmatise = serializers.BooleanField(
        required=False, help_text="Let candidates that are word forms meet a list's lemmas."
    )
    attested = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="Keep only the list's entries that occur this often in the run's corpora.",
    )


class CutSerializer(serializers.Serializer[Any]):
    candidates = serializers.IntegerField()
    score = serializers.FloatField(allow_null=True)
    precision = serializers.FloatField()
    recall = serializers.FloatField()
    f1 = serializers.FloatField()


class OrderFiguresSerializer(serializers.Serializer[Any]):
    precision_at = serializers.DictField(child=serializers.FloatField())
    average_precision = serializers.FloatField(allow_null=True, help_text="Over all gold entries.")
    average_precision_found = serializers.FloatField(
        allow_null=True, help_text="Over the true positives: mwetoolkit's MAP."
    )


class RankingSerializer(OrderFiguresSerializer):
    measure = serializers.CharField(help_text="A column, `as listed` or `random`.")
    best_cut = CutSerializer(allow_null=True, help_text="The top that has the highest F1.")
    curve = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="Pairs of recall and precision.",
    )


class EvaluationSerializer(OrderFiguresSerializer):
    candidates = serializers.IntegerField()
    gold = serializers.IntegerField()
    unattested = serializers.IntegerField(help_text="Entries that `attested` left out of `gold`.")
    true_positives = serializers.IntegerField()
    gold_found = serializers.IntegerField()
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField(allow_null=True)
    fragments = serializers.IntegerField(help_text="False candidates that are part of an entry.")
    withheld = serializers.IntegerField(help_text="Decisions on items the caller has yet to judge.")
    rankings = RankingSerializer(many=True)
    missed = serializers.ListField(child=serializers.CharField())
    unlisted = serializers.ListField(child=serializers.CharField())


class RunEvaluation(Endpoint):
    serializer_class = EvaluationSerializer

    @extend_schema(parameters=[EvaluationQuerySerializer])
    def get(self, request: Request, run_id: int) -> Response:
        """Precision, recall and each measure's ranking, against a list or a campaign."""
        by, run = access(self.user, Run, run_id)
        result = run_evaluate(by=by, run=run, **self.query(EvaluationQuerySerializer))
        return self.answer({**result.figures, "withheld": result.withheld})

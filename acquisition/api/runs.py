"""Runs, and what they can be asked to do."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.extraction.methods import METHODS
from acquisition.extraction.spec import KEYS
from acquisition.measures import MEASURES
from acquisition.models import Run
from acquisition.patterns.matcher import MODES
from acquisition.presets import PRESETS
from acquisition.services import runs
from acquisition.services.plans import run_settings
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, id_field, started
from workspace.models import Ability


def _strings(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


def _flag(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, allow_null=True, help_text=help_text)


def _count(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        required=False, allow_null=True, min_value=1, help_text=help_text
    )


@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "integer"}}]}
)
class LengthsField(serializers.JSONField):
    pass


@extend_schema_field(
    {"oneOf": [{"type": "boolean"}, {"type": "array", "items": {"type": "string"}}]}
)
class StopWordsField(serializers.JSONField):
    pass


class NewRunSerializer(serializers.Serializer[Any]):
    """Give `preset`, or `patterns` or `pattern_file`, or `ngrams` or `method`."""

    corpora = serializers.ListField(child=id_field())
    name = serializers.CharField(required=False, allow_blank=True)
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    patterns = _strings("CQL, or mwetoolkit's textual notation.")
    pattern_file = serializers.CharField(
        required=False, help_text="A file's contents: a pattern a line, or mwetoolkit XML."
    )
    ngrams = LengthsField(required=False, help_text='Lengths, as "2:3" or [2, 3].')
    method = serializers.ChoiceField(list(METHODS), required=False)
    mode = serializers.ChoiceField(list(MODES), required=False)
    overlap = _flag("False leaves out matches that overlap an earlier one.")
    order = _strings("Labels, in the order in which their words make the expression.")
    key = serializers.ChoiceField(KEYS, required=False)
    by_pos = _flag("Tell candidates apart by their tags too.")
    tags = serializers.ChoiceField(
        ["upos", "xpos"], required=False, help_text="The layer that gives candidates their `pos`."
    )
    keep_case = _flag("Tell candidates apart by letter case too.")
    language = serializers.CharField(required=False, help_text="By default, the corpora's.")
    skip_duplicates = _flag("Count a repeated sentence once.")
    min_freq = _count("By default 1, or a preset's own, scaled to the corpus.")
    min_length = _count("In words.")
    max_length = _count("In words.")
    stop_words = StopWordsField(
        required=False, help_text="Words that may not stand at an edge; true takes the language's."
    )
    stop_list = id_field(required=False, help_text="A word list to use as `stop_words`.")
    skip_punctuation = _flag("Leave out candidates with punctuation.")
    only_compounds = _flag("A one-word candidate must be made of other words.")
    exclude = _strings("Expressions to leave out.")
    exclusion_list = id_field(required=False, help_text="A word list of expressions to leave out.")
    leave_out = serializers.ListField(
        child=serializers.ChoiceField(["judged", "in_lexicon"]), required=False
    )
    measures = serializers.ListField(
        child=serializers.ChoiceField(["freq", *MEASURES]), required=False
    )
    per_corpus = _flag("Score in each of several corpora too.")
    sort = serializers.ChoiceField(["freq", *MEASURES], required=False)
    reference = id_field(required=False, help_text="A corpus, for the contrastive measures.")
    count_tables = serializers.ListField(child=id_field(), required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A misspelt setting would otherwise give a wrong list without a word.
        if unknown := set(self.initial_data) - set(self.fields):
            raise serializers.ValidationError(dict.fromkeys(unknown, "A run has no such setting."))
        return attrs


class RunNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = [
            "id",
            "name",
            "corpora",
            "reference",
            "ready",
            "candidate_count",
            "job",
            "created_at",
        ]


class RunDetailSerializer(RunSerializer):
    settings = serializers.SerializerMethodField(
        help_text="Post these with `corpora` and `reference` to repeat the run exactly."
    )

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "settings"]

    def get_settings(self, run: Run) -> dict[str, Any]:
        return run_settings(run)


class ChoiceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()


class ChoicesSerializer(serializers.Serializer[Any]):
    presets = ChoiceSerializer(many=True)
    methods = ChoiceSerializer(many=True)
    measures = ChoiceSerializer(many=True)


class Runs(Endpoint):
    serializer_class = RunSerializer

    @extend_schema(responses=RunSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's runs."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(member.project.runs.prefetch_related("corpora"))

    @extend_schema(request=NewRunSerializer, responses={202: StartedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Start an extraction. A pattern that is wrong, or needs a missing layer, is refused."""
        by = access_project(self.user, project_id, Ability.CURATE)
        run = runs.run_create(by=by, **self.body(NewRunSerializer))
        assert run.job
        return started(run.pk, run.job)


class OneRun(Endpoint):
    serializer_class = RunDetailSerializer

    def get(self, request: Request, run_id: int) -> Response:
        """A run's settings and state."""
        return self.answer(access(self.user, Run, run_id)[1])

    @extend_schema(request=RunNameSerializer)
    def patch(self, request: Request, run_id: int) -> Response:
        """Rename a run."""
        by, run = access(self.user, Run, run_id)
        runs.run_rename(by=by, run=run, **self.body(RunNameSerializer))
        return self.answer(run)

    def delete(self, request: Request, run_id: int) -> Response:
        """Delete the run and its candidates. Campaigns and entries made from it stay whole."""
        by, run = access(self.user, Run, run_id)
        runs.run_delete(by=by, run=run)
        return Response(status=204)


class RunChoices(Endpoint):
    serializer_class = ChoicesSerializer

    def get(self, request: Request) -> Response:
        """The presets, methods and measures that a run can use."""
        described = {
            "presets": [(name, p.title, p.description) for name, p in PRESETS.items()],
            "methods": [(name, m.title, m.description) for name, m in METHODS.items()],
            "measures": [(name, m.title, m.explanation) for name, m in MEASURES.items()],
        }
        fields = ("name", "title", "description")
        return Response(
            {
                kind: [dict(zip(fields, row, strict=True)) for row in rows]
                for kind, rows in described.items()
            }
        )

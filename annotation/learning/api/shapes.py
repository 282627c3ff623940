"""The bodies of requests and answers."""

from typing import Any

from rest_framework import serializers as s

from annotation.learning.catalogue import COMPOSITIONS, METHODS, TOOLS
from annotation.learning.interface import KINDS
from annotation.learning.models import Study, Toolbox, Typist
from workspace.api.base import WindowSerializer, id_field

MAX_TEXT = 600


def text(help_text: str = "", length: int = 200) -> s.CharField:
    return s.CharField(required=False, allow_blank=True, max_length=length, help_text=help_text)


class ToolboxSerializer(s.ModelSerializer[Toolbox]):
    tools = s.ListField(child=s.ChoiceField(list(TOOLS)), required=False)
    encoder = text("A new one shows here once `job` has fetched it. Empty for none.", 500)

    class Meta:
        model = Toolbox
        fields = ["tools", "encoder", "job"]
        read_only_fields = ["job"]


class TrainingSerializer(s.Serializer[Any]):
    gold = id_field(
        required=False,
        allow_null=True,
        help_text="A word list to learn from as well; null for none.",
    )
    from_run = id_field(
        required=False, allow_null=True, help_text="Apply this run's ranker; null for no other's."
    )
    file = s.FileField(required=False, help_text="Apply an exported ranker.")


class RankerSerializer(s.Serializer[Any]):
    run = s.IntegerField()
    gold = s.IntegerField(allow_null=True)
    borrowed = s.CharField(allow_blank=True)
    job = s.IntegerField(allow_null=True)
    trained_at = s.DateTimeField(allow_null=True)
    stale = s.BooleanField(help_text="Whether there is something new to learn from.")
    report = s.DictField(allow_null=True, help_text="See docs/learning.md.")


class NewStudySerializer(s.Serializer[Any]):
    method = s.ChoiceField(list(METHODS))
    name = text()
    run = id_field(required=False, help_text="For `meaning` and `pauses`.")
    composition = s.ChoiceField(list(COMPOSITIONS), required=False)
    use_encoder = s.BooleanField(required=False, help_text="Not vectors trained on the corpus.")
    source = s.FileField(required=False, help_text="The project's language, or TMX.")  # type: ignore[assignment]
    target = s.FileField(required=False)
    alignments = s.FileField(required=False)
    target_language = text("By default, recognised from the text.", 35)
    examples = s.FileField(required=False, help_text="For `probing` and `relations`.")
    test = s.FileField(required=False)
    campaign = id_field(required=False, help_text="Take the examples from its decisions.")
    field = text("The campaign's question whose answers are the labels; by default, its labels.")
    question = text("What a probe's labels answer.")


class StudySerializer(s.ModelSerializer[Study]):
    ready = s.BooleanField()

    class Meta:
        model = Study
        fields = ["id", "method", "name", "run", "options", "ready", "report", "job", "created_at"]


class SubjectSerializer(s.Serializer[Any]):
    expression = s.CharField(max_length=MAX_TEXT)
    run = id_field(required=False)


class PassageSerializer(s.Serializer[Any]):
    text = s.CharField()
    spans = s.ListField(child=s.ListField(child=s.IntegerField()))


class SuggestionSerializer(s.Serializer[Any]):
    kind = s.ChoiceField(list(KINDS))
    text = s.CharField()
    score = s.FloatField(allow_null=True)
    count = s.IntegerField(allow_null=True)
    note = s.CharField(allow_blank=True)
    language = s.CharField(allow_blank=True)
    inferred = s.BooleanField()
    examples = PassageSerializer(many=True)
    study = s.IntegerField(required=False)


class SuggestionsSerializer(s.Serializer[Any]):
    results = SuggestionSerializer(many=True)
    next = s.CharField(allow_null=True)


class ParallelQuerySerializer(WindowSerializer):
    expression = s.CharField(max_length=MAX_TEXT)


class SentencePairSerializer(s.Serializer[Any]):
    sentence = s.IntegerField()
    source = PassageSerializer()  # type: ignore[assignment]
    target = PassageSerializer()


class ParallelConcordanceSerializer(s.Serializer[Any]):
    occurrences = s.IntegerField()
    translations = SuggestionSerializer(many=True)
    results = SentencePairSerializer(many=True)
    next = s.CharField(allow_null=True)


class UnitSerializer(s.Serializer[Any]):
    expression = s.CharField()
    form = s.CharField()
    freq = s.IntegerField()
    as_unit = s.IntegerField(help_text="Occurrences that are translated as a whole.")
    translation = s.CharField()
    dice = s.FloatField()


class UnitsSerializer(s.Serializer[Any]):
    results = UnitSerializer(many=True)
    next = s.CharField(allow_null=True)


class ProbeQuestionSerializer(s.Serializer[Any]):
    sentence = s.CharField(help_text="Mark the words in question as [[these words]], or name them.")
    target = text(length=MAX_TEXT)
    paraphrase = text(length=MAX_TEXT)


class ProbeAnswerSerializer(s.Serializer[Any]):
    target = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    probability = s.FloatField()


class KeystrokeLogsSerializer(s.Serializer[Any]):
    files = s.ListField(child=s.FileField(), allow_empty=False, help_text="IDFX or CSV.")
    consent = s.BooleanField(help_text="That the typists have agreed.")


class TypistNameSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=200, help_text="As in the logs, or the pseudonym.")


class TypistSerializer(s.ModelSerializer[Typist]):
    class Meta:
        model = Typist
        fields = ["pseudonym", "pauses", "discarded"]


class ImportedTypistsSerializer(s.Serializer[Any]):
    typists = TypistSerializer(many=True)

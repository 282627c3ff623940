"""The shapes of request bodies and query strings."""

import math
from dataclasses import fields
from typing import Any

from rest_framework import serializers as s

from annotation.models import Campaign, Decision, Item, Judgement
from annotation.models.campaigns import LONGEST_HAND_ON_HOURS
from annotation.rules.admission import RULES
from annotation.rules.schemes import MAX_TEXT, QUESTION_TYPES, Label, Question
from annotation.rules.templates import TEMPLATES
from annotation.services.annotators import MAX_ANNOTATORS
from annotation.services.decisions import MAX_BULK, MAX_COMMENT
from annotation.services.judgements import MAX_AT_ONCE
from annotation.services.queue import DEFAULT_NEXT, MAX_NEXT
from workspace.api.base import FrequentSerializer, id_field

LARGEST_COUNT = 2**31 - 1
Shape = s.Serializer[Any]


def part(data: dict[str, Any], kind: type[Any]) -> dict[str, Any]:
    """The values that are fields of a dataclass."""
    return {field.name: data[field.name] for field in fields(kind) if field.name in data}


def count(help_text: str = "", least: int = 1) -> s.IntegerField:
    return s.IntegerField(
        min_value=least, max_value=LARGEST_COUNT, required=False, help_text=help_text
    )


def text(most: int = MAX_TEXT, **options: Any) -> s.CharField:
    return s.CharField(max_length=most, required=False, allow_blank=True, **options)


def texts(help_text: str = "") -> s.ListField:
    return s.ListField(child=s.CharField(), required=False, help_text=help_text)


class Number(s.FloatField):
    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        return value if math.isfinite(value) else self.fail("invalid")


class LabelSerializer(Shape):
    name = s.CharField()
    key = text(1)
    admits = s.BooleanField(required=False)
    weight = Number(required=False, allow_null=True, help_text="For the weighted rule.")
    description = text()
    asks_boundaries = s.BooleanField(required=False)


class Labels(s.ListField):
    child = s.JSONField()

    def to_internal_value(self, data: Any) -> list[Label]:
        given = super().to_internal_value(data)
        plain = {"name": "", "admits": False}
        spelled = [
            label if isinstance(label, dict) else plain | {"name": label, "admits": place == 0}
            for place, label in enumerate(given)
        ]
        return [Label(**label) for label in LabelSerializer(many=True).run_validation(spelled)]


class QuestionSerializer(Shape):
    name = s.CharField()
    prompt = text()
    type = s.ChoiceField(QUESTION_TYPES, required=False)
    options = texts()
    low = s.IntegerField(required=False, min_value=-1000, max_value=1000)
    high = s.IntegerField(required=False, min_value=-1000, max_value=1000)
    required = s.BooleanField(required=False)  # type: ignore[assignment]
    when = s.DictField(
        child=s.ListField(),
        required=False,
        help_text='Ask only after these answers, as in `{"label": ["yes"], "type": ["verbal"]}`.',
    )

    def validate(self, attrs: dict[str, Any]) -> Question:
        return Question(**attrs)


class SourceSerializer(Shape):
    run = id_field(required=False)
    top = count("The best so many candidates. All, if nothing else is asked for.")
    measures = texts("Rank by this measure; with several, pool the top of each.")
    sample = count("A random sample of this size.")
    stratified = s.BooleanField(required=False, help_text="Equal shares from frequency bands.")
    bands = s.ListField(
        child=count(least=2),
        required=False,
        max_length=20,
        help_text="The lowest frequency of each band after the first. By default, tertiles.",
    )
    seed = count(least=0)
    candidates = s.ListField(child=count(), required=False, help_text="Only these of the run.")
    expressions = texts("A list, in place of a run.")
    file = s.FileField(required=False, help_text="A list as a text file or a table.")
    word_list = id_field(required=False, help_text="One of the project's lists.")
    include_judged = s.BooleanField(required=False)
    shuffle = s.BooleanField(required=False, allow_null=True)


class SetupSerializer(Shape):
    name = s.CharField()
    annotators = texts("Usernames.")
    labels = Labels(
        required=False,
        allow_empty=False,
        help_text="Names, of which the first admits; or objects with `name`, `key`, `admits`, "
        "`weight`, `description` and `asks_boundaries`.",
    )
    questions = QuestionSerializer(many=True, required=False)
    ordinal = s.BooleanField(required=False)
    prompt = text()
    overlap = s.IntegerField(min_value=1, max_value=MAX_ANNOTATORS, required=False)
    rule = s.ChoiceField(list(RULES), required=False)
    cutoff = Number(required=False)
    guidelines = s.CharField(required=False, allow_blank=True, help_text="Markdown.")


class QueueSettingsSerializer(Shape):
    hand_on_hours = Number(min_value=0, max_value=LONGEST_HAND_ON_HOURS, required=False)
    order = s.ChoiceField(Campaign.Order.values, required=False)
    random_share = Number(min_value=0, max_value=1, required=False)
    show_suggestions = s.BooleanField(required=False)


class NewCampaignSerializer(SetupSerializer, SourceSerializer, QueueSettingsSerializer):
    template = s.ChoiceField(list(TEMPLATES), required=False, help_text="In place of `labels`.")
    overlap_share = Number(
        min_value=0,
        max_value=1,
        required=False,
        help_text="The share of items that get the overlap; the rest get one vote.",
    )
    calibration = count("Begin with a round of this many random items, judged by everyone.")


class ImportSerializer(SetupSerializer):
    file = s.FileField()
    name = s.CharField(required=False)
    preview = s.BooleanField(required=False, help_text="Say what would be stored; store nothing.")
    header = s.BooleanField(required=False, allow_null=True)
    columns = texts("The annotators' columns, if they are not recognised.")
    admitting = texts("The labels that admit an expression to the lexicon.")
    members = s.JSONField(required=False, help_text="The username behind each annotator's name.")

    def validate_members(self, value: Any) -> dict[str, str]:
        return s.DictField(child=s.CharField()).run_validation(value)


class CampaignChangeSerializer(QueueSettingsSerializer):
    name = s.CharField(required=False)
    annotators = texts("The whole team. The queue of anyone left out is handed on.")


class NewRoundSerializer(Shape):
    calibration = s.BooleanField(required=False)
    size = count("By default 50 for calibration, and otherwise all.")
    overlap = s.IntegerField(min_value=1, max_value=MAX_ANNOTATORS, required=False)
    overlap_share = Number(min_value=0, max_value=1, required=False)
    again = texts("Judge again the items that had a vote for one of these labels.")
    again_disputed = s.BooleanField(required=False, help_text="Judge again the disagreements.")


class NewGuidelineSerializer(Shape):
    text = s.CharField()
    based_on = count("The version that was edited. A newer one gives 409.")


class RoundQuerySerializer(Shape):
    round = count("By default, the latest.")


class ExportQuerySerializer(Shape):
    round = count()
    log = s.BooleanField(required=False, help_text="Every change and undo too.")


class NextQuerySerializer(FrequentSerializer):
    limit = s.IntegerField(min_value=1, max_value=MAX_NEXT, default=DEFAULT_NEXT)
    progress = s.BooleanField(required=False)


class SubmissionSerializer(FrequentSerializer):
    item = id_field(required=False, help_text="An undo without one takes back the last answer.")
    label = text()  # type: ignore[assignment]
    action = s.ChoiceField(Judgement.Action.values, required=False)
    answers = s.DictField(required=False, help_text="To the extra questions, by name.")
    comment = text(MAX_COMMENT)
    flag = s.BooleanField(required=False)
    milliseconds = count("Time spent on the item.", least=0)
    guideline_version = count("By default, the current one.")
    key = text(100, allow_null=True, help_text="Makes a repeat of this request harmless.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        action = attrs.get("action", Judgement.Action.LABEL)
        needed = {"label": ("item", "label"), "skip": ("item",), "undo": ()}[action]
        if missing := [name for name in needed if name not in attrs]:
            raise s.ValidationError(dict.fromkeys(missing, "This field is required."))
        return attrs


class SubmissionsSerializer(FrequentSerializer):
    annotator = text(help_text="Refuse the batch unless this is the caller's username.")
    judgements = SubmissionSerializer(many=True, max_length=MAX_AT_ONCE)  # type: ignore[call-arg]


class JudgementQuerySerializer(Shape):
    round = count()
    item = id_field(required=False)
    annotator = text()
    skips = s.BooleanField(required=False, help_text="Include skips, whose label is null.")


class ItemQuerySerializer(Shape):
    round = count()
    state = s.ChoiceField(Item.State.values, required=False, allow_blank=True)
    label = text(help_text="The decided label.")  # type: ignore[assignment]
    search = text()
    disputed = s.BooleanField(required=False, help_text="Only items whose votes differ.")
    first = text(help_text="With `second` and their labels: a cell of a confusion table.")
    first_label = text()
    second = text()
    second_label = text()


class QueueQuerySerializer(Shape):
    group = text(help_text="The key of one of the groups.")


class NewDecisionSerializer(Shape):
    item = id_field()
    label = s.CharField()  # type: ignore[assignment]
    answers = s.DictField(required=False)
    cause = s.ChoiceField(Decision.Cause.values, required=False, allow_blank=True)
    note = text(MAX_COMMENT)
    version = count("The item's version as you saw it. Needed to overrule a colleague.", least=0)


class SeenItemSerializer(Shape):
    item = id_field()
    version = count(least=0)


class AcceptSerializer(Shape):
    items = SeenItemSerializer(many=True, max_length=MAX_BULK)  # type: ignore[call-arg]
    label = text(help_text="By default, each item's commonest vote.")  # type: ignore[assignment]
    cause = s.ChoiceField(Decision.Cause.values, required=False, allow_blank=True)


class NewCommentSerializer(Shape):
    text = s.CharField()

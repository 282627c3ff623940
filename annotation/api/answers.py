"""The shapes of answers."""

from typing import Any

from rest_framework import serializers as s

from annotation.models import Assignment, Campaign, Item

Shape = s.Serializer[Any]


def figure(help_text: str = "", **options: Any) -> s.FloatField:
    return s.FloatField(allow_null=True, help_text=help_text, **options)


class CampaignSerializer(Shape):
    id = s.IntegerField()
    name = s.CharField()
    kind = s.CharField()
    labels = s.ListField(source="scheme.names", child=s.CharField())
    scheme = s.JSONField(source="scheme_data")
    annotators = s.SerializerMethodField()
    overlap = s.IntegerField()
    overlap_share = s.FloatField()
    rule = s.CharField()
    cutoff = figure()
    hand_on_hours = s.FloatField()
    order = s.CharField()
    random_share = s.FloatField()
    show_suggestions = s.BooleanField()
    guideline_version = s.IntegerField()
    round = s.IntegerField(source="round_number")

    def get_annotators(self, campaign: Campaign) -> list[str]:
        return [annotator.name for annotator in campaign.annotators.all() if annotator.active]


class TemplateSerializer(Shape):
    name = s.CharField()
    title = s.CharField()
    rule = s.CharField()
    scheme = s.JSONField()


class PrecisionSerializer(Shape):
    of = s.CharField(help_text="`all`, `weighted`, a measure or a frequency band.")
    decided = s.IntegerField()
    admitted = s.IntegerField()
    precision = figure()
    interval = s.ListField(child=s.FloatField(), allow_null=True)


class SelectionSerializer(Shape):
    id = s.IntegerField()
    method = s.CharField()
    description = s.CharField()
    items = s.IntegerField()
    details = s.JSONField()
    job = s.IntegerField(allow_null=True)
    precision = PrecisionSerializer(many=True)


class AddedSerializer(Shape):
    id = s.IntegerField(help_text="The selection.")
    items = s.IntegerField(source="size")


class RoundSerializer(Shape):
    number = s.IntegerField()
    calibration = s.BooleanField()
    overlap = s.IntegerField()
    overlap_share = s.FloatField()
    closed_at = s.DateTimeField(allow_null=True)


class GuidelineSerializer(Shape):
    version = s.IntegerField()
    text = s.CharField()
    created_at = s.DateTimeField()


class NextItemSerializer(Shape):
    item = s.IntegerField()
    expression = s.CharField()
    form = s.CharField()
    examples = s.ListField(child=s.JSONField(), help_text="Each has `text` and `spans` to mark.")
    variants = s.ListField(child=s.JSONField())
    longer = s.ListField(child=s.JSONField())
    shorter = s.ListField(child=s.JSONField())
    suggestion = figure("The ranker's, where the campaign shows it.", required=False)


class NextSerializer(Shape):
    results = NextItemSerializer(many=True)
    next = s.CharField(allow_null=True)
    guideline_version = s.IntegerField()
    progress = s.DictField(child=s.IntegerField(), required=False)


class StoredSerializer(Shape):
    item = s.IntegerField()
    annotator = s.CharField()
    action = s.CharField()
    label = s.CharField(allow_null=True)  # type: ignore[assignment]
    blind = s.BooleanField(help_text="False if given after seeing others' votes.")


class OutcomeSerializer(Shape):
    key = s.CharField(allow_null=True)
    status = s.IntegerField(help_text="What a request of its own would have got.")
    detail = s.CharField(required=False)


class OutcomesSerializer(Shape):
    results = OutcomeSerializer(many=True)


class VoteSerializer(Shape):
    annotator = s.CharField(source="annotator.name")
    state = s.CharField()
    label = s.SerializerMethodField()  # type: ignore[assignment]
    blind_label = s.SerializerMethodField(help_text="The label that agreement counts.")
    answers = s.JSONField()
    comment = s.CharField()
    flag = s.BooleanField()
    guideline_version = s.IntegerField(allow_null=True)
    answered_at = s.DateTimeField(allow_null=True)

    def get_label(self, seat: Assignment) -> str | None:
        return seat.label or None

    def get_blind_label(self, seat: Assignment) -> str | None:
        return seat.blind_label or None


class JudgementSerializer(VoteSerializer):
    item = s.IntegerField(source="item_id")
    expression = s.CharField(source="item.expression.key", allow_null=True)


class DecisionSerializer(Shape):
    id = s.IntegerField()
    item = s.IntegerField(source="item_id")
    label = s.CharField()  # type: ignore[assignment]
    admits = s.BooleanField()
    answers = s.JSONField()
    votes = s.IntegerField()
    single_vote = s.BooleanField()
    rule = s.CharField(help_text="Empty for a person's decision.")
    decided_by = s.CharField(source="decided_by.username", allow_null=True)
    cause = s.CharField()
    note = s.CharField()
    created_at = s.DateTimeField()


class AcceptedSerializer(Shape):
    decided = s.ListField(child=s.IntegerField())
    left = s.ListField(child=s.IntegerField(), help_text="Ties, and items that had changed.")


class ItemSerializer(Shape):
    item = s.IntegerField(source="pk")
    expression = s.CharField(source="expression.key", allow_null=True)
    form = s.CharField(source="text")
    round = s.IntegerField(source="round.number", allow_null=True)
    state = s.ChoiceField(Item.State.values)
    attention = s.CharField(help_text="Why it is in the adjudication queue, if it is.")
    version = s.IntegerField()
    votes = VoteSerializer(source="seats", many=True)
    decision = DecisionSerializer(allow_null=True)


class CommentSerializer(Shape):
    author = s.CharField(source="author.username", allow_null=True)
    text = s.CharField()
    created_at = s.DateTimeField()


class ItemDetailSerializer(ItemSerializer):
    evidence = s.JSONField(source="content.data")
    comments = CommentSerializer(many=True)
    decisions = DecisionSerializer(many=True, help_text="All there have been.")


class GroupSerializer(Shape):
    key = s.CharField()
    title = s.CharField()
    labels = s.ListField(child=s.CharField())
    items = s.IntegerField()


class PairSerializer(Shape):
    annotators = s.ListField(child=s.CharField())
    items = s.IntegerField()
    observed_agreement = figure()
    cohen_kappa = figure()
    standard_error = figure()
    interval = s.ListField(child=s.FloatField(), allow_null=True)
    weighted_kappa_linear = figure(required=False)
    weighted_kappa_quadratic = figure(required=False)
    gwet_ac1 = figure()
    confusion = s.ListField(child=s.ListField(child=s.IntegerField()))
    reason = s.CharField(allow_null=True, help_text="Why kappa is null.")


class AgreementSerializer(Shape):
    """The main fields. docs/agreement.md lists them all."""

    annotators = s.ListField(child=s.CharField())
    labels = s.ListField(child=s.CharField())
    items = s.IntegerField(help_text="Those judged at least twice.")
    pairs = PairSerializer(many=True)
    observed_agreement = figure()
    fleiss_kappa = figure()
    krippendorff_alpha = figure("Nominal.")
    krippendorff_alpha_ordinal = figure(required=False)
    krippendorff_alpha_interval = figure(required=False)
    gwet_ac1 = figure()
    reason = s.CharField(allow_null=True, help_text="Why a figure is null.")
    headline = s.JSONField()
    per_label = s.JSONField()
    progress = s.JSONField()
    by_annotator = s.JSONField()
    spans = s.JSONField(required=False, help_text="In a campaign on sentences: F and kappa.")


class ImportPreviewSerializer(Shape):
    layout = s.CharField()
    items = s.IntegerField()
    judgements = s.IntegerField()
    overlap = s.IntegerField()
    annotators = s.JSONField()
    labels = s.JSONField()
    rows = s.JSONField()
    notes = s.ListField(child=s.CharField())
    agreement = s.JSONField()

"""Campaigns on occurrences and on sentences. They are judged and settled like any other."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import answers
from annotation.api.campaigns import ADDED, CreatingEndpoint, added, whole_list
from annotation.api.requests import Number, Shape, count, part, text, texts
from annotation.kinds.occurrences import OCCURRENCE
from annotation.kinds.sentences import SENTENCE
from annotation.services.access import campaign_access
from annotation.services.annotators import MAX_ANNOTATORS
from annotation.services.campaigns import Setup
from annotation.services.marked_text import campaign_export
from lexicon.api.identify import DOWNLOADS, FORM
from lexicon.services import consistency, text_campaigns
from lexicon.services.confirmations import sense_accuracy
from lexicon.services.text_sources import TextSource
from workspace.access import access_project
from workspace.api.base import Endpoint, StartedSerializer, id_field
from workspace.models import Ability


class MoreOccurrencesSerializer(Shape):
    corpus = id_field()
    size = count("At most this many items. By default 500 sentences, or 20,000 occurrences.")
    entries = texts("Occurrences: ids or headwords. By default, all approved entries.")
    per_entry = count("Occurrences: a random sample of this many for each entry; by default 20.")


class NewTextCampaignSerializer(MoreOccurrencesSerializer):
    name = s.CharField()
    kind = s.ChoiceField([SENTENCE, OCCURRENCE])
    annotators = texts("Usernames.")
    overlap = s.IntegerField(min_value=1, max_value=MAX_ANNOTATORS, required=False)
    overlap_share = Number(min_value=0, max_value=1, required=False)
    rule = s.CharField(required=False, help_text="`unanimous` (the default) or `majority`.")
    calibration = count("Begin with a round of this many random items, judged by everyone.")
    guidelines = s.CharField(required=False, allow_blank=True, help_text="Markdown.")
    first = count("Sentences: the number of the first.")
    categories = texts("Sentences: by default PARSEME's, or those of the pre-annotation.")
    preannotation = text(help_text="Sentences: `lexicon`, `corpus` or an identification's id.")
    disputed_first = s.BooleanField(
        required=False, help_text="Sentences: first those on which it and the lexicon differ."
    )


class MoreSentencesSerializer(Shape):
    size = count("By default 500.")


class AnnotatorQuerySerializer(Shape):
    annotator = text(help_text="This annotator's answers, in place of the decisions.")


class ExpressionQuerySerializer(Shape):
    expression = s.CharField()


class MarkedExpressionSerializer(Shape):
    expression = s.CharField(help_text="Its lemmas.")
    entry = s.CharField(allow_null=True)
    categories = s.ListField(child=s.CharField())
    consistent = s.BooleanField()
    marked = s.IntegerField()
    disputed = s.IntegerField(help_text="Marked by some of a sentence's annotators.")
    unmarked = s.IntegerField()


class MarkedOccurrenceSerializer(Shape):
    item = s.IntegerField()
    words = s.ListField(child=s.IntegerField())
    state = s.CharField(help_text="`marked`, `disputed` or `unmarked`.")
    categories = s.ListField(child=s.CharField())
    text = s.CharField()
    spans = s.ListField(child=s.ListField(child=s.IntegerField()))


class SendSerializer(Shape):
    expressions = s.ListField(child=s.CharField())


class SentSerializer(Shape):
    entries = s.ListField(child=s.CharField(), help_text="The ids of the new entries.")


class SenseAccuracySerializer(Shape):
    occurrences = s.IntegerField(help_text="Decided in one of their entry's several senses.")
    suggested = s.FloatField(allow_null=True)
    most_frequent = s.FloatField(allow_null=True)


class TextCampaigns(CreatingEndpoint):
    @extend_schema(
        request=NewTextCampaignSerializer,
        responses={201: answers.CampaignSerializer, 202: StartedSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Start a campaign on a corpus's sentences, or on the occurrences of entries in it."""
        by = access_project(self.user, project_id, Ability.CURATE)
        body = self.body(NewTextCampaignSerializer)
        setup, source = Setup(**part(body, Setup)), TextSource(**part(body, TextSource))
        return self.created(text_campaigns.text_campaign_create(by=by, setup=setup, source=source))


class CampaignEndpoint(Endpoint):
    def loaded(self, campaign_id: int) -> dict[str, Any]:
        by, campaign = campaign_access(self.user, campaign_id, Ability.CURATE)
        return {"by": by, "campaign": campaign}


class Sentences(CampaignEndpoint):
    @extend_schema(request=MoreSentencesSerializer, responses=ADDED)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Add the sentences that follow in the corpus."""
        loaded = self.loaded(campaign_id)
        return added(text_campaigns.sentences_add(**loaded, **self.body(MoreSentencesSerializer)))


class MoreOccurrences(CampaignEndpoint):
    @extend_schema(request=MoreOccurrencesSerializer, responses=ADDED)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Add a sample of the occurrences that no campaign has yet."""
        loaded = self.loaded(campaign_id)
        source = TextSource(**part(self.body(MoreOccurrencesSerializer), TextSource))
        return added(text_campaigns.occurrences_add(**loaded, source=source))


class MarkedText(CampaignEndpoint):
    @extend_schema(parameters=[FORM, AnnotatorQuerySerializer], responses=DOWNLOADS)
    def get(self, request: Request, campaign_id: int, form: str) -> HttpResponseBase:
        """The corpus as decided, or as one annotator marked it. Other sentences are unread."""
        loaded = self.loaded(campaign_id)
        return campaign_export(**loaded, form=form, **self.query(AnnotatorQuerySerializer))


class Consistency(CampaignEndpoint):
    serializer_class = MarkedExpressionSerializer

    @extend_schema(responses=MarkedExpressionSerializer(many=True))
    def get(self, request: Request, campaign_id: int) -> Response:
        """The marked expressions, inconsistent ones first."""
        marking = consistency.campaign_marking(**self.loaded(campaign_id))
        return whole_list([marking.summary(key) for key in marking.groups])

    @extend_schema(request=SendSerializer, responses={201: SentSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Make entries of marked expressions that the lexicon lacks."""
        loaded = self.loaded(campaign_id)
        rows = consistency.expressions_send(**loaded, keys=self.body(SendSerializer)["expressions"])
        return Response({"entries": [row.uid for row in rows]}, 201)


class Occurrences(CampaignEndpoint):
    serializer_class = MarkedOccurrenceSerializer

    @extend_schema(
        parameters=[ExpressionQuerySerializer], responses=MarkedOccurrenceSerializer(many=True)
    )
    def get(self, request: Request, campaign_id: int) -> Response:
        """Every occurrence of one marked expression, marked or not."""
        marking = consistency.campaign_marking(**self.loaded(campaign_id))
        key = self.query(ExpressionQuerySerializer)["expression"]
        if key not in marking.groups:
            raise NotFound("Nobody has marked this expression.")
        return whole_list(marking.occurrences(key))


class SenseAccuracy(CampaignEndpoint):
    serializer_class = SenseAccuracySerializer

    def get(self, request: Request, campaign_id: int) -> Response:
        """How often the suggested sense, and the most frequent one, was the one decided on."""
        return self.answer(sense_accuracy(**self.loaded(campaign_id)))

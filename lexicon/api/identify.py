"""Finding expressions in text."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.spans.handover import FORMS
from lexicon.services import identification as service
from lexicon.services.identified import identification_access
from workspace.access import access_project
from workspace.api.base import (
    Endpoint,
    StartedSerializer,
    WindowSerializer,
    following,
    id_field,
    started,
)
from workspace.errors import InputError
from workspace.models import Ability

FORM = OpenApiParameter("form", location="path", enum=list(FORMS))
DOWNLOADS: Any = {
    (200, "text/plain"): OpenApiTypes.BINARY,
    (200, "application/json"): OpenApiTypes.OBJECT,
}


class IdentifySerializer(s.Serializer[Any]):
    text = s.CharField(required=False, help_text="Answered at once, unless it is to learn first.")
    corpus = id_field(required=False, help_text="In place of `text`. Starts a job.")
    train_corpus = id_field(required=False, help_text="Learn from this corpus of cupt files.")
    train_campaign = id_field(required=False, help_text="Learn from its decided sentences.")
    use_encoder = s.BooleanField(required=False, help_text="Learn with the project's encoder too.")


class FoundSerializer(s.Serializer[Any]):
    entry = s.CharField(allow_null=True, help_text="Null if a model proposed it.")
    headword = s.CharField()
    category = s.CharField()
    words = s.ListField(child=s.IntegerField(), help_text="Numbered from 1 in the sentence.")
    spans = s.ListField(
        child=s.ListField(child=s.IntegerField()),
        help_text="[start, end] in code points of the sentence's `text`.",
    )
    sense = s.DictField(allow_null=True, help_text="The suggested one, and `most_frequent`.")
    why = s.DictField(help_text="`weight`, `supports`, `doubtful` and `rivals`.")


class IdentifiedSentenceSerializer(s.Serializer[Any]):
    sentence = s.IntegerField(help_text="Numbered from 1.")
    document = s.CharField()
    text = s.CharField()
    expressions = FoundSerializer(many=True)


class IdentifiedTextSerializer(s.Serializer[Any]):
    sentences = IdentifiedSentenceSerializer(many=True)


class IdentifiedQuerySerializer(WindowSerializer):
    headword = s.CharField(required=False, help_text="Only sentences with this expression.")


class Identify(Endpoint):
    serializer_class = IdentifiedTextSerializer

    @extend_schema(
        request=IdentifySerializer,
        responses={200: IdentifiedTextSerializer, 202: StartedSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Find the approved entries in a text, or start a job that marks a corpus or learns."""
        by = access_project(self.user, project_id, Ability.READ)
        body = self.body(IdentifySerializer)
        if ("text" in body) == ("corpus" in body):
            raise InputError("Give either `text` or `corpus`.")
        if "text" in body and not any(value for name, value in body.items() if name != "text"):
            return Response({"sentences": service.text_identify(by=by, text=body["text"])})
        job = service.identification_start(by=by, **body)
        return started(job.pk, job)


class Identified(Endpoint):
    serializer_class = IdentifiedSentenceSerializer

    @extend_schema(
        parameters=[IdentifiedQuerySerializer], responses=IdentifiedSentenceSerializer(many=True)
    )
    def get(self, request: Request, job_id: int) -> Response:
        """The sentences in which one of your identifications found something."""
        _, found = identification_access(self.user, job_id)
        query = self.query(IdentifiedQuerySerializer)
        numbers = found.sentences(query.get("headword", ""))
        end = query["offset"] + query["limit"]
        results = found.described(numbers[query["offset"] : end])
        return Response({"results": results, "next": following(request, end, len(numbers))})


class Export(Endpoint):
    @extend_schema(operation_id="identification_export", parameters=[FORM], responses=DOWNLOADS)
    def get(self, request: Request, job_id: int, form: str) -> HttpResponseBase:
        """The whole corpus or text, marked."""
        return identification_access(self.user, job_id)[1].export(form)

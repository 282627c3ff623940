"""Wordnets loaded for reference."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.api.entries import EntryEndpoint
from lexicon.api.paging import KeyPagination
from lexicon.api.shapes import EntryNameSerializer, described
from lexicon.entries import shape
from lexicon.models import Entry, Wordnet
from lexicon.services import wordnets
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, started
from workspace.models import Ability


class WordnetSerializer(serializers.ModelSerializer[Wordnet]):
    class Meta:
        model = Wordnet
        fields = ["id", "name", "label", "language", "licence", "sense_count"]


class NewWordnetSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="WN-LMF.")


class SynsetSerializer(serializers.Serializer[Any]):
    link = described(shape.Link)(help_text="To add to a sense's `links`.")
    lemma = serializers.CharField()
    pos = serializers.CharField()
    definition = serializers.CharField()
    equivalents = described(shape.Translation)(many=True)


class SynsetsSerializer(serializers.Serializer[Any]):
    results = SynsetSerializer(many=True)


class Wordnets(Endpoint):
    serializer_class = WordnetSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=WordnetSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The wordnets that entries can be linked to."""
        return self.page(wordnets.wordnets_of(access_project(self.user, project_id)))

    @extend_schema(request=NewWordnetSerializer, responses={202: StartedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Load the wordnets of a file. It may hold several, so `id` is the job's."""
        by = access_project(self.user, project_id, Ability.CURATE)
        job = wordnets.wordnet_load(by=by, **self.body(NewWordnetSerializer))
        return started(job.pk, job)


class OneWordnet(Endpoint):
    serializer_class = WordnetSerializer

    def delete(self, request: Request, wordnet_id: int) -> Response:
        """Unload a wordnet. Links to its synsets stay."""
        by, wordnet = access(self.user, Wordnet, wordnet_id)
        wordnets.wordnet_delete(by=by, wordnet=wordnet)
        return Response(status=204)


class Coverage(Endpoint):
    serializer_class = EntryNameSerializer
    pagination_class = KeyPagination

    @extend_schema(responses=EntryNameSerializer(many=True))
    def get(self, request: Request, wordnet_id: int) -> Response:
        """The approved entries that the wordnet lacks."""
        by, wordnet = access(self.user, Wordnet, wordnet_id)
        assert isinstance(self.paginator, KeyPagination)
        lacking = wordnets.coverage(by=by, wordnet=wordnet)
        start = lacking["sort_key"].search_sorted(self.paginator.position(request), "right")
        pks = lacking["pk"].slice(start, self.paginator.size(request) + 1).to_list()
        page = self.paginator.entries(request, Entry.objects.filter(pk__in=pks))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class Synsets(EntryEndpoint):
    serializer_class = SynsetsSerializer

    def get(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Synsets that the entry's senses could be linked to, with their equivalents."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        return self.answer({"results": wordnets.synsets_for(by=by, entry=row.document)})

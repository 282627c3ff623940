"""Concordances, and a project's saved patterns."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.evidence.concordance import SORTS, View
from acquisition.models import Corpus, Run, SavedPattern
from acquisition.patterns.matcher import MODES
from acquisition.services import concordances, saved_patterns
from workspace.access import access, access_project
from workspace.api.base import Endpoint, WindowSerializer, following, id_field
from workspace.models import Ability


class ViewSerializer(WindowSerializer):
    sort = serializers.ChoiceField(list(SORTS), default="corpus")
    sample = serializers.IntegerField(default=None, min_value=1, help_text="Draw this many lines.")
    seed = serializers.IntegerField(default=0, min_value=0)


class SearchSerializer(serializers.Serializer[Any]):
    pattern = serializers.CharField(help_text="CQL; several may be given, one a line.")
    corpora = serializers.ListField(child=id_field())
    mode = serializers.ChoiceField(list(MODES), default="all")
    overlap = serializers.BooleanField(default=True)


class LineSerializer(serializers.Serializer[Any]):
    left = serializers.CharField(allow_blank=True)
    match = serializers.CharField()
    right = serializers.CharField(allow_blank=True)
    text = serializers.CharField()
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The marked words, as code-point offsets into `text`.",
    )
    corpus_id = serializers.IntegerField()
    document = serializers.CharField(allow_blank=True)
    sentence = serializers.IntegerField()


class ConcordanceSerializer(serializers.Serializer[Any]):
    results = LineSerializer(many=True, source="lines")
    next = serializers.URLField(allow_null=True)
    count = serializers.IntegerField(source="total")
    exact = serializers.BooleanField(help_text="False if `count` is projected from a part.")
    notes = serializers.ListField(child=serializers.CharField())


class ContextSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(allow_blank=True)
    before = serializers.ListField(child=serializers.CharField())
    text = serializers.CharField()
    after = serializers.ListField(child=serializers.CharField())


class SavedPatternSerializer(serializers.Serializer[SavedPattern]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    text = serializers.CharField()


class _Concordance(Endpoint):
    serializer_class = ConcordanceSerializer

    def lines(self, page: dict[str, Any], view: View) -> Response:
        return self.answer(
            page | {"next": following(self.request, view.offset + view.limit, page["total"])}
        )


class PatternConcordance(_Concordance):
    @extend_schema(parameters=[SearchSerializer, ViewSerializer])
    def get(self, request: Request, project_id: int) -> Response:
        """A pattern's matches in their sentences, and their number."""
        by = access_project(self.user, project_id, Ability.CURATE)
        view = View(**self.query(ViewSerializer))
        search = self.query(SearchSerializer, lists=["corpora"])
        return self.lines(concordances.pattern_concordance(by=by, view=view, **search), view)


class CandidateConcordance(_Concordance):
    @extend_schema(parameters=[ViewSerializer])
    def get(self, request: Request, run_id: int, candidate_id: int) -> Response:
        """The occurrences that the run counted for a candidate."""
        _, run = access(self.user, Run, run_id)
        view = View(**self.query(ViewSerializer))
        page = concordances.candidate_concordance(run=run, candidate_id=candidate_id, view=view)
        return self.lines(page, view)


class Sentence(Endpoint):
    serializer_class = ContextSerializer

    def get(self, request: Request, corpus_id: int, sentence: int) -> Response:
        """A sentence with those around it."""
        _, corpus = access(self.user, Corpus, corpus_id)
        return self.answer(concordances.sentence_context(corpus=corpus, sentence=sentence))


class SavedPatterns(Endpoint):
    serializer_class = SavedPatternSerializer

    @extend_schema(responses=SavedPatternSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's saved patterns."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(member.project.saved_patterns.all())

    @extend_schema(responses={201: SavedPatternSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Save a pattern, replacing any of the same name."""
        by = access_project(self.user, project_id, Ability.CURATE)
        return self.answer(
            saved_patterns.pattern_save(by=by, **self.body(SavedPatternSerializer)), 201
        )


class OneSavedPattern(Endpoint):
    serializer_class = SavedPatternSerializer

    def delete(self, request: Request, pattern_id: int) -> Response:
        """Forget a saved pattern. Runs that used it stay as they are."""
        by, saved = access(self.user, SavedPattern, pattern_id)
        saved_patterns.pattern_delete(by=by, saved=saved)
        return Response(status=204)

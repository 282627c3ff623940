"""Corpora, and the taggers trained on them."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models import Corpus, Tagger
from acquisition.readers import FORMATS
from acquisition.readers.tagmaps import tag_maps
from acquisition.readers.vertical_columns import VERTICAL_ROLES
from acquisition.services import corpora, taggers
from acquisition.services.reading import analyser_choices
from acquisition.services.samples import corpus_samples
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, started
from workspace.errors import ConflictError
from workspace.models import Ability


class ReadingSerializer(serializers.Serializer[Any]):
    language = serializers.CharField(required=False, help_text="By default the project's.")
    analyser = serializers.CharField(required=False, help_text="See `projects/{id}/analysers/`.")
    format = serializers.ChoiceField(
        list(FORMATS), required=False, allow_blank=True, help_text="By default, by the content."
    )
    text_column = serializers.CharField(required=False, allow_blank=True)
    vertical_columns = serializers.ListField(
        child=serializers.ChoiceField(list(VERTICAL_ROLES)), required=False
    )
    tag_map = serializers.ChoiceField(list(tag_maps()), required=False, allow_blank=True)
    tags = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="Tag to universal tag."
    )
    drop_duplicates = serializers.BooleanField(required=False)
    keep_other_languages = serializers.BooleanField(required=False)


class NewCorpusSerializer(ReadingSerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), help_text="Repeat it for more files."
    )
    name = serializers.CharField(required=False, allow_blank=True)


class CorpusNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    layers = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Corpus
        fields = [
            *("id", "name", "language", "ready", "job", "created_at"),
            *("words", "sentences", "documents", "layers", "options", "report"),
        ]


class SampleWordSerializer(serializers.Serializer[Any]):
    word = serializers.CharField()
    lemma = serializers.CharField(allow_null=True)
    upos = serializers.CharField(allow_null=True)


class SampleSerializer(serializers.Serializer[Any]):
    document = serializers.CharField()
    text = serializers.CharField()
    words = SampleWordSerializer(many=True)


class SamplesSerializer(serializers.Serializer[Any]):
    results = SampleSerializer(many=True)


class AnalyserSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()


class AnalysersSerializer(serializers.Serializer[Any]):
    results = AnalyserSerializer(many=True)


class NewTaggerSerializer(serializers.Serializer[Any]):
    corpus = serializers.IntegerField()
    name = serializers.CharField(required=False, allow_blank=True)
    parses = serializers.BooleanField(default=False, help_text="Train a dependency parser too.")


class TaggerSerializer(serializers.ModelSerializer[Tagger]):
    class Meta:
        model = Tagger
        fields = ["id", "name", "language", "corpus", "parses", "ready", "job", "scores"]


class Corpora(Endpoint):
    serializer_class = CorpusSerializer

    @extend_schema(responses=CorpusSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's corpora."""
        return self.page(
            access_project(self.user, project_id, Ability.CURATE).project.corpora.all()
        )

    @extend_schema(
        request={"multipart/form-data": NewCorpusSerializer}, responses={202: StartedSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Upload files as one corpus. If none can be read, the job fails and the corpus is gone."""
        by = access_project(self.user, project_id, Ability.CURATE)
        body = self.body(NewCorpusSerializer)
        corpus = corpora.corpus_create(by=by, files=body.pop("file"), **body)
        assert corpus.job
        return started(corpus.pk, corpus.job)


class OneCorpus(Endpoint):
    serializer_class = CorpusSerializer

    def get(self, request: Request, corpus_id: int) -> Response:
        """The corpus, with a `report` of what was understood and what was left out."""
        return self.answer(access(self.user, Corpus, corpus_id)[1])

    @extend_schema(request=CorpusNameSerializer)
    def patch(self, request: Request, corpus_id: int) -> Response:
        """Rename the corpus."""
        by, corpus = access(self.user, Corpus, corpus_id)
        corpora.corpus_rename(by=by, corpus=corpus, **self.body(CorpusNameSerializer))
        return self.answer(corpus)

    def delete(self, request: Request, corpus_id: int) -> Response:
        """Delete the corpus and its files. Candidates, judgements and entries stay."""
        by, corpus = access(self.user, Corpus, corpus_id)
        corpora.corpus_delete(by=by, corpus=corpus)
        return Response(status=204)


class Reread(Endpoint):
    @extend_schema(
        request={"application/json": ReadingSerializer}, responses={202: StartedSerializer}
    )
    def post(self, request: Request, corpus_id: int) -> Response:
        """Read the same files with other options, as a new corpus that replaces an unused one."""
        by, corpus = access(self.user, Corpus, corpus_id)
        successor = corpora.corpus_reread(by=by, corpus=corpus, **self.body(ReadingSerializer))
        assert successor.job
        return started(successor.pk, successor.job)


class Samples(Endpoint):
    serializer_class = SamplesSerializer

    def get(self, request: Request, corpus_id: int) -> Response:
        """A few sentences from across the corpus, as they were analysed."""
        return self.answer({"results": corpus_samples(access(self.user, Corpus, corpus_id)[1])})


class Analysers(Endpoint):
    serializer_class = AnalysersSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """What this project can analyse raw text with."""
        choices = analyser_choices(access_project(self.user, project_id, Ability.CURATE).project)
        return self.answer({"results": [{"name": name, "title": title} for name, title in choices]})


class Taggers(Endpoint):
    serializer_class = TaggerSerializer

    @extend_schema(responses=TaggerSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The taggers trained in this project."""
        return self.page(
            access_project(self.user, project_id, Ability.CURATE).project.taggers.all()
        )

    @extend_schema(request=NewTaggerSerializer, responses={202: StartedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Train a tagger on a tagged corpus. It becomes the analyser `tagger:{id}`."""
        by = access_project(self.user, project_id, Ability.CURATE)
        tagger = taggers.tagger_train(by=by, **self.body(NewTaggerSerializer))
        assert tagger.job
        return started(tagger.pk, tagger.job)


class OneTagger(Endpoint):
    serializer_class = TaggerSerializer

    def get(self, request: Request, tagger_id: int) -> Response:
        """A trained tagger, with its accuracy."""
        return self.answer(access(self.user, Tagger, tagger_id)[1])

    def delete(self, request: Request, tagger_id: int) -> Response:
        """Delete a trained tagger."""
        by, tagger = access(self.user, Tagger, tagger_id)
        taggers.tagger_delete(by=by, tagger=tagger)
        return Response(status=204)


class TaggerFile(Endpoint):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, tagger_id: int) -> FileResponse:
        """The model, for the commands' `--analyser`."""
        _, tagger = access(self.user, Tagger, tagger_id)
        if not tagger.ready:
            raise ConflictError("This tagger is still being trained.")
        name = f"tagger-{tagger.language}-{tagger.pk}.zip"
        return FileResponse(tagger.file.open("rb"), as_attachment=True, filename=name)

"""A lexicon's settings, its checks, and its matches among candidates."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models import Run
from lexicon.api.editing import IdsSerializer
from lexicon.api.entries import EntryEndpoint
from lexicon.api.shapes import EntryNameSerializer, described
from lexicon.entries import shape
from lexicon.models import Lexicon
from lexicon.services import checks, finding, matches, settings
from lexicon.services.storage import lexicon_of
from workspace.access import access, access_project
from workspace.api.base import Endpoint
from workspace.models import Ability

DESCRIPTION = ("title", "licence", "authors", "typology", "fields")


class LexiconSettingsSerializer(serializers.Serializer[Any]):
    needs_approval = serializers.BooleanField(
        required=False, help_text="New entries start in review. Only a manager can change it."
    )

    def get_fields(self) -> dict[str, Any]:
        header = described(shape.Header)().get_fields()
        return {name: header[name] for name in DESCRIPTION} | super().get_fields()


class BrokenRelationSerializer(serializers.Serializer[Any]):
    entry = EntryNameSerializer()
    target = serializers.CharField()


class LexiconChecksSerializer(serializers.Serializer[Any]):
    duplicates = serializers.ListField(child=EntryNameSerializer(many=True))
    broken_relations = BrokenRelationSerializer(many=True)
    without_sense = serializers.IntegerField(help_text="`entries/?lacks=sense` lists them.")
    without_example = serializers.IntegerField()


class NearMatchSerializer(serializers.Serializer[Any]):
    expression = serializers.CharField()
    form = serializers.CharField()
    freq = serializers.IntegerField()
    entry = EntryNameSerializer()
    doubtful = serializers.BooleanField()


class NearMatchesSerializer(serializers.Serializer[Any]):
    results = NearMatchSerializer(many=True)


class SettledMatchSerializer(serializers.Serializer[Any]):
    expression = serializers.CharField(max_length=shape.MAX_HEADWORD)
    same = serializers.BooleanField()


class EquivalentQuerySerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    q = serializers.CharField(source="start", max_length=shape.MAX_HEADWORD)


class EquivalentsSerializer(serializers.Serializer[Any]):
    results = serializers.ListField(child=serializers.CharField())


class Settings(Endpoint):
    serializer_class = LexiconSettingsSerializer

    def serve(self, lexicon: Lexicon) -> Response:
        header = settings.header_of(lexicon)
        described = {name: getattr(header, name) for name in DESCRIPTION}
        return self.answer(described | {"needs_approval": lexicon.needs_approval})

    def get(self, request: Request, project_id: int) -> Response:
        """The lexicon's description, typology, project fields and workflow."""
        return self.serve(lexicon_of(access_project(self.user, project_id, Ability.READ).project))

    def patch(self, request: Request, project_id: int) -> Response:
        """Change the lexicon's settings."""
        by = access_project(self.user, project_id, Ability.CURATE)
        return self.serve(settings.settings_update(by=by, **self.body(LexiconSettingsSerializer)))


class Checks(Endpoint):
    serializer_class = LexiconChecksSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """Duplicates, broken relations, and entries without a sense or an example."""
        return self.answer(checks.lexicon_check(by=access_project(self.user, project_id)))


class Homographs(Endpoint):
    @extend_schema(request=IdsSerializer, responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """Say that look-alike entries are not duplicates."""
        by = access_project(self.user, project_id, Ability.CURATE)
        rows = finding.entries_get(by=by, **self.body(IdsSerializer))
        checks.entries_tell_apart(by=by, entries=rows)
        return Response(status=204)


class Matches(Endpoint):
    serializer_class = NearMatchesSerializer

    def get(self, request: Request, run_id: int) -> Response:
        """Candidates that match an entry only despite articles, inflection or a slot."""
        by, run = access(self.user, Run.objects.filter(ready=True), run_id)
        return self.answer({"results": matches.run_matches(by=by, run=run)})


class SettleMatch(EntryEndpoint):
    @extend_schema(request=SettledMatchSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, entry_id: str) -> Response:
        """Say whether a candidate's expression is this entry."""
        by, row = self.entry(project_id, entry_id, Ability.CURATE)
        matches.match_settle(by=by, entry=row, **self.body(SettledMatchSerializer))
        return Response(status=204)


class Equivalents(Endpoint):
    serializer_class = EquivalentsSerializer

    @extend_schema(parameters=[EquivalentQuerySerializer])
    def get(self, request: Request, project_id: int) -> Response:
        """Candidates from the project's corpora in another language that contain `q`."""
        by = access_project(self.user, project_id, Ability.CURATE)
        offered = matches.equivalents_offered(by=by, **self.query(EquivalentQuerySerializer))
        return self.answer({"results": [form for form, _ in offered]})

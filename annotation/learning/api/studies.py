"""Research tools, studies and what they suggest."""

from operator import itemgetter

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.learning.api import shapes
from annotation.learning.models import Study
from annotation.learning.services import studies, suggestions, toolbox, typists
from workspace.access import access, access_project
from workspace.api.base import Endpoint, StartedSerializer, WindowSerializer, following, started
from workspace.models import Ability


class ResearchTools(Endpoint):
    serializer_class = shapes.ToolboxSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """Which research tools the project has turned on."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.answer(toolbox.toolbox_of(member.project))

    def patch(self, request: Request, project_id: int) -> Response:
        """Switch tools on or off, or choose the encoder, which the server then downloads."""
        by = access_project(self.user, project_id, Ability.MANAGE)
        return self.answer(toolbox.toolbox_update(by=by, **self.body(shapes.ToolboxSerializer)))


class Studies(Endpoint):
    serializer_class = shapes.StudySerializer

    @extend_schema(responses=shapes.StudySerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's studies."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(studies.studies_available(member.project))

    @extend_schema(request=shapes.NewStudySerializer, responses={202: StartedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Score a run's meaning or pauses, align a parallel corpus, or train a classifier."""
        by = access_project(self.user, project_id, Ability.CURATE)
        study = studies.study_start(by=by, **self.body(shapes.NewStudySerializer))
        assert study.job
        return started(study.pk, study.job)


class OneStudy(Endpoint):
    serializer_class = shapes.StudySerializer

    def get(self, request: Request, study_id: int) -> Response:
        """A study's method and state."""
        return self.answer(access(self.user, Study, study_id)[1])

    def delete(self, request: Request, study_id: int) -> Response:
        """Delete a study and its results."""
        by, study = access(self.user, Study, study_id)
        studies.study_delete(by=by, study=study)
        return Response(status=204)


class Suggestions(Endpoint):
    serializer_class = shapes.SuggestionsSerializer

    @extend_schema(parameters=[shapes.SubjectSerializer])
    def get(self, request: Request, project_id: int) -> Response:
        """What the project's studies suggest about an expression, given by its key."""
        by = access_project(self.user, project_id, Ability.CURATE)
        found = suggestions.suggestions_for(by=by, **self.query(shapes.SubjectSerializer))
        return self.answer({"results": found, "next": None})


class ParallelConcordance(Endpoint):
    serializer_class = shapes.ParallelConcordanceSerializer

    @extend_schema(parameters=[shapes.ParallelQuerySerializer])
    def get(self, request: Request, study_id: int) -> Response:
        """Any expression's ranked translations and sentence pairs in a parallel corpus."""
        _, study = access(self.user, Study, study_id)
        query = self.query(shapes.ParallelQuerySerializer)
        found = suggestions.parallel_search(study=study, **query)
        end = query["offset"] + query["limit"]
        return self.answer(found | {"next": following(request, end, found["occurrences"])})


class AlignedUnits(Endpoint):
    serializer_class = shapes.UnitsSerializer

    @extend_schema(parameters=[WindowSerializer])
    def get(self, request: Request, study_id: int) -> Response:
        """Candidates from a parallel corpus: words that are translated as one unit."""
        units = suggestions.parallel_candidates(access(self.user, Study, study_id)[1])
        start, limit = itemgetter("offset", "limit")(self.query(WindowSerializer))
        results = units.slice(start, limit).to_dicts()
        return self.answer(
            {"results": results, "next": following(request, start + limit, len(units))}
        )


class ProbeAnswer(Endpoint):
    serializer_class = shapes.ProbeAnswerSerializer

    @extend_schema(parameters=[shapes.ProbeQuestionSerializer])
    def get(self, request: Request, study_id: int) -> Response:
        """Ask a probe about one occurrence."""
        _, study = access(self.user, Study, study_id)
        question = self.query(shapes.ProbeQuestionSerializer)
        return self.answer(suggestions.probe_ask(study=study, **question))


class Typists(Endpoint):
    serializer_class = shapes.TypistSerializer

    @extend_schema(responses=shapes.TypistSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """Whose keystroke logs the project holds."""
        member = access_project(self.user, project_id, Ability.CURATE)
        return self.page(member.project.typists.defer("stretches"))

    @extend_schema(
        request={"multipart/form-data": shapes.KeystrokeLogsSerializer},
        responses={201: shapes.ImportedTypistsSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Import keystroke logs. Only pauses are kept, under pseudonyms."""
        by = access_project(self.user, project_id, Ability.CURATE)
        found = typists.logs_import(by=by, **self.body(shapes.KeystrokeLogsSerializer))
        return Response(shapes.ImportedTypistsSerializer({"typists": found}).data, 201)

    @extend_schema(parameters=[shapes.TypistNameSerializer])
    def delete(self, request: Request, project_id: int) -> Response:
        """Delete a typist's pauses, and the figures that they went into."""
        by = access_project(self.user, project_id, Ability.CURATE)
        typists.typist_delete(by=by, **self.query(shapes.TypistNameSerializer))
        return Response(status=204)

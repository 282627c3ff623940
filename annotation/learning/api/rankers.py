"""A run's ranker."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.models import Run
from annotation.learning.api.shapes import RankerSerializer, TrainingSerializer
from annotation.learning.services import rankers
from workspace.access import access
from workspace.api.base import Endpoint, StartedSerializer, started
from workspace.models import Ability


class RunRanker(Endpoint):
    serializer_class = RankerSerializer

    def get(self, request: Request, run_id: int) -> Response:
        """How good the ranker is, what matters to it, what remains, and what it doubts."""
        by, run = access(self.user, Run, run_id)
        ranker = rankers.ranker_of(run)
        return self.answer(
            {
                "run": run.pk,
                "gold": ranker.gold_id,
                "borrowed": ranker.borrowed,
                "job": ranker.job_id,
                "trained_at": ranker.trained_at,
                "stale": rankers.ranker_is_stale(ranker),
                "report": rankers.ranker_report(by=by, ranker=ranker),
            }
        )

    @extend_schema(request=TrainingSerializer, responses={202: StartedSerializer})
    def post(self, request: Request, run_id: int) -> Response:
        """Train it, and give the run's candidates the score `learned`."""
        by, run = access(self.user, Run, run_id)
        ranker = rankers.ranker_train(by=by, run=run, **self.body(TrainingSerializer))
        assert ranker.job
        return started(run.pk, ranker.job)


class RankerFile(Endpoint):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, run_id: int) -> HttpResponse:
        """The trained ranker as plain data, for another project or for `phrasewright rank`."""
        by, run = access(self.user, Run, run_id)
        by.require(Ability.MANAGE)
        disposition = {"Content-Disposition": f'attachment; filename="ranker-{run.pk}.json"'}
        return HttpResponse(rankers.ranker_export(run), "application/json", headers=disposition)

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.sample.building import sample_project_create
from workspace.api.base import Endpoint, StartedSerializer, started


class SampleProject(Endpoint):
    @extend_schema(request=None, responses={202: StartedSerializer})
    def post(self, request: Request) -> Response:
        """Create a project with a corpus, a run and a campaign, from Python's own reference."""
        job = sample_project_create(user=self.user)
        return started(job.project_id, job)


urlpatterns = [path("sample-project/", SampleProject.as_view())]

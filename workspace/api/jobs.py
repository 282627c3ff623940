"""Watching and cancelling jobs."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.access import access_project
from workspace.api.base import Endpoint
from workspace.jobs import job_access, job_cancel, jobs_visible
from workspace.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.SerializerMethodField()
    lacks_worker = serializers.BooleanField(help_text="No worker is alive to do it.")

    class Meta:
        model = Job
        fields = [
            "id",
            "title",
            "state",
            "progress",
            "error",
            "result",
            "lacks_worker",
            "created_at",
            "finished_at",
        ]

    def get_error(self, job: Job) -> str | None:
        return job.error or None


class Jobs(Endpoint):
    serializer_class = JobSerializer

    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The project's jobs; for an annotator or reader, their own."""
        return self.page(jobs_visible(access_project(self.user, project_id)))


class OneJob(Endpoint):
    serializer_class = JobSerializer

    def get(self, request: Request, job_id: int) -> Response:
        """A job's state, progress and error."""
        return self.answer(job_access(self.user, job_id)[1])


class CancelJob(Endpoint):
    serializer_class = JobSerializer

    @extend_schema(request=None)
    def post(self, request: Request, job_id: int) -> Response:
        """Stop a job. One that has already ended is left as it is."""
        _, job = job_access(self.user, job_id)
        job_cancel(job=job)
        return self.answer(job)

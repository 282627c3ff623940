"""Calling the API, and doing its jobs, in this process."""

from rest_framework.test import APIClient

from workspace.jobs.running import job_run, unclaimed
from workspace.services.tokens import token_create


class Api(APIClient):
    """Takes paths relative to /api/v1/, and sends JSON unless told otherwise."""

    def __init__(self, who):
        super().__init__()
        self.default_format = "json"
        token = token_create(user=getattr(who, "user", who), name="test")[1]
        self.credentials(HTTP_AUTHORIZATION=f"Token {token}")

    def generic(self, method, path, *args, **kwargs):
        absolute = path.startswith(("/", "http"))
        return super().generic(method, path if absolute else f"/api/v1/{path}", *args, **kwargs)


def run_waiting_jobs():
    while job := unclaimed().order_by("pk").first():
        job_run(job.pk, worker_number=0)

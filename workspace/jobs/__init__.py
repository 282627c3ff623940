"""Long work: declare it with `job_kind` in an app's `tasks` module, start it with `job_start`."""

from workspace.jobs.kinds import JobKind, Split, job_kind
from workspace.jobs.services import job_access, job_cancel, job_start, jobs_visible

__all__ = ["JobKind", "Split", "job_access", "job_cancel", "job_kind", "job_start", "jobs_visible"]

from workspace.models.accounts import ApiToken, Link, User
from workspace.models.jobs import Job, Queue, Worker
from workspace.models.projects import Ability, Member, Project, ProjectOwned, Role

__all__ = [
    "Ability",
    "ApiToken",
    "Job",
    "Link",
    "Member",
    "Project",
    "ProjectOwned",
    "Queue",
    "Role",
    "User",
    "Worker",
]

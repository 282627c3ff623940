from django.urls import path

from frontend.views import home, jobs, members, projects

project = "projects/<int:project_id>/"

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path(project, home.home, name="project"),
    path(f"{project}settings/", projects.project_settings, name="project_settings"),
    path(f"{project}delete/", projects.project_delete, name="project_delete"),
    path(f"{project}team/", members.team, name="team"),
    path(f"{project}team/role/", members.member_role, name="member_role"),
    path(f"{project}team/remove/", members.member_remove, name="member_remove"),
    path(
        f"{project}invitations/<int:invitation_id>/revoke/",
        members.invitation_revoke,
        name="invitation_revoke",
    ),
    path("jobs/<int:job_id>/", jobs.progress, name="job_progress"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job_cancel"),
]

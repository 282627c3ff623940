from django.urls import path

from workspace.api import jobs, projects, tokens

project = "projects/<int:project_id>/"

urlpatterns = [
    path("projects/", projects.Projects.as_view()),
    path(project, projects.OneProject.as_view()),
    path(f"{project}members/", projects.Members.as_view()),
    path(f"{project}members/<str:username>/", projects.OneMember.as_view()),
    path(f"{project}members/<str:username>/password-reset/", projects.PasswordReset.as_view()),
    path(f"{project}invitations/", projects.Invitations.as_view()),
    path(f"{project}invitations/<int:invitation_id>/", projects.OneInvitation.as_view()),
    path(f"{project}jobs/", jobs.Jobs.as_view()),
    path("jobs/<int:job_id>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.CancelJob.as_view()),
    path("tokens/", tokens.Tokens.as_view()),
    path("tokens/<int:token_id>/", tokens.OneToken.as_view()),
]

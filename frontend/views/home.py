"""A project's home."""

from django.http import HttpRequest, HttpResponse

from frontend.pages import project_page
from workspace.access import access_project


def home(request: HttpRequest, project_id: int) -> HttpResponse:
    return project_page(request, access_project(request.user, project_id), "projects/home.html")

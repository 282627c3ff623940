from django.urls import path

from frontend.views import transfer

urlpatterns = [
    path("projects/<int:project_id>/archive/", transfer.project_export, name="project_export"),
    path("projects/import/", transfer.project_import, name="project_import"),
    path("projects/import/<int:job_id>/", transfer.project_importing, name="project_importing"),
]

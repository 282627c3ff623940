from django.urls import path

from frontend.views import candidates, concordances, runs

project, run = "projects/<int:project_id>/", "runs/<int:run_id>/"
candidate = f"{run}candidates/<int:candidate_id>/"

urlpatterns = [
    path(f"{project}runs/", runs.run_list, name="runs"),
    path(f"{project}runs/new/", runs.run_new, name="run_new"),
    path(run, candidates.run_table, name="run"),
    path(f"{run}rename/", runs.run_rename, name="run_rename"),
    path(f"{run}delete/", runs.run_delete, name="run_delete"),
    path(f"{run}download/", candidates.run_download, name="run_download"),
    path(candidate, candidates.candidate_panel, name="candidate"),
    path(f"{candidate}concordance/", concordances.of_candidate, name="candidate_concordance"),
    path(f"{project}concordance/", concordances.of_pattern, name="concordance"),
    path("corpora/<int:corpus_id>/sentences/<int:sentence>/", concordances.wider, name="sentence"),
    path(f"{project}patterns/preview/", concordances.preview, name="pattern_preview"),
    path(f"{project}patterns/", runs.pattern_save, name="pattern_save"),
    path("patterns/<int:pattern_id>/delete/", runs.pattern_delete, name="pattern_delete"),
]

from django.urls import path

from frontend.views.learning import ranker, research, studies, suggestions

project, run, study = "projects/<int:project_id>/", "runs/<int:run_id>/", "studies/<int:study_id>/"

urlpatterns = [
    path(f"{run}ranker/", ranker.ranker_page, name="ranker"),
    path(f"{run}meaning/", research.meaning, name="meaning"),
    path(f"{project}research/", research.tools, name="research"),
    path(f"{project}research/probing/", research.classifiers, {"method": "probing"}, "probing"),
    path(
        f"{project}research/relations/", research.classifiers, {"method": "relations"}, "relations"
    ),
    path(f"{project}research/typing/", research.typing, name="typing"),
    path(f"{project}research/typing/delete/", research.typist_delete, name="typist_delete"),
    path(f"{project}parallel/", research.parallel, name="parallel"),
    path(f"{project}suggestions/", suggestions.for_expression, name="expression_suggestions"),
    path("entries/<int:entry_id>/suggestions/", suggestions.for_entry, name="entry_suggestions"),
    path(study, studies.study_page, name="study"),
    path(f"{study}candidates.xlsx", studies.candidates_download, name="study_candidates"),
    path(f"{study}delete/", studies.study_delete, name="study_delete"),
]

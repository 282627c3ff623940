from django.urls import path

from annotation.learning.api import rankers, studies

urlpatterns = [
    path("runs/<int:run_id>/ranker/", rankers.RunRanker.as_view()),
    path("runs/<int:run_id>/ranker/file/", rankers.RankerFile.as_view(), name="ranker_file"),
    path("projects/<int:project_id>/research/", studies.ResearchTools.as_view()),
    path("projects/<int:project_id>/studies/", studies.Studies.as_view()),
    path("projects/<int:project_id>/suggestions/", studies.Suggestions.as_view()),
    path("projects/<int:project_id>/typists/", studies.Typists.as_view()),
    path("studies/<int:study_id>/", studies.OneStudy.as_view()),
    path("studies/<int:study_id>/concordance/", studies.ParallelConcordance.as_view()),
    path("studies/<int:study_id>/candidates/", studies.AlignedUnits.as_view()),
    path("studies/<int:study_id>/answer/", studies.ProbeAnswer.as_view()),
]

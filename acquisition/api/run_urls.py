from django.urls import path

from acquisition.api import candidates, concordances, runs

project, run = "projects/<int:project_id>/", "runs/<int:run_id>/"
candidate = f"{run}candidates/<int:candidate_id>/"

urlpatterns = [
    path("run-choices/", runs.RunChoices.as_view()),
    path(f"{project}runs/", runs.Runs.as_view()),
    path(run, runs.OneRun.as_view()),
    path(f"{run}candidates/", candidates.Candidates.as_view()),
    path(f"{run}export/<slug:format_name>/", candidates.CandidateExport.as_view()),
    path(candidate, candidates.OneCandidate.as_view()),
    path(f"{candidate}concordance/", concordances.CandidateConcordance.as_view()),
    path(f"{project}concordance/", concordances.PatternConcordance.as_view()),
    path("corpora/<int:corpus_id>/sentences/<int:sentence>/", concordances.Sentence.as_view()),
    path(f"{project}patterns/", concordances.SavedPatterns.as_view()),
    path("patterns/<int:pattern_id>/", concordances.OneSavedPattern.as_view()),
]

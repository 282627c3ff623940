from django.urls import URLPattern, URLResolver, include, path

from lexicon.api import editing, entries, imports, releases, upkeep, wordnets

of_entry = [
    path("", entries.OneEntry.as_view()),
    path("comments/", editing.Comments.as_view()),
    path("history/", editing.History.as_view()),
    path("matches/", upkeep.SettleMatch.as_view()),
    path("merge/", editing.Merge.as_view()),
    path("restore/", editing.Restore.as_view()),
    path("revert/", editing.Revert.as_view()),
    path("split/", editing.Split.as_view()),
    path("synsets/", wordnets.Synsets.as_view()),
    path("votes/", editing.Votes.as_view()),
]
of_project: list[URLPattern | URLResolver] = [
    path("entries/", entries.Entries.as_view()),
    path("entries/bulk/", editing.Bulk.as_view()),
    path("entries/homographs/", upkeep.Homographs.as_view()),
    path("entries/<slug:entry_id>/", include(of_entry)),
    path("equivalents/", upkeep.Equivalents.as_view(), name="equivalents"),
    path("export/<slug:format_name>/", releases.Export.as_view(), name="export"),
    path("imports/", imports.Imports.as_view()),
    path("lexicon/", upkeep.Settings.as_view()),
    path("lexicon/checks/", upkeep.Checks.as_view()),
    path("releases/", releases.Releases.as_view()),
    path("releases/<str:name>/", releases.OneRelease.as_view()),
    path("releases/<str:name>/differences/", releases.ReleaseDifferences.as_view()),
    path("wordnets/", wordnets.Wordnets.as_view()),
]
urlpatterns = [
    path("projects/<int:project_id>/", include(of_project)),
    path("imports/<int:import_id>/", imports.OneImport.as_view()),
    path("imports/<int:import_id>/apply/", imports.ApplyImport.as_view()),
    path("runs/<int:run_id>/matches/", upkeep.Matches.as_view()),
    path("wordnets/<int:wordnet_id>/", wordnets.OneWordnet.as_view()),
    path("wordnets/<int:wordnet_id>/coverage/", wordnets.Coverage.as_view()),
]

from django.urls import URLPattern, URLResolver, include, path

from frontend.views.lexicon import dictionary, entry, imports, listing, releases, upkeep

of_entry = [
    path("", entry.editor, name="entry"),
    path("assign/", entry.assign, name="entry_assign"),
    path("comment/", entry.comment, name="entry_comment"),
    path("conflict/", entry.conflict, name="entry_conflict"),
    path("delete/", entry.delete, name="entry_delete"),
    path("history/", entry.history, name="entry_history"),
    path("restore/", entry.restore, name="entry_restore"),
    path("revert/", entry.revert, name="entry_revert"),
    path("split/", entry.split, name="entry_split"),
    path("synsets/", entry.synsets, name="entry_synsets"),
    path("view/", entry.article, name="entry_view"),
]
of_project: list[URLPattern | URLResolver] = [
    path("entries/", listing.entry_list, name="entries"),
    path("entries/add/", listing.entry_add, name="entry_add"),
    path("entries/bulk/", listing.bulk, name="entries_bulk"),
    path("entries/merge/", listing.merge, name="entries_merge"),
    path("entries/<slug:entry_id>/", include(of_entry)),
    path("export/", releases.export, name="export"),
    path("export/<slug:format_name>/", releases.download, name="download"),
    path("imports/", imports.import_list, name="imports"),
    path("lexicon/checks/", upkeep.check_list, name="checks"),
    path("lexicon/settings/", upkeep.lexicon_settings, name="lexicon_settings"),
    path("releases/", releases.release_list, name="releases"),
    path("releases/<str:name>/", releases.release, name="release"),
    path("releases/<str:name>/differences/", releases.differences, name="release_differences"),
    path("wordnets/", imports.wordnet_list, name="wordnets"),
]
urlpatterns = [
    path("projects/<int:project_id>/", include(of_project)),
    path("imports/<int:import_id>/", imports.import_preview, name="import"),
    path("runs/<int:run_id>/matches/", upkeep.match_list, name="matches"),
    path("wordnets/<int:wordnet_id>/", imports.wordnet_coverage, name="wordnet"),
    path("dictionary/<slug:slug>/", dictionary.search, name="dictionary"),
    path("dictionary/<slug:slug>/print/", dictionary.printed, name="dictionary_print"),
    path("dictionary/<slug:slug>/<slug:entry_id>/", dictionary.entry, name="dictionary_entry"),
]

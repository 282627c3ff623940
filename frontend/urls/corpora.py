from django.urls import path

from frontend.views import corpora, sample, taggers, word_lists

project = "projects/<int:project_id>/"

urlpatterns = [
    path("sample-project/", sample.sample_project, name="sample_project"),
    path(f"{project}sample/", sample.sample_progress, name="sample_progress"),
    path(f"{project}corpora/", corpora.corpus_list, name="corpora"),
    path("corpora/<int:corpus_id>/", corpora.corpus_page, name="corpus"),
    path("corpora/<int:corpus_id>/reading/", corpora.corpus_reading, name="corpus_reading"),
    path("corpora/<int:corpus_id>/delete/", corpora.corpus_delete, name="corpus_delete"),
    path(f"{project}taggers/", taggers.tagger_list, name="taggers"),
    path("taggers/<int:tagger_id>/delete/", taggers.tagger_delete, name="tagger_delete"),
    path(f"{project}lists/", word_lists.word_list_list, name="word_lists"),
    path(f"{project}lists/preview/", word_lists.word_list_preview, name="word_list_preview"),
    path("lists/<int:word_list_id>/", word_lists.word_list_page, name="word_list"),
    path("lists/<int:word_list_id>/delete/", word_lists.word_list_delete, name="word_list_delete"),
]

from django.urls import path

from acquisition.api import corpora, word_lists

project = "projects/<int:project_id>/"

urlpatterns = [
    path(f"{project}corpora/", corpora.Corpora.as_view()),
    path("corpora/<int:corpus_id>/", corpora.OneCorpus.as_view()),
    path("corpora/<int:corpus_id>/samples/", corpora.Samples.as_view()),
    path("corpora/<int:corpus_id>/reread/", corpora.Reread.as_view()),
    path(f"{project}analysers/", corpora.Analysers.as_view()),
    path(f"{project}taggers/", corpora.Taggers.as_view()),
    path("taggers/<int:tagger_id>/", corpora.OneTagger.as_view()),
    path("taggers/<int:tagger_id>/file/", corpora.TaggerFile.as_view(), name="tagger_file"),
    path(f"{project}word-lists/", word_lists.WordLists.as_view()),
    path(f"{project}word-lists/preview/", word_lists.WordListPreview.as_view()),
    path("word-lists/<int:word_list_id>/", word_lists.OneWordList.as_view()),
    path("word-lists/<int:word_list_id>/expressions/", word_lists.ListedExpressions.as_view()),
]

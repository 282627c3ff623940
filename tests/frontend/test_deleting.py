"""Whatever cannot be brought back is named first, and goes only when that is confirmed."""

from acquisition.models import Corpus, CountTable, Run, Tagger, WordList
from tests.access.world import furnish
from workspace.models import Project


def test_a_page_asks_before_anything_is_deleted(team, api, pages, run_jobs):
    judges = {"ann": api(team.ann), "bob": api(team.bob)}
    ids = furnish(api(team.manager), team.project, judges, run_jobs)
    client, markup = pages(team.manager), "<b>Old</b>"
    for model, address, key, says in [
        (Tagger, "taggers", "tagger_id", "The trained model"),
        (WordList, "lists", "word_list_id", "Its lines (1)"),
        (CountTable, "count-tables", "count_table_id", "Its counts of n-grams (3)"),
        (Corpus, "corpora", "corpus_id", "The concordances of the run"),
        (Run, "runs", "run_id", "Its candidates"),
        (Project, "projects", "project_id", "Entries, with their history: 2"),
    ]:
        rows, url = model.objects.filter(pk=ids[key]), f"/{address}/{ids[key]}/delete/"
        rows.update(name=markup)
        question = client.get(url).text
        assert (says in question, markup in question, rows.exists()) == (True, False, True), url
        answer = client.post(url, follow=True).text
        assert "“&lt;b&gt;Old&lt;/b&gt;” is deleted." in answer
        run_jobs()
        assert not rows.exists()

"""Runs through the API and the pages, against counts made by a plain loop."""

import csv
import io
import random
from collections import Counter
from itertools import pairwise

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_column_store
from acquisition.tasks import runs as run_tasks
from workspace.models import Job, Worker

WORDS = [
    ("human", "human", "ADJ"),
    ("Human", "human", "ADJ"),
    ("red", "red", "ADJ"),
    ("rights", "right", "NOUN"),
    ("rights", "right", "NOUN"),
    ("right", "right", "NOUN"),
    ("tape", "tape", "NOUN"),
    ("<b>", "=cmd", "NOUN"),
    ("of", "of", "ADP"),
]
PAIR = '[upos="ADJ"] [upos="NOUN"]'
draw = random.Random(7)
SENTENCES = [draw.choices(WORDS, k=draw.randint(2, 9)) for _ in range(400)]
EXPECTED = Counter(
    f"{a[1]} {b[1]}" for s in SENTENCES for a, b in pairwise(s) if (a[2], b[2]) == ("ADJ", "NOUN")
)


@pytest.fixture
def upload(api, team, run_jobs):
    def add(sentences=SENTENCES):
        text = "".join(
            "".join(
                f"{n}\t{w}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\n"
                for n, (w, lemma, tag) in enumerate(s, 1)
            )
            + "\n"
            for s in sentences
        )
        file = SimpleUploadedFile("words.conllu", text.encode())
        url = f"projects/{team.project.pk}/corpora/"
        made = api(team.manager).post(url, {"file": file}, format="multipart").json()
        run_jobs()
        return made["id"]

    return add


@pytest.fixture
def start(api, team, upload, run_jobs):
    corpus = upload()

    def run(**body):
        url = f"projects/{team.project.pk}/runs/"
        answer = api(team.manager).post(url, {"corpora": [corpus], **body})
        run_jobs()
        return answer.json()

    run.corpus = corpus
    return run


@pytest.fixture
def listed(api, team):
    client = api(team.lexicographer)

    def everything(run, query=""):
        url, rows = f"runs/{run['id']}/candidates/?limit=7&{query}", []
        while url:
            page = client.get(url).json()
            rows, url = rows + page["results"], page["next"]
        return rows

    return everything


def counts(rows):
    return {row["expression"]: row["freq"] for row in rows}


def test_a_run_counts_as_a_plain_loop_does_and_shows_the_commonest_spelling(start, listed):
    rows = listed(start(patterns=[PAIR]))
    assert counts(rows) == EXPECTED
    assert next(row for row in rows if row["expression"] == "human right")["form"].endswith(
        " rights"
    )
    assert set(rows[0]["scores"]) == {"mle", "pmi", "t", "dice", "logdice", "ll"}


def test_sorting_and_filtering_agree_with_python(start, listed):
    run = start(ngrams="2:3")
    rows = listed(run)
    assert listed(run, "ordering=-pmi") == sorted(rows, key=lambda row: -row["scores"]["pmi"])
    assert listed(run, "ordering=freq") == sorted(rows, key=lambda row: row["freq"])
    assert (
        listed(run, "search=RED&length=2&min_freq=20&max_pmi=0.1")
        == [
            row
            for row in rows
            if "red" in row["expression"]
            and len(row["expression"].split()) == 2
            and row["freq"] >= 20
            and row["scores"]["pmi"] <= 0.1
        ]
        != []
    )


@pytest.mark.parametrize(
    "query", ["ordering=-nope", "min_nope=1", "min_freq=many", "hide=x", "limit=0"]
)
def test_a_bad_query_is_refused(api, team, start, query):
    run = start(patterns=[PAIR])
    assert api(team.manager).get(f"runs/{run['id']}/candidates/?{query}").status_code == 400


def test_candidates_by_form_share_their_expression(start, listed):
    rows = listed(start(patterns=[PAIR], key="word"))
    assert {row["key"] for row in rows if row["expression"] == "red right"} == {
        "red right",
        "red rights",
    }


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"patterns": ['[upos="ADJ" [upos="NOUN"]']}, "column 13"),
        ({"patterns": ['[deprel="obj"] [upos="NOUN"]']}, "no dependency relations"),
        ({"patterns": [PAIR], "minfreq": 2}, "no such setting"),
        ({"patterns": [PAIR], "corpora": [10**9]}, "no such corpus"),
        ({}, "give one of these"),
    ],
)
def test_a_run_that_cannot_work_is_refused_and_leaves_nothing(start, body, complaint):
    assert complaint in start(**body)["detail"]
    assert not Run.objects.exists()


def test_a_runs_recorded_settings_repeat_it(api, team, start, listed):
    run = start(preset="noun-terms", exclude=["red tape"])
    settings = api(team.manager).get(f"runs/{run['id']}/").json()["settings"]
    assert listed(start(**settings)) == listed(run) != []
    assert "red tape" not in counts(listed(run))


def test_a_run_shared_among_workers_equals_one_workers(start, upload, listed, monkeypatch):
    monkeypatch.setattr(run_tasks, "SHARED_FROM_WORDS", 0)
    body = {"patterns": [PAIR], "corpora": [start.corpus, upload(SENTENCES[:50])], "min_freq": 3}
    alone = listed(start(**body))
    for pid in (1, 2):
        Worker.objects.create(pid=pid, queue="quick")
    shared = start(**body)
    assert Job.objects.filter(parent=shared["job"]).count() == 2
    assert listed(shared) == alone != []


def test_the_concordance_holds_every_counted_occurrence(api, team, start, listed):
    run, client = start(patterns=[PAIR]), api(team.manager)
    row = listed(run)[0]
    page = client.get(f"runs/{run['id']}/candidates/{row['id']}/concordance/?limit=1000").json()
    assert page["count"] == len(page["results"]) == EXPECTED[row["expression"]]
    line = page["results"][0]
    around = client.get(f"corpora/{line['corpus_id']}/sentences/{line['sentence']}/").json()
    assert around["text"] == line["text"] == " ".join(w for w, *_ in SENTENCES[line["sentence"]])

    query = {"pattern": PAIR, "corpora": start.corpus}
    assert (
        client.get(f"projects/{team.project.pk}/concordance/", query).json()["count"]
        == EXPECTED.total()
    )


def test_an_added_column_sorts_with_undefined_values_last(start, listed):
    made = start(patterns=[PAIR])
    run = Run.objects.get()
    run_candidates(run)
    run_column_store(
        run=run, name="learned", values=[float("nan"), *map(float, range(run.candidate_count - 1))]
    )
    assert [row["id"] for row in listed(made, "ordering=-learned")] == list(
        range(run.candidate_count, 0, -1)
    )


def test_the_download_keeps_cells_as_text(api, team, start):
    run = start(ngrams="2")
    answer = api(team.manager).get(f"runs/{run['id']}/export/csv/?search=cmd")
    rows = list(csv.DictReader(io.StringIO(b"".join(answer.streaming_content).decode("utf-8-sig"))))
    assert rows
    assert all("cmd" in row["expression"] and row["expression"][0] != "=" for row in rows)


def test_markup_in_a_corpus_stays_text_on_the_pages(pages, team, start):
    run, client = start(patterns=['[lemma="red"] [word="<b>"]']), pages(team.manager)
    for path in ["", "candidates/1/", "candidates/1/concordance/"]:
        page = client.get(f"/runs/{run['id']}/{path}").text
        assert "&lt;b&gt;" in page
        assert "<b>" not in page


def test_a_run_outlives_its_corpus(api, pages, team, start, listed):
    run = start(patterns=[PAIR])
    api(team.manager).delete(f"corpora/{start.corpus}/")
    assert counts(listed(run)) == EXPECTED
    assert "has been deleted" in pages(team.manager).get(f"/runs/{run['id']}/candidates/1/").text


def test_a_saved_pattern_must_parse(api, team):
    url, client = f"projects/{team.project.pk}/patterns/", api(team.manager)
    assert client.post(url, {"name": "pairs", "text": "[upos="}).status_code == 400
    for text in ['[lemma="a"]', PAIR]:
        client.post(url, {"name": "pairs", "text": text})
    assert [saved["text"] for saved in client.get(url).json()["results"]] == [PAIR]

import gzip
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.models import Corpus, Run, Tagger
from tests.documents import as_docx, as_pdf, toy_treebank

TREEBANK = toy_treebank(random.Random(1)).encode()
VERTICAL = b"<s>\nkot\tkot\tsubst\nczarny\tczarny\tprzym\n</s>\n"


@pytest.fixture
def client(team, api):
    return api(team.lexicographer)


@pytest.fixture
def finish(client, run_jobs, django_capture_on_commit_callbacks, monkeypatch):
    """Do the job that a 202 answer names, and return what it made and how it ended."""

    def wait(answer):
        assert answer.status_code == 202, answer.content
        with django_capture_on_commit_callbacks(execute=True):
            run_jobs()
        return answer.json()["id"], client.get(f"jobs/{answer.json()['job']}/").json()

    return wait


@pytest.fixture
def upload(team, client, finish):
    def send(files, **fields):
        uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
        body = {"file": uploads, **fields}
        return finish(client.post(f"projects/{team.project.pk}/corpora/", body, "multipart"))

    return send


def stored_files(team):
    return [path for path in team.project.folder.rglob("*") if path.is_file()]


def test_a_gzipped_treebank_is_indexed(upload, client):
    corpus_id, job = upload({"bank.conllu.gz": gzip.compress(TREEBANK)})
    corpus = client.get(f"corpora/{corpus_id}/").json()
    assert job["state"] == "done"
    assert (corpus["name"], corpus["words"], corpus["sentences"]) == ("bank", 750, 150)
    assert {"lemma", "upos", "deprel"} <= set(corpus["layers"])
    sample = client.get(f"corpora/{corpus_id}/samples/").json()["results"][0]
    assert [word["upos"] for word in sample["words"]] == ["DET", "ADJ", "NOUN", "VERB", "PUNCT"]


def test_a_malformed_file_names_its_line_and_leaves_nothing_behind(team, upload):
    _, job = upload({"bad.conllu": TREEBANK + b"1\tshort\n"})
    assert (job["state"], job["error"][:21]) == ("failed", "bad.conllu, line 901:")
    assert (Corpus.objects.count(), stored_files(team)) == (0, [])


def test_one_bad_file_does_not_sink_the_rest(team, upload, client, pages):
    files = {"a.docx": as_docx(["Cats purr."]), "<i>scan.pdf": as_pdf([[]]), "b.txt": b"Dogs bark."}
    corpus_id, _ = upload(files)
    corpus = client.get(f"corpora/{corpus_id}/").json()
    assert (corpus["name"], corpus["words"], corpus["documents"]) == ("a and 2 more files", 6, 2)
    assert [error["file"] for error in corpus["report"]["left_out"]] == ["<i>scan.pdf"]
    page = pages(team.manager).get(f"/corpora/{corpus_id}/").text
    assert "&lt;i&gt;scan.pdf" in page and "holds no text" in page and "Cats purr." in page


def test_a_cancelled_upload_leaves_nothing_behind(team, client, django_capture_on_commit_callbacks):
    body = {"file": SimpleUploadedFile("a.txt", b"Cats purr.")}
    job = client.post(f"projects/{team.project.pk}/corpora/", body, "multipart").json()["job"]
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"jobs/{job}/cancel/")
    assert (Corpus.objects.count(), stored_files(team)) == (0, [])


def test_reading_again_with_a_tag_map_replaces_an_unused_corpus(upload, client, finish):
    old, _ = upload({"a.vert": VERTICAL})
    assert client.get(f"corpora/{old}/").json()["report"]["unmapped_tags"] in (
        ["subst", "przym"],
        ["przym", "subst"],
    )
    new, _ = finish(client.post(f"corpora/{old}/reread/", {"tags": {"subst": "noun"}}))
    [corpus] = Corpus.objects.all()
    assert (corpus.pk, corpus.report["unmapped_tags"]) == (new, ["przym"])
    assert "upos" in corpus.layers


def test_a_corpus_outlives_a_failed_reading_and_stays_for_its_runs(team, upload, client, finish):
    old, _ = upload({"a.vert": VERTICAL})
    _, job = finish(client.post(f"corpora/{old}/reread/", {"format": "pdf"}))
    assert (job["state"], [corpus.pk for corpus in Corpus.objects.all()]) == ("failed", [old])
    Run.objects.create(project=team.project, specification={}).corpora.add(old)
    finish(client.post(f"corpora/{old}/reread/", {"drop_duplicates": True}))
    assert sorted(corpus.name for corpus in Corpus.objects.all()) == ["a", "a (earlier reading)"]


@pytest.mark.parametrize(
    "fields",
    [
        {"analyser": "spacy:../elsewhere"},
        {"analyser": "tagger:1"},
        {"language": "not a code"},
        {"vertical_columns": ["lemma"]},
        {"name": "x" * 201},
    ],
)
def test_bad_options_are_refused_before_anything_is_stored(team, client, fields):
    body = {"file": SimpleUploadedFile("a.txt", b"Cats purr."), **fields}
    answer = client.post(f"projects/{team.project.pk}/corpora/", body, "multipart")
    assert (answer.status_code, Corpus.objects.count(), stored_files(team)) == (400, 0, [])


def test_a_tagger_trained_on_one_corpus_tags_another(team, upload, client, finish, pages):
    bank, _ = upload({"bank.conllu": TREEBANK}, language="eo")
    tagger, _ = finish(client.post(f"projects/{team.project.pk}/taggers/", {"corpus": bank}))
    assert client.get(f"taggers/{tagger}/").json()["scores"]["upos"] == 1
    assert "100%" in pages(team.manager).get(f"/projects/{team.project.pk}/taggers/").text
    raw, _ = upload({"a.txt": b"la verda rano saltas."}, language="eo", analyser=f"tagger:{tagger}")
    [sample] = client.get(f"corpora/{raw}/samples/").json()["results"]
    assert [word["upos"] for word in sample["words"]] == ["DET", "ADJ", "NOUN", "VERB", "PUNCT"]


def test_too_little_to_learn_from_leaves_no_tagger(team, upload, client, finish):
    corpus, _ = upload({"a.txt": b"Cats purr."})
    _, job = finish(client.post(f"projects/{team.project.pk}/taggers/", {"corpus": corpus}))
    assert "training needs 500 words" in job["error"] and not Tagger.objects.exists()


def test_deleting_removes_the_files(team, upload, client, django_capture_on_commit_callbacks):
    corpus, _ = upload({"a.vert": VERTICAL})
    with django_capture_on_commit_callbacks(execute=True):
        assert client.delete(f"corpora/{corpus}/").status_code == 204
    assert stored_files(team) == []


def test_only_those_who_curate_see_or_change_corpora(team, upload, api, pages):
    corpus, _ = upload({"a.vert": VERTICAL})
    project = f"projects/{team.project.pk}"
    calls = [
        *(("get", f"{project}/{part}/") for part in ("corpora", "taggers", "word-lists")),
        *(("post", f"{project}/{part}/") for part in ("corpora", "taggers", "word-lists")),
        *((method, f"corpora/{corpus}/") for method in ("get", "patch", "delete")),
        ("get", f"corpora/{corpus}/samples/"),
        ("post", f"corpora/{corpus}/reread/"),
    ]
    paths = [f"/{project}/{part}/" for part in ("corpora", "taggers", "lists")]
    paths += [f"/corpora/{corpus}/{part}" for part in ("", "reading/", "delete/")]
    for who, status in [(team.ann, 403), (team.reader, 403), (team.outsider, 404)]:
        assert {getattr(api(who), method)(path).status_code for method, path in calls} == {status}
        assert {pages(who).get(path).status_code for path in paths} == {status}
    assert {pages(team.lexicographer).get(path).status_code for path in paths} == {200}

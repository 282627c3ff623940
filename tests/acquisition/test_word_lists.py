import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.models import WordList
from acquisition.services.corpora import corpus_create
from acquisition.services.word_lists import word_list_keys

TABLE = "My terms\n\nNo.;Term\n1;Hot dogs\n2;red tape\n3;hot dogs\n"


@pytest.fixture
def send(team, api):
    def post(text, path="", **fields):
        body = {"file": SimpleUploadedFile("terms.csv", text.encode()), "kind": "gold", **fields}
        url = f"projects/{team.project.pk}/word-lists/{path}"
        return api(team.lexicographer).post(url, body, "multipart")

    return post


def test_a_preview_stores_nothing(send):
    preview = send(TABLE, "preview/").json()
    assert (preview["column"], preview["size"]) == ("Term", 3)
    assert preview["skipped"] == [{"line": 1, "text": "My terms"}]
    assert preview["rows"][0] == {"line": 4, "text": "Hot dogs", "key": "hot dog"}
    assert not WordList.objects.exists()


def test_imported_expressions_are_looked_up_in_the_corpora(team, api, send, run_jobs):
    text = SimpleUploadedFile("a.txt", b"We ate two hot dogs. One hot dog was cold.")
    corpus_create(by=team.manager, files=[text])
    made = send(TABLE).json()["id"]
    run_jobs()
    results = api(team.manager).get(f"word-lists/{made}/expressions/").json()["results"]
    assert [(row["expression"], row["freq"]) for row in results] == [
        ("hot dog", 2),
        ("red tape", 0),
    ]
    assert "hot dog" in results[0]["examples"][0]["text"]


@pytest.mark.parametrize(
    ("text", "fields", "keys"),
    [
        ("Being\nthe\n", {"kind": "stop"}, {"being", "the"}),
        ("word\nhot dog\n", {"header": "false"}, {"word", "hot dog"}),
        ("a,b\nhot dog,red tape\n", {"column": "b"}, {"red tape"}),
        ('<dict><entry><w lemma="act"/><w lemma="on"/></entry></dict>', {}, {"act on"}),
    ],
)
def test_what_a_list_holds(send, run_jobs, text, fields, keys):
    send(text, **fields)
    run_jobs()
    assert word_list_keys(WordList.objects.get()) == keys


def test_a_bad_list_names_its_line_and_stores_nothing(send):
    answer = send("hot dog\n" + "long " * 100)
    assert answer.status_code == 400 and "terms.csv, line 2" in answer.text
    assert not WordList.objects.exists()

import json

from annotation.learning.encoder import SUGGESTED_ENCODER
from lexicon.entries.shape import Entry
from lexicon.services import identification, identified
from lexicon.services.entries import entries_add, entry_delete
from lexicon.services.identification import MAX_PASTED_CHARACTERS
from tests.learning_samples import encoder
from tests.spans.samples import cupt, light_verbs, small_lexicon, story_corpus, uploaded


def identify(api, team, who=None, **body):
    return api(who or team.manager).post(f"projects/{team.project.pk}/identify/", body)


def headwords(sentences):
    return [found["headword"] for sentence in sentences for found in sentence["expressions"]]


def test_pasted_text_is_marked_with_the_lexicon_as_it_now_stands(api, team):
    take_off, _ = small_lexicon(team)
    text = "She took the old hat off. A hot dog!"
    first, second = identify(api, team, team.reader, text=text).json()["sentences"]
    (found,) = first["expressions"]
    assert (found["entry"], found["spans"]) == (take_off.uid, [[4, 8], [21, 24]])
    assert (found["sense"]["basis"], second["expressions"]) == ("frequency", [])
    entries_add(by=team.manager, documents=[Entry(headword="hot dog")])
    entry_delete(by=team.manager, entry=take_off)
    assert headwords(identify(api, team, text=text).json()["sentences"]) == ["hot dog"]


def test_who_may_ask_and_for_what(api, team, run_jobs):
    corpus = story_corpus(team, run_jobs)
    assert identify(api, team, text="An empty lexicon finds nothing.").status_code == 200
    for who, body, status in [
        (team.ann, {"text": "a"}, 403),
        (team.outsider, {"text": "a"}, 404),
        (team.reader, {"corpus": corpus.pk}, 403),
        (team.manager, {}, 400),
        (team.manager, {"text": "a", "corpus": corpus.pk}, 400),
        (team.manager, {"corpus": corpus.pk + 1}, 400),
        (team.manager, {"corpus": corpus.pk, "train_campaign": 7}, 400),
        (team.manager, {"text": "a" * (MAX_PASTED_CHARACTERS + 1)}, 400),
    ]:
        assert identify(api, team, who, **body).status_code == status, body


def test_a_corpus_is_marked_paged_and_handed_over(api, pages, team, run_jobs):
    small_lexicon(team)
    corpus, client = story_corpus(team, run_jobs), api(team.manager)
    path = f"identifications/{identify(api, team, corpus=corpus.pk).json()['id']}/"
    assert client.get(path).status_code == 409
    run_jobs()
    first = client.get(f"{path}?limit=3").json()
    rest = client.get(first["next"]).json()
    assert headwords(first["results"] + rest["results"]) == ["take off"] * 2 + ["give up"] * 2
    assert rest["next"] is None
    assert len(client.get(f"{path}?headword=give+up").json()["results"]) == 2

    def export(form):
        return b"".join(client.get(f"{path}export/{form}/").streaming_content).decode()

    assert "# note = kept\n1\tShe" in export("cupt")
    assert export("cupt").count("1:VPC.full") == 2
    assert export("flags") == "1\n1\n1\n1\n0\n"
    assert json.loads(export("json"))["sentences"][:3] == first["results"]
    assert client.get(f"{path}export/pdf/").status_code == 400
    assert api(team.lexicographer).get(path).status_code == 404
    assert "&lt;b&gt;" in pages(team.manager).get(f"/{path}").text


def test_learning_from_an_annotated_corpus(api, team, run_jobs):
    words = [f"w{n}" for n in range(80)]
    teacher = uploaded(team, run_jobs, cupt(*light_verbs(words[:40], words[40:])), "train.cupt")
    corpus = uploaded(team, run_jobs, cupt(*light_verbs(["plan"], ["cat"])))
    job = identify(api, team, corpus=corpus.pk, train_corpus=teacher.pk).json()["job"]
    run_jobs()
    (sentence,) = api(team.manager).get(f"identifications/{job}/").json()["results"]
    (found,) = sentence["expressions"]
    assert (found["headword"], found["entry"], found["category"]) == ("make plan", None, "LVC.full")


def test_pasted_text_can_learn_too_and_with_the_encoder(api, pages, team, run_jobs):
    encoder()
    words, client = [f"w{n}" for n in range(80)], api(team.manager)
    teacher = uploaded(team, run_jobs, cupt(*light_verbs(words[:40], words[40:])), "train.cupt")
    body = {"text": "They make a plan. They see a cat.", "train_corpus": teacher.pk}
    assert identify(api, team, team.reader, **body).status_code == 403
    assert identify(api, team, **body, use_encoder=True).status_code == 409
    client.patch(f"projects/{team.project.pk}/research/", {"encoder": SUGGESTED_ENCODER})
    run_jobs()
    assert identify(api, team, text="a", use_encoder=True).status_code == 400
    form = {"text": body["text"], "teacher": f"train_corpus:{teacher.pk}", "use_encoder": "on"}
    page = pages(team.manager).post(f"/projects/{team.project.pk}/identify/", form).url
    job = identify(api, team, **body, use_encoder=True).json()["job"]
    run_jobs()
    assert identification._latest_model[0][1].vectors
    found = client.get(f"identifications/{job}/").json()["results"]
    assert (len(found), headwords(found)) == (2, ["make plan"])
    joined = b"".join(client.get(f"identifications/{job}/export/joined/").streaming_content)
    assert joined.startswith(b"They make_plan a")
    assert "not from the lexicon" in pages(team.manager).get(page).text


def test_only_the_latest_findings_are_kept(api, team, run_jobs, monkeypatch):
    monkeypatch.setattr(identified, "KEPT_IDENTIFICATIONS", 1)
    jobs = [identification.identification_start(by=team.manager, text=t) for t in ("One", "Two")]
    run_jobs()
    answers = [api(team.manager).get(f"identifications/{job.pk}/").status_code for job in jobs]
    assert answers == [404, 200]
    assert [identified.pasted_folder(job).exists() for job in jobs] == [False, True]


def test_a_paste_finds_what_the_whole_lexicon_finds(api, team):
    listed = ["have a look", "spill the beans", "pull someone's leg", "given name", "hot dog"]
    documents = [Entry(headword=each) for each in listed]
    entries_add(by=team.manager, documents=[*documents, Entry(headword="x y", aliases=["big cat"])])
    text = "We had the look. He spilled the beans and pulled my leg. Given names suit big cats."
    found = identify(api, team, text=text).json()["sentences"]
    assert headwords(found) == [*listed[:4], "x y"]

"""Starting campaigns: from a run, a list, or a table of judgements."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest import approx

from annotation.models import Campaign
from annotation.services import selections
from tests.campaigns import Judge, phrase
from tests.support import shared


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


@pytest.fixture
def manager(team, api):
    return api(team.manager)


@pytest.fixture
def run(team, manager, run_jobs):
    """A run of 30 two-word candidates, whose frequencies fall from 30 to 1."""
    sentences = [
        "".join(
            f"{n}\t{word}\t{word}\tNOUN\t_\t_\t_\t_\t_\t_\n"
            for n, word in enumerate(phrase(k).split(), 1)
        )
        for k in range(30)
        for _ in range(30 - k)
    ]
    base, file = f"projects/{team.project.pk}/", upload("c.conllu", "\n".join(sentences) + "\n")
    corpus = manager.post(f"{base}corpora/", {"file": file}, format="multipart").json()["id"]
    run_jobs()
    body = {
        "corpora": [corpus],
        "ngrams": [2, 2],
        "min_freq": 1,
        "measures": ["pmi", "t"],
        "sort": "freq",
    }
    started = manager.post(f"{base}runs/", body)
    assert started.status_code == 202, started.content
    run_jobs()
    return started.json()["id"]


@pytest.fixture
def start(team, manager, api):
    def create(status=201, format="json", **body):
        body = {"name": "Study", "labels": ["mwe", "not"], "annotators": ["ann"], **body}
        response = manager.post(f"projects/{team.project.pk}/campaigns/", body, format=format)
        assert response.status_code == status, response.content
        if status >= 400:
            return response.json()["detail"]
        made = response.json()["id"]
        return Judge(api(team.ann), made), Judge(manager, made)

    return create


def expressions(judge):
    return [item["expression"] for item in judge.get("next/", limit=100)["results"]]


def best(manager, run, measure, top):
    rows = manager.get(f"runs/{run}/candidates/", {"ordering": f"-{measure}"}).json()["results"]
    return [row["expression"] for row in rows[:top]]


def test_the_top_of_a_run_keeps_its_evidence_and_is_not_judged_twice(start, run, manager):
    ann, lead = start(run=run, top=3)
    first = ann.get("next/")["results"][0]
    assert first["examples"] and "origin" not in first
    assert expressions(ann) == [phrase(n) for n in range(3)]
    ann.finish()
    assert expressions(start(run=run, top=2)[0]) == [phrase(3), phrase(4)]
    assert expressions(start(run=run, top=1, include_judged=True)[0]) == [phrase(0)]
    assert expressions(start(run=run, top=1, labels=["term", "no"])[0]) == [phrase(0)]
    assert lead.post("items/", run=run, candidates=[9, 1])["items"] == 1
    assert manager.delete(f"runs/{run}/").status_code == 204
    assert expressions(ann) == [phrase(8)]


def test_a_pool_gives_each_measure_its_precision(start, run, manager):
    tops = {measure: set(best(manager, run, measure, 6)) for measure in ("freq", "pmi")}
    ann, lead = start(run=run, top=6, measures=list(tops))
    items = {item["item"]: item["expression"] for item in ann.get("next/", limit=50)["results"]}
    assert sorted(items.values()) == sorted(tops["freq"] | tops["pmi"])
    ann.finish(lambda item: "mwe" if items[item] in tops["freq"] else "not")
    found = {row["of"]: row["precision"] for row in lead.all("selections/")[0]["precision"]}
    assert found == approx({"freq": 1, "pmi": len(tops["freq"] & tops["pmi"]) / 6})


def test_samples_are_seeded_and_a_stratified_one_is_weighted(start, run):
    drawn = [expressions(start(run=run, sample=8, seed=seed)[0]) for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]
    ann, lead = start(run=run, sample=8, bands=[25])
    freqs = {item["item"]: item["freq"] for item in ann.get("next/", limit=50)["results"]}
    ann.finish(lambda item: "mwe" if freqs[item] >= 25 else "not")
    weighted = lead.all("selections/")[0]["precision"][0]
    assert (weighted["admitted"], weighted["decided"], weighted["precision"]) == (
        4,
        8,
        approx(6 / 30),
    )


def test_the_page_takes_the_top_of_the_table_as_filtered(run, team, pages, api):
    client = pages(team.manager)
    address = (
        f"/projects/{team.project.pk}/campaigns/new/?run={run}&hide=&search=cedar&ordering=freq"
    )
    form = client.get(address).context["form"]
    data = {field.name: field.value() for field in form if field.value() is not None}
    data |= {"run": run, "size": 2, "annotators": "ann", "order": "listed"}
    assert client.post(address, data).status_code == 302
    assert expressions(Judge(api(team.ann), Campaign.objects.get())) == [phrase(29), phrase(28)]


def test_a_list_is_looked_up_in_the_corpus(start, run):
    ann, _ = start(
        file=upload("list.csv", "term;n\nAmber Brass;1\nred herring;2\n"), format="multipart"
    )
    items = ann.get("next/")["results"]
    assert [(i["form"], i["freq"], bool(i["examples"])) for i in items] == [
        ("Amber Brass", 29, True),
        ("red herring", 0, False),
    ]


def test_a_stored_list_gives_its_items(start, run, team, manager, run_jobs):
    file = upload("terms.txt", f"{phrase(1)}\ncold feet\n{phrase(1).upper()}\n")
    path, body = f"projects/{team.project.pk}/word-lists/", {"file": file, "kind": "gold"}
    stored = manager.post(path, body, format="multipart").json()["id"]
    run_jobs()
    ann, _ = start(word_list=stored)
    found = [(item["form"], item["freq"]) for item in ann.get("next/")["results"]]
    assert found == [(phrase(1), 29), ("cold feet", 0)]


@pytest.mark.parametrize("asked_by_name", [0, 100])
def test_known_entries_are_left_out(start, run, team, manager, monkeypatch, asked_by_name):
    monkeypatch.setattr("annotation.services.left_out.ASKED_BY_NAME", asked_by_name)
    for k in (0, 1, 2, 3, 5, 20):
        manager.post(f"projects/{team.project.pk}/entries/", {"headword": phrase(k)})
    ann, lead = start(run=run, top=2)
    assert expressions(ann) == [phrase(4), phrase(6)]
    assert lead.get("selections/")["results"][0]["details"]["left_out"] == 5
    assert expressions(start(run=run, top=1, include_judged=True)[0]) == [phrase(0)]
    assert len(expressions(start(run=run, sample=30)[0])) == 24
    ann.finish()
    assert expressions(start(run=run, top=1)[0]) == [phrase(7)]
    assert expressions(start(run=run, top=1, labels=["term", "other"])[0]) == [phrase(4)]


def test_a_large_campaign_is_filled_by_a_job(start, run_jobs, monkeypatch):
    monkeypatch.setattr(selections, "WITHIN_REQUEST", 3)
    monkeypatch.setattr(selections, "BATCH", 2)
    texts = [phrase(n) for n in range(7)]
    ann, _ = start(202, expressions=texts)
    run_jobs()
    assert [item["form"] for item in ann.get("next/", limit=50)["results"]] == texts


@pytest.mark.parametrize(
    "body, message",
    [
        ({"overlap": 2}, "needs as many annotators"),
        ({"annotators": ["reader"]}, "role that can judge"),
        ({"annotators": []}, "at least one"),
        ({"labels": ["mwe"]}, "between 2"),
        ({"labels": [["mwe"], "not"]}, "labels"),
        ({"expressions": [], "run": 10**6}, "no such run"),
        ({"expressions": []}, "either a run or a list"),
        ({"rule": "majority", "cutoff": 3}, "weighted"),
        ({"name": "x" * 300}, "200"),
        ({"order": "likely"}, "needs items from a run"),
    ],
)
def test_a_refused_campaign_leaves_nothing(start, body, message):
    assert message in start(400, **{"expressions": ["cold feet"]} | body)
    assert not Campaign.objects.exists()


def test_four_judges_through_the_api(team, manager):
    folder = shared("data/farahmand-compounds")
    expected = json.loads((folder / "expected.json").read_text())["conv"]

    def send(**options):
        with (folder / "conv-judgments.csv").open("rb") as file:
            path = f"projects/{team.project.pk}/campaigns/import/"
            return manager.post(path, {"file": file, **options}, format="multipart").json()

    assert send(preview=True)["judgements"] == 4168 and not Campaign.objects.exists()
    summary = Judge(manager, send()["id"]).get("agreement/")
    assert summary["fleiss_kappa"] == approx(expected["fleiss_kappa"])
    assert summary["krippendorff_alpha"] == approx(expected["krippendorff_alpha_nominal"])
    kappas = [pair["cohen_kappa"] for pair in expected["pairs"].values()]
    assert [pair["cohen_kappa"] for pair in summary["pairs"]] == approx(kappas)


def test_members_finish_an_imported_table(team, manager, api):
    table = "item,annotator,label\nhot air,A,yes\nhot air,B,Yes\n"
    table += "big car,A,no\nbig car,B,yes\nold hat,A,yes\n"
    body = {"file": upload("half.csv", table), "members": '{"B": "bob"}'}
    made = manager.post(
        f"projects/{team.project.pk}/campaigns/import/", body, format="multipart"
    ).json()
    bob = Judge(api(team.bob), made["id"])
    assert expressions(bob) == ["old hat"]
    bob.finish(lambda item: "yes")
    progress = Judge(manager, made["id"]).get("agreement/")["progress"]
    assert (progress["admitted"], progress["unsettled"]) == (2, 1)


def test_every_page_opens_for_those_who_may_see_it(study, team, pages):
    s = study("ann bob lexicographer", items=6, template="compositionality", calibration=4)
    for judge, shift in [(s.ann, 0), (s.bob, 0), (s.lexicographer, 1)]:
        judge.finish(lambda item, shift=shift: str(1 + (item + shift * item % 2) % 5))
    item = s.ann.all("judgements/")[0]["item"]
    for_all = ["", "guidelines/", "history/", "rounds/", "items/"]
    for_leads = [
        "settle/",
        "settings/",
        "items/add/",
        f"items/{item}/",
        "?round=1&first=ann&second=bob",
    ]
    clients = {
        name: pages(getattr(team, name)) for name in ("manager", "ann", "reader", "outsider")
    }
    for path in for_all + for_leads:
        statuses = [
            c.get(f"/campaigns/{s.campaign.pk}/{path}").status_code for c in clients.values()
        ]
        assert statuses == [200, 200 if path in for_all else 403, 403, 404], path
    assert (
        clients["ann"].post(f"/campaigns/{s.campaign.pk}/rounds/", {"close": ""}).status_code == 403
    )

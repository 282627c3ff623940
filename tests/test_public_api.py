"""The calls that outside scripts rely on, made over HTTP against a real server and its workers."""

import requests
from sklearn.metrics import cohen_kappa_score

from tests.servers import wait_until
from tests.support import shared


def test_a_script_goes_from_a_treebank_to_an_exported_lexicon(site):
    treebank = shared("data/ud-english-ewt/en_ewt-ud-dev.conllu.gz")
    tokens = {name: site.add_user(name) for name in ("lead", "ann", "bob")}

    def call(path, who="lead", status=None, **body):
        options = {"files": body} if "file" in body else {"json": body or None}
        answer = requests.request(
            "POST" if body else "GET",
            f"{site.url}/api/v1/{path}",
            headers={"Authorization": f"Token {tokens[who]}"},
            **options,
        )
        assert answer.status_code == status if status else answer.ok, answer.text
        return answer.json()

    def finished(started):
        job = f"jobs/{started['job']}/"
        wait_until(lambda: call(job)["state"] not in ("queued", "running"), "the job")
        assert call(job)["state"] == "done"
        return started["id"]

    project = f"projects/{call('projects/', name='Web English', language='en')['id']}/"
    for name in ("ann", "bob"):
        call(f"{project}members/", username=name, role="annotator")
    corpus = finished(
        call(f"{project}corpora/", status=202, file=(treebank.name, treebank.read_bytes()))
    )
    pattern = '[upos="ADJ|NOUN"]{1,3} [upos="NOUN"]'
    run = finished(
        call(f"{project}runs/", status=202, corpora=[corpus], patterns=[pattern], min_freq=2)
    )
    scores = [
        row["scores"]["pmi"] for row in call(f"runs/{run}/candidates/?ordering=-pmi")["results"]
    ]
    assert scores == sorted(scores, reverse=True) != []

    settings = {"labels": ["mwe", "not"], "annotators": ["ann", "bob"], "overlap": 2}
    made = call(f"{project}campaigns/", name="Top", run=run, top=20, **settings)
    campaign, given = f"campaigns/{made['id']}/", {"ann": {}, "bob": {}}
    for name, every in (("ann", 2), ("bob", 4)):
        while items := call(f"{campaign}next/", name)["results"]:
            item = items[0]["item"]
            assert items[0]["examples"]
            given[name][item] = label = "not" if item % every == 0 else "mwe"
            for _ in range(2):
                call(f"{campaign}judgements/", name, item=item, label=label, key=f"k{item}")
    own = call(f"{campaign}judgements/", "bob")["results"]
    assert [row["annotator"] for row in own] == ["bob"] * 20

    [pair] = call(f"{campaign}agreement/")["pairs"]
    columns = [[answers[item] for item in sorted(answers)] for answers in given.values()]
    assert (pair["items"], round(pair["cohen_kappa"], 9)) == (
        20,
        round(cohen_kappa_score(*columns), 9),
    )
    for item, label in given["bob"].items():
        if label != given["ann"][item]:
            call(f"{campaign}decisions/", item=item, label="mwe")
    headwords = {entry["headword"] for entry in call(f"{project}entries/")["results"]}
    assert len(headwords) == 15
    assert {entry["headword"] for entry in call(f"{project}export/json/")["entries"]} == headwords

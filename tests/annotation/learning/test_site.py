"""The ranker and the studies through the API and the pages."""

import json
import threading

import pytest

from annotation.learning.encoder import SUGGESTED_ENCODER
from annotation.learning.models import Study, Typist
from annotation.learning.services import campaigns
from annotation.learning.services.campaigns import steering_start
from annotation.learning.services.studies import _example
from annotation.models import Campaign, Item
from annotation.services.judgements import Submission, judgements_submit
from annotation.services.queue import next_items
from tests import learning_samples as samples
from tests.campaigns import Judge
from tests.learning_samples import is_good, make_run, upload
from workspace.models import Job
from workspace.services.projects import project_create


@pytest.fixture
def run(team, run_jobs):
    return make_run(team.manager, run_jobs)


@pytest.fixture
def call(team, api, run_jobs):
    """A manager's call, after which the jobs are done. A failed job fails the test."""
    client = api(team.manager)

    def send(verb, path, status=None, multipart=False, **body):
        path = path.replace("~", f"projects/{team.project.pk}")
        options = {"format": "multipart"} if multipart else {}
        response = getattr(client, verb)(path, body, **options)
        assert response.status_code == status if status else response.status_code < 300, (
            response.content
        )
        run_jobs()
        assert not list(Job.objects.filter(state="failed").values_list("error"))
        return response.json() if response.content else None

    return send


@pytest.fixture
def campaign_on(team, api, call, run, run_jobs):
    def start(annotators=("ann",), **settings):
        body = {"name": "Study", "run": run.pk, "top": 500, "labels": ["mwe", "not"]}
        made = call(
            "post",
            "~/campaigns/",
            **body,
            annotators=annotators,
            overlap=len(annotators),
            **settings,
        )
        return Campaign.objects.get(pk=made["id"])

    return start


@pytest.fixture
def judge(run_jobs):
    def answer(member, campaign, count, truth=is_good):
        seen = next_items(by=member, campaign=campaign, limit=count)
        labels = ["mwe" if truth(item["expression"]) else "not" for item in seen]
        answers = [
            Submission(item=i["item"], label=each) for i, each in zip(seen, labels, strict=True)
        ]
        judgements_submit(by=member, campaign=campaign, submissions=answers)
        steering_start(campaign.pk)
        run_jobs()
        return seen

    return answer


def test_most_likely_first_brings_the_good_ones_forward_and_keeps_a_random_share(
    team, campaign_on, judge
):
    campaign = campaign_on(order="likely", random_share=0.2)
    judge(team.ann, campaign, 60)
    judge(team.ann, campaign, 12)  # these were dealt before it had learnt
    following = judge(team.ann, campaign, 20)
    shares = dict(campaign.items.values_list("pk", "share"))
    ranked = [item for item in following if not shares[item["item"]]]
    assert len(ranked) == 16 and all(is_good(item["expression"]) for item in ranked)
    assert not any("suggestion" in item for item in following)
    assert campaign.items.filter(votes__gt=0).count() == 92


def test_disputed_order_changes_the_queue_and_loses_no_item(team, campaign_on, judge):
    campaign = campaign_on(order="disputed", random_share=0)
    seen = [item["item"] for count in (60, 60, 72) for item in judge(team.ann, campaign, count)]
    assert seen != sorted(seen) == sorted(campaign.items.values_list("pk", flat=True))


def test_suggestions_show_when_asked_for_and_never_rest_on_an_open_items_votes(
    team, api, call, run, campaign_on, judge
):
    campaign = campaign_on(["ann", "bob"], show_suggestions=True)
    judge(team.ann, campaign, 70)
    assert {item["suggestion"] for item in judge(team.bob, campaign, 70)} == {None}
    shown = Judge(api(team.bob), campaign).get("next/", limit=60)["results"]
    good, bad = (
        [i["suggestion"] for i in shown if is_good(i["expression"]) == k] for k in (True, False)
    )
    assert sum(good) / len(good) > sum(bad) / len(bad) + 0.15
    assert call("get", f"runs/{run.pk}/ranker/")["report"]["labels"] == 70


def test_a_judgement_only_sets_a_timer(
    team, api, campaign_on, monkeypatch, django_capture_on_commit_callbacks
):
    campaign, started, due = campaign_on(order="likely"), [], threading.Event()
    monkeypatch.setattr(campaigns, "steering_start", lambda pk: (started.append(pk), due.set()))
    me, jobs = Judge(api(team.ann), campaign), Job.objects.count()
    with django_capture_on_commit_callbacks(execute=True):
        for item in me.get("next/")["results"]:
            me.post("judgements/", item=item["item"], label="not")
    assert due.wait(20) and started == [campaign.pk]
    assert Job.objects.count() == jobs


def test_the_report_doubts_a_slip_but_not_to_someone_who_has_yet_to_judge_it(
    team, api, pages, call, run, campaign_on, judge
):
    judge(team.ann, campaign_on(), 192, lambda text: is_good(text) != (text == "ivory oil"))
    assert call("get", f"runs/{run.pk}/ranker/")["stale"]
    call("post", f"runs/{run.pk}/ranker/", 202)
    ranker = call("get", f"runs/{run.pk}/ranker/")
    doubt = ranker["report"]["doubts"][0]
    assert not ranker["stale"] and Item.objects.get(pk=doubt["item"]).text == "ivory oil"
    assert ranker["report"]["features"][0]["name"] == "last_word"
    best = call("get", f"runs/{run.pk}/candidates/", ordering="-learned", limit=40)["results"]
    assert all(is_good(each["expression"]) for each in best)
    assert "ivory oil" in pages(team.lexicographer).get(f"/runs/{run.pk}/ranker/").text
    campaign_on(["lexicographer"], include_judged=True)
    assert api(team.lexicographer).get(f"runs/{run.pk}/ranker/").json()["report"]["doubts"] == []


def test_a_ranker_from_a_gold_list_travels(team, api, call, run, run_jobs):
    listed = upload("gold.txt", "\n".join(filter(is_good, samples.COMPOUNDS)))
    gold = call("post", "~/word-lists/", multipart=True, file=listed, kind="gold")["id"]
    call("get", f"runs/{run.pk}/ranker/file/", 409)
    call("post", f"runs/{run.pk}/ranker/", gold=gold)
    saved = json.dumps(call("get", f"runs/{run.pk}/ranker/file/"))
    elsewhere = make_run(
        project_create(user=team.manager.user, name="B", language="en"), run_jobs, 4
    )
    call("post", f"runs/{elsewhere.pk}/ranker/", 400, from_run=run.pk)
    call("post", f"runs/{elsewhere.pk}/ranker/", 400, True, file=upload("r.json", "{}"))
    call("post", f"runs/{elsewhere.pk}/ranker/", 202, True, file=upload("r.json", saved))
    best = call("get", f"runs/{elsewhere.pk}/candidates/", ordering="-learned", limit=20)["results"]
    assert all(is_good(each["expression"]) for each in best)
    call("post", f"runs/{elsewhere.pk}/ranker/", from_run=None)
    call("get", f"runs/{elsewhere.pk}/candidates/", 400, ordering="-learned")
    foreign = saved.replace('"language": "en"', '"language": "fr"')
    assert "transfer" in str(
        call("post", f"runs/{run.pk}/ranker/", 409, True, file=upload("r", foreign))
    )


def test_meaning_adds_columns_and_suggestions_that_go_with_it(team, pages, call, run):
    panel = f"/projects/{team.project.pk}/suggestions/?expression=cedar+oil&run={run.pk}"
    assert pages(team.manager).get(panel).text == ""
    call("post", "~/studies/", 202, method="meaning", run=run.pk)
    study = call("post", "~/studies/", 202, method="meaning", run=run.pk)["id"]
    assert [each["report"]["scored"] for each in call("get", "~/studies/")["results"]] == [16]
    first = call("get", f"runs/{run.pk}/candidates/", ordering="compositionality")["results"][0]
    assert first["expression"].startswith("cedar")
    assert "oil made from cedars" in pages(team.manager).get(panel).text
    assert "Least compositional" in pages(team.manager).get(f"/runs/{run.pk}/meaning/").text
    call("delete", f"studies/{study}/")
    call("get", f"runs/{run.pk}/candidates/", 400, ordering="compositionality")


def test_a_parallel_corpus_gives_candidates_a_concordance_and_translations(team, pages, call):
    source, target = map(upload, ["en.txt", "fr.txt"], samples.parallel_lines())
    study = call(
        "post",
        "~/studies/",
        202,
        True,
        method="translations",
        source=source,
        target=target,
        target_language="fr",
    )["id"]
    assert call("get", f"studies/{study}/candidates/")["results"][0]["translation"] == "essence"
    found = call("get", f"studies/{study}/concordance/", expression="red boats", limit=10)
    assert (found["occurrences"], len(found["results"])) == (16, 10) and "offset=10" in found[
        "next"
    ]
    assert (
        call("get", "~/suggestions/", expression="red boat")["results"][0]["text"]
        == "bateaux rouges"
    )
    assert (
        "<mark>bateaux rouges</mark>"
        in pages(team.manager).get(f"/studies/{study}/?expression=red+boat").text
    )
    assert pages(team.manager).get(f"/studies/{study}/candidates.xlsx").content.startswith(b"PK")
    assert not Study.objects.get().uploads.exists()
    call("get", f"studies/{study}/answer/", 400, sentence="a [[b]]")


def test_classifiers_need_their_switch_and_an_encoder(
    team, api, pages, call, run, campaign_on, judge
):
    samples.encoder()

    def train(status, method, text):
        return call(
            "post", "~/studies/", status, True, method=method, examples=upload("e.csv", text)
        )

    assert "switch on" in str(train(409, "relations", "x"))
    call("patch", "~/research/", tools=["relations", "probing"])
    assert "encoder" in str(train(409, "relations", "x"))
    assert "administrator" in str(call("patch", "~/research/", 400, encoder="somebody/else"))
    call("patch", "~/research/", encoder=SUGGESTED_ENCODER)
    train(202, "relations", samples.relation_rows())
    assert (
        call("get", "~/suggestions/", expression="copper pot")["results"][0]["text"] == "material"
    )
    probe = train(202, "probing", samples.probe_rows())["id"]
    assert (
        call("get", f"studies/{probe}/answer/", sentence="I [[robbed the bank]] of its cash")[
            "label"
        ]
        == "money"
    )
    assert "Baseline" in pages(team.manager).get(f"/studies/{probe}/").text
    assert "reading" in {
        each["kind"] for each in call("get", "~/suggestions/", expression="cedar oil")["results"]
    }

    judge(team.ann, campaign := campaign_on(), 60)
    own = call("post", "~/studies/", method="relations", campaign=campaign.pk)["id"]
    assert sum(count for _, count in call("get", f"studies/{own}/")["report"]["labels"]) == 60
    call("post", f"runs/{run.pk}/ranker/")
    assert len(call("get", f"runs/{run.pk}/ranker/file/")["model"]["vector"]) == 384
    call("patch", "~/research/", tools=[])
    assert call("get", "~/suggestions/", expression="copper pot")["results"] == []


def test_typing_keeps_no_names_and_forgets_a_typist_entirely(team, pages, call, run):
    def send(status, consent=True):
        log = upload("log.csv", samples.keystrokes())
        return call("post", "~/typists/", status, True, files=[log], consent=consent)

    send(409)
    call("patch", "~/research/", tools=["typing"])
    send(400, consent=False)
    assert send(201) == send(201)
    assert [each["pauses"] for each in call("get", "~/typists/")["results"]] == [180] * 3
    assert not any(b"Ada" in bytes(typist.stretches) for typist in Typist.objects.all())
    call("post", "~/entries/", headword="cedar oil")
    study = call("post", "~/studies/", method="pauses", run=run.pk)["id"]
    assert call("get", f"studies/{study}/")["report"]["by_position"][2]["median"] == 100
    assert "cedar oil" in pages(team.manager).get(f"/studies/{study}/").text
    assert (
        call("get", "~/suggestions/", expression="amber oil")["results"][0]["text"]
        == "Too little data"
    )
    best = call("get", f"runs/{run.pk}/candidates/", ordering="-cohesion")["results"][0]
    assert best["expression"] == "cedar oil"
    call("delete", "~/typists/?name=ada")
    assert (Typist.objects.count(), Study.objects.count()) == (2, 0)
    call("get", f"runs/{run.pk}/candidates/", 400, ordering="cohesion")


def test_a_probe_learns_from_the_sentence_that_an_item_showed():
    occurrence = {"text": "We made a choice.", "spans": [[3, 7], [10, 16]]}
    expected = {"sentence": "We [[made]] a [[choice]]."}
    assert _example("make choice", occurrence) == expected
    assert _example("make choice", {"examples": [occurrence]}) == expected
    assert _example("make choice", {"examples": []}) == {"target": "make choice"}


def test_only_curators_get_in(team, api, pages, call, run):
    study = call("post", "~/studies/", method="meaning", run=run.pk)["id"]
    project = f"projects/{team.project.pk}"
    both = [f"runs/{run.pk}/ranker/", f"{project}/research/", f"studies/{study}/"]
    both.append(f"{project}/suggestions/?expression=a")
    for who, status in [(team.ann, 403), (team.reader, 403), (team.outsider, 404)]:
        for path in [
            *both,
            f"{project}/studies/",
            f"{project}/typists/",
            f"runs/{run.pk}/ranker/file/",
        ]:
            assert api(who).get(path).status_code == status, path
        for path in [
            *both,
            f"{project}/parallel/",
            f"{project}/research/typing/",
            f"runs/{run.pk}/meaning/",
        ]:
            assert pages(who).get(f"/{path}").status_code == status, path
    assert api(team.lexicographer).patch(f"{project}/research/", {"tools": []}).status_code == 403
    assert api(team.lexicographer).get(f"runs/{run.pk}/ranker/file/").status_code == 403

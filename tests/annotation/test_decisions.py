"""Admission by rule, and adjudication."""

import pytest


@pytest.fixture
def headwords(team, api):
    client = api(team.lexicographer)
    path = f"projects/{team.project.pk}/entries/"
    return lambda: [entry["headword"] for entry in client.get(path).json()["results"]]


def test_a_rule_waits_for_all_votes_and_a_change_of_mind_reopens(study, headwords):
    s = study("ann bob cat", items=1, overlap=3, rule="majority")
    s.ann.finish(), s.bob.finish()
    assert headwords() == []
    s.cat.finish(lambda item: "not")
    assert headwords() == ["amber amber"]
    s.bob.act("undo", s.items[0])
    assert headwords() == [] and s.manager.get(f"items/{s.items[0]}/")["state"] == "open"
    s.bob.judge(s.items[0], "not")
    assert [row["label"] for row in s.manager.all("decisions/")] == ["not"]


def test_a_change_of_mind_flags_a_persons_decision(study, headwords):
    s = study(items=1)
    (item,) = s.items
    s.ann.finish(), s.bob.finish(lambda item: "not")
    s.lexicographer.post("decisions/", item=item, label="mwe", cause="slip")
    assert s.manager.all("adjudication/") == []
    s.ann.judge(item, "not")
    (flagged,) = s.manager.all("adjudication/")
    assert (flagged["attention"], flagged["decision"]["label"]) == ("changed", "mwe")
    assert headwords() == ["amber amber"]


def test_adjudicators_cannot_overwrite_each_other_unknowingly(study):
    s = study(items=1)
    (item,) = s.items
    s.ann.finish(), s.bob.finish(lambda item: "not")
    seen = s.manager.get(f"items/{item}/")["version"]
    s.lexicographer.post("decisions/", item=item, label="mwe", version=seen)
    assert (
        "lexicographer"
        in s.manager.post("decisions/", 409, item=item, label="not", version=seen)["detail"]
    )
    s.manager.post("decisions/", 409, item=item, label="not")
    assert s.manager.post("decisions/accept/", 200, items=[{"item": item}], label="not")[
        "left"
    ] == [item]
    s.manager.post("decisions/", item=item, label="not", version=seen + 1)
    detail = s.manager.get(f"items/{item}/")
    assert len(detail["decisions"]) == 2 and [v["label"] for v in detail["votes"]] == ["mwe", "not"]


def test_the_queue_puts_the_commonest_pair_first_and_accepts_in_bulk(study):
    s = study("ann bob cat", items=5, labels=["a", "b", "c"], overlap=3)
    s.ann.next()
    for item, votes in zip(s.items, ["aab", "bcc", "bbc", "abc", "aaa"], strict=True):
        for judge, label in zip([s.ann, s.bob, s.cat], votes, strict=True):
            judge.judge(item, label, flag=votes == "aaa")
    s.cat.judge(s.items[0], "c")
    groups = s.manager.all("adjudication/groups/")
    assert [(g["title"], g["items"]) for g in groups] == [
        ("b / c", 2),
        ("a / b", 1),
        ("a / c", 1),
        ("Flagged", 1),
    ]
    cell = {"first": "bob", "first_label": "c", "second": "cat", "second_label": "c"}
    assert [row["item"] for row in s.manager.all("items/", **cell)] == [s.items[1]]
    assert [row["item"] for row in s.manager.all("items/", first_label="b", second_label="b")] == [
        s.items[2]
    ]
    result = s.manager.post("decisions/accept/", 200, items=s.manager.all("adjudication/"))
    assert result["left"] == [s.items[3]]
    assert [row["label"] for row in s.manager.all("decisions/")] == ["a", "c", "b", "a"]
    against = s.manager.get("agreement/")["by_annotator"][0]["against_decisions"]
    assert (against["items"], against["observed_agreement"]) == (4, 0.75)


def test_extra_answers_reach_the_decision(study):
    s = study(items=1, template="complex-predicate")
    (item,) = s.ann.next()
    s.ann.judge(item, "yes", 400)
    s.ann.judge(item, "yes", answers={"idiomaticity": "idiomatic", "paraphrases": "glow"})
    s.bob.judge(item, "yes", answers={"idiomaticity": "less idiomatic", "paraphrases": "shine"})
    assert s.manager.all("decisions/")[0]["answers"] == {"paraphrases": "glow; shine"}
    decision = s.manager.post(
        "decisions/", item=item, label="yes", answers={"idiomaticity": "idiomatic"}
    )
    assert decision["answers"] == {"paraphrases": "glow; shine", "idiomaticity": "idiomatic"}


@pytest.mark.parametrize(
    "path", ["decisions/", "decisions/accept/", "rounds/", "rounds/close/", "guidelines/", "items/"]
)
def test_only_lexicographers_run_a_campaign(study, api, team, path):
    s = study()
    s.ann.post(path, 403), s.reader.post(path, 403)
    assert api(team.outsider).post(s.ann.base + path).status_code == 404


def test_a_campaign_is_closed_to_annotators_outside_it(study, team):
    s = study("ann", overlap=1)
    for path in ("", "next/", "guidelines/", "judgements/"):
        s.bob.get(path, 403)
    s.manager.get("next/", 403)
    assert s.bob.client.get(f"projects/{team.project.pk}/campaigns/").json()["results"] == []


def test_deleting_a_campaign_keeps_its_entries(study, headwords):
    s = study(items=2)
    s.ann.finish(), s.bob.finish()
    assert s.lexicographer.client.delete(s.ann.base).status_code == 403
    assert s.manager.client.delete(s.ann.base).status_code == 204
    assert len(headwords()) == 2

"""Assignment and saving, through the API."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import combinations

import pytest
from django.db import connection
from django.utils import timezone

from annotation.models import Assignment, Judgement
from annotation.services.queue import queue_reorder
from workspace.services.projects import member_remove


def teams(s):
    found = {item: [] for item in s.items}
    for row in s.manager.all("judgements/"):
        found[row["item"]].append(row["annotator"])
    return found


def test_overlap_is_exact_and_pairs_are_even_though_people_work_in_turn(study):
    s = study("ann bob cat dan", items=48)
    for judge in (s.ann, s.bob, s.cat, s.dan):
        done = judge.finish()
        assert len(done) == len(set(done)) == 24
    pairs = Counter(tuple(sorted(team)) for team in teams(s).values())
    assert pairs == dict.fromkeys(combinations(["ann", "bob", "cat", "dan"], 2), 8)


def test_partial_overlap_and_decisions_on_one_vote(study):
    s = study(items=20, overlap_share=0.1)
    s.ann.finish(), s.bob.finish()
    assert Counter(map(len, teams(s).values())) == {1: 18, 2: 2}
    assert Counter(row["single_vote"] for row in s.manager.all("decisions/")) == {
        True: 18,
        False: 2,
    }


def test_next_shows_evidence_and_repeats_until_answered(study):
    s = study()
    first = s.ann.get("next/")["results"][0]
    assert first["expression"] == "amber amber" and first["examples"][0]["spans"] == [[13, 24]]
    assert s.ann.next() == s.ann.next() == s.items[:5]


def test_a_repeated_key_is_harmless(study):
    s = study()
    item = s.ann.next()[0]
    s.ann.judge(item, "mwe", key="k")
    s.ann.judge(item, "not", key="later")
    s.ann.judge(item, "mwe", 200, key="k")
    s.ann.judge(item, "not", 409, key="k")
    assert Judgement.objects.count() == 2
    assert [row["label"] for row in s.ann.all("judgements/")] == ["not"]


def test_undo_brings_the_item_back_and_keeps_the_log(study):
    s = study()
    first, second, *_ = s.ann.next()
    s.ann.judge(first, "mwe"), s.ann.judge(second, "not")
    assert s.ann.post("judgements/", action="undo")["item"] == second
    assert s.ann.next()[0] == second
    s.ann.act("undo", second, 409)
    assert list(Judgement.objects.order_by("pk").values_list("action", flat=True)) == [
        "label",
        "label",
        "undo",
    ]


def test_a_skip_goes_to_a_colleague_and_can_be_taken_back(study):
    s = study("ann bob cat", items=1)
    (item,) = s.ann.next()
    assert s.cat.next() == []
    s.cat.judge(item, "mwe", 409)
    s.ann.act("skip", item)
    assert (s.ann.next(), s.cat.next()) == ([], [item])
    s.ann.act("undo", item)
    assert (s.ann.next(), s.cat.next()) == ([item], [])
    s.ann.act("skip", item), s.cat.judge(item, "mwe"), s.bob.judge(item, "mwe")
    assert "handed on" in s.ann.judge(item, "not", 409)["detail"]
    assert teams(s) == {item: ["bob", "cat"]}


def test_a_skip_that_nobody_can_take_goes_to_adjudication(study):
    s = study(items=1)
    s.ann.finish(), s.bob.act("skip", s.items[0])
    (waiting,) = s.manager.all("adjudication/")
    assert (waiting["attention"], waiting["decision"]) == ("short", None)


def test_abandoned_items_are_handed_on(study):
    s = study("ann bob cat", items=9)
    s.ann.finish(), s.bob.finish()
    assert s.ann.next() == []
    days_ago = timezone.now() - timedelta(days=4)
    s.campaign.rounds.update(created_at=days_ago)
    Assignment.objects.update(dealt_at=days_ago)
    s.ann.finish(), s.bob.finish()
    assert {tuple(sorted(team)) for team in teams(s).values()} == {("ann", "bob")}
    assert s.cat.next() == []


def test_a_leaver_keeps_judgements_and_gives_up_items(study, team):
    s = study("ann bob cat", items=9)
    kept = s.cat.next()[0]
    s.cat.judge(kept, "not")
    member_remove(by=team.manager, member=team.cat)
    s.ann.finish(), s.bob.finish()
    assert set(map(len, teams(s).values())) == {2}
    assert [item for item, names in teams(s).items() if "cat" in names] == [kept]


def test_a_newcomer_fills_empty_seats(study, team):
    s = study(items=1)
    s.ann.finish(), s.bob.act("skip", s.items[0])
    names = ["ann", "bob", "lexicographer"]
    assert (
        s.manager.client.patch(s.manager.base, {"annotators": names}).json()["annotators"] == names
    )
    assert s.lexicographer.next() == s.items
    # They could read ann's vote before they joined.
    assert s.lexicographer.judge(s.items[0], "mwe")["blind"] is False


def test_undealt_items_can_be_reordered_and_shares_are_reported_apart(study):
    s = study(items=40)
    queue_reorder(places={s.items[-1]: (-2, "random"), s.items[-2]: (-1, "random")})
    assert s.ann.next()[:2] == [s.items[-1], s.items[-2]]
    for judge in (s.ann, s.bob):
        for item in judge.next():
            judge.judge(item, "mwe")
    summary = s.manager.get("agreement/")
    assert (summary["items"], summary["shares"]["random"]["items"]) == (5, 2)


def test_a_batch_stores_the_good_and_names_the_bad(study):
    s = study()
    a, b, *_ = s.ann.next()
    given = [
        {"item": a, "label": "mwe", "key": "1"},
        {"item": b, "label": "?"},
        {"item": a, "label": "mwe", "key": "1"},
    ]
    results = s.ann.post("judgements/batch/", 200, judgements=given)["results"]
    assert [row["status"] for row in results] == [201, 400, 201]
    assert Judgement.objects.count() == 1
    s.bob.post("judgements/batch/", 403, annotator="ann", judgements=given)


@pytest.mark.parametrize(
    "body",
    [
        {"label": "maybe"},
        {"label": ""},
        {"label": "mwe", "answers": {"x": 1}},
        {"label": "mwe", "item": 10**9},
        {"label": "mwe", "action": "skip"},
        {"label": "mwe", "guideline_version": 2},
        {},
    ],
)
def test_bad_judgements_change_nothing(study, body):
    s = study()
    s.ann.post("judgements/", 400, **{"item": s.ann.next()[0]} | body)
    assert not Judgement.objects.exists()


def test_a_judgement_and_the_next_items_take_few_queries(study, django_assert_max_num_queries):
    s = study(items=30)
    item = s.ann.next()[0]
    with django_assert_max_num_queries(19):
        s.ann.judge(item, "mwe"), s.ann.next()


@pytest.mark.django_db(transaction=True)
def test_annotators_working_at_once(study):
    s = study("ann bob cat dan eve", items=60, overlap=3)

    def work(judge):
        try:
            return judge.finish(lambda item: ["mwe", "not"][item % 2])
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as pool:
        done = list(pool.map(work, [s.ann, s.bob, s.cat, s.dan, s.eve]))
    assert Counter(item for items in done for item in items) == dict.fromkeys(s.items, 3)
    summary = s.manager.get("agreement/")
    assert (summary["items"], summary["fleiss_kappa"]) == (60, pytest.approx(1))
    assert summary["progress"]["admitted"] == s.campaign.project.entries.count() == 30

"""Live figures against a recomputation, and the rules of blindness."""

import csv
import io
import random
from collections import Counter

import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotation.agreement.summary import summarise_table
from annotation.agreement.tables import read_judgements
from annotation.models import Tally
from annotation.services import blindness
from annotation.services.ledger import Ledger

LABELS = ["low", "mid", "high"]


def assert_tallies_equal_a_rebuild(campaign):
    rebuilt = Counter()
    for sheet in Ledger(campaign, list(campaign.items.all())):
        rebuilt.update(sheet.cells_before)
    rows = Tally.objects.exclude(topic="changes").exclude(count=0)
    stored = rows.values_list("round", "topic", "share", "a", "b", "i", "j", "count")
    assert {row[:-1]: row[-1] for row in stored} == rebuilt


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_judgements_changes_and_undos(study, seed):
    s = study("ann bob cat", items=20, labels=LABELS, overlap=3, ordinal=True, rule="majority")
    chance, truth = random.Random(seed), {}
    for _ in range(150):
        name, item, roll = (
            chance.choice(["ann", "bob", "cat"]),
            chance.choice(s.items),
            chance.random(),
        )
        if roll < 0.8:
            truth[name, item] = chance.choice([LABELS[item % 3], *LABELS])
            getattr(s, name).judge(item, truth[name, item])
        elif roll < 0.95 and truth.pop((name, item), None):
            getattr(s, name).act("undo" if roll < 0.9 else "skip", item)
        elif roll >= 0.95:
            s.manager.post("decisions/", item=item, label=chance.choice(LABELS))
    summary = s.manager.get("agreement/")
    for pair in summary["pairs"]:
        shared = [
            item for item in s.items if all((name, item) in truth for name in pair["annotators"])
        ]
        columns = [[truth[name, item] for item in shared] for name in pair["annotators"]]
        assert pair["items"] == len(shared)
        assert pair["cohen_kappa"] == approx(cohen_kappa_score(*columns))
        oracle = cohen_kappa_score(*columns, labels=LABELS, weights="quadratic")
        assert pair["weighted_kappa_quadratic"] == approx(oracle)
    assert_tallies_equal_a_rebuild(s.campaign)

    download = s.manager.client.get(s.manager.base + "judgements/export/csv/")
    exported = summarise_table(read_judgements(b"".join(download.streaming_content)))
    assert exported["krippendorff_alpha"] == approx(summary["krippendorff_alpha"])

    # statsmodels takes no gaps, so fill them.
    for key in [(name, item) for name in ("ann", "bob", "cat") for item in s.items]:
        if key not in truth:
            truth[key] = getattr(s, key[0]).judge(key[1], chance.choice(LABELS))["label"]
    rows = [[truth[name, item] for name in ("ann", "bob", "cat")] for item in s.items]
    assert s.manager.get("agreement/")["fleiss_kappa"] == approx(
        fleiss_kappa(aggregate_raters(rows)[0])
    )


def test_an_annotator_learns_nothing_of_colleagues(study):
    s = study()
    item = s.bob.next()[0]
    s.bob.judge(item, "mwe", comment="bob’s thought"), s.ann.judge(item, "not")
    assert [row["annotator"] for row in s.ann.all("judgements/", annotator="")] == ["ann"]
    assert s.ann.all("judgements/", annotator="bob") == s.ann.all("items/") == []
    closed = ["agreement/", "report/", "decisions/", "adjudication/", "adjudication/groups/"]
    for path in [*closed, "selections/", "judgements/export/csv/", f"items/{item}/"]:
        s.ann.get(path, 403)
    s.manager.post("rounds/close/", 200)
    assert s.ann.get("agreement/")["items"] == 1
    s.ann.post(f"items/{item}/comments/", text="I see it now")


def test_a_manager_who_judges_is_blind_too(study, team):
    s = study("ann bob manager", items=2, overlap=3)
    s.ann.finish(), s.bob.finish()
    first, second = s.items
    s.lexicographer.post("decisions/", item=first, label="mwe")
    summary = s.manager.get("agreement/")
    assert (summary["items"], summary["withheld"], summary["progress"]["admitted"]) == (0, 2, 0)
    assert s.manager.all("selections/")[0]["precision"][0]["decided"] == 0
    assert s.manager.all("judgements/") == s.manager.all("decisions/") == []
    s.manager.get(f"items/{first}/", 403)
    s.manager.post("decisions/", 403, item=second, label="not")
    download = s.manager.client.get(s.manager.base + "judgements/export/csv/?log=true")
    assert len(list(csv.reader(io.StringIO(b"".join(download.streaming_content).decode())))) == 1
    assert len(blindness.hidden_expressions(team.manager)) == 1
    assert s.manager.client.get(f"projects/{team.project.pk}/entries/").json()["results"] == []

    s.manager.judge(first, "not")
    assert len(s.manager.all("judgements/")) == 3
    assert not blindness.hidden_expressions(team.manager)


@pytest.mark.parametrize("look", ["agreement/", "judgements/", "items/", "adjudication/", None])
def test_a_revision_after_seeing_votes_is_left_out_of_agreement(study, look):
    s = study("ann manager", items=1)
    s.ann.finish(), s.manager.finish(lambda item: "not")
    if look:
        s.manager.get(look)
    s.manager.act("undo", s.items[0])
    assert s.manager.judge(s.items[0], "mwe")["blind"] is (look is None)
    summary = s.lexicographer.get("agreement/")
    assert summary["observed_agreement"] == (0 if look else 1)
    assert summary["progress"]["revised_after_seeing"] == bool(look)
    assert summary["progress"]["admitted"] == 1


def test_calibration_rounds(study, monkeypatch):
    monkeypatch.setattr("annotation.services.rounds.MOVED_AT_ONCE", 3)
    s = study("ann bob cat", items=12, calibration=4)
    first = s.ann.finish()
    assert sorted(s.bob.finish(lambda item: ["mwe", "not"][item == first[0]])) == sorted(first)
    s.cat.judge(s.cat.next()[0], "mwe")
    s.manager.post("guidelines/", text="# Stricter", based_on=1)
    s.lexicographer.post("guidelines/", 409, text="# Looser", based_on=1)
    s.manager.post("rounds/", calibration=True, size=3)
    frozen = s.ann.get("agreement/", round=1)
    assert (frozen["items"], frozen["progress"]["guideline_versions"]) == (4, {"1": 9})
    s.cat.judge(first[1], "not", 409)
    assert s.manager.get("agreement/")["reason"] == "no overlap"

    second = s.ann.next()
    assert len(second) == 3 and not set(second) & set(first)
    s.ann.judge(second[0], "mwe")
    assert s.manager.get("agreement/")["progress"]["guideline_versions"] == {"2": 1}
    s.manager.post("rounds/")
    assert s.manager.get("agreement/")["progress"]["judgements_to_come"] == 2 * 7
    s.manager.post("rounds/", again_disputed=True, overlap=3)
    (again,) = s.ann.get("next/")["results"]
    assert (
        again["form"] == s.manager.get(f"items/{first[0]}/")["form"] and again["item"] != first[0]
    )
    assert s.ann.get("agreement/", round=1)["pairs"] == frozen["pairs"]
    assert_tallies_equal_a_rebuild(s.campaign)


def test_the_report_states_the_design(study):
    s = study(items=8)
    s.ann.act("skip", s.ann.next()[0])
    (
        s.ann.finish(lambda item: ["mwe", "not"][item % 2]),
        s.bob.finish(lambda item: ["mwe", "not"][item % 2]),
    )
    report = s.manager.client.get(s.manager.base + "report/").content.decode()
    for fact in [
        "Items: 8, of which 7",
        "Overlap: 2",
        "Skips: 1",
        "version: 1 (15 ",
        "A list: 8 items",
        "κ: 1.000",
    ]:
        assert fact in report

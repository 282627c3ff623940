"""The forms that run a campaign, posted as a browser posts them."""

import pytest

from annotation.models import Campaign
from annotation.services.guidelines import rendered
from tests.campaigns import phrase


@pytest.fixture
def page(team, pages):
    """The text of the page that a GET, or a POST of `form`, ends on."""
    client = pages(team.manager)

    def visit(study, path, **form):
        ask = client.post if form else client.get
        response = ask(f"/campaigns/{study.campaign.pk}/{path}", form, follow=True)
        assert response.status_code == 200
        return response.text

    return visit


def disagree_on(study, items):
    study.ann.finish()
    study.bob.finish(lambda item: "not" if item in items else "mwe")


def test_rounds(study, page):
    s = study(items=9, calibration=3)
    assert "6 more items wait" in page(s, "")
    disagree_on(s, s.ann.next()[:1])
    assert "figures are frozen" in page(s, "rounds/", close="")
    assert "Say which items" in page(s, "rounds/", kind="again")
    assert "Round 2 has started" in page(s, "rounds/", kind="again", again_disputed="on")
    assert len(s.ann.finish()) == 1
    assert "needs as many annotators" in page(s, "rounds/", kind="rest", overlap=3)
    page(s, "rounds/", kind="rest", overlap_share=50)
    assert s.manager.get("agreement/")["progress"]["judgements_to_come"] == 3 * 2 + 3


def test_settings(study, page):
    s = study()
    form = {"name": "Renamed", "order": "listed", "random_share": 25, "hand_on_hours": 1}
    assert "needs items from a run" in page(s, "settings/", **form | {"order": "likely"})
    assert "short of votes" in page(s, "settings/", annotators=["ann"], **form)
    saved = s.manager.get("")
    assert (saved["name"], saved["annotators"], saved["random_share"]) == ("Renamed", ["ann"], 0.25)


def test_guidelines_are_not_overwritten_unknowingly(study, page):
    s = study()
    assert "Version 2 is in force" in page(s, "guidelines/", text="Theirs", based_on=1)
    refused = page(s, "guidelines/", text="Mine", based_on=1)
    assert all(text in refused for text in ["Read it first", "Theirs", "Mine", 'value="2"'])
    page(s, "guidelines/", text="Mine", based_on=2)
    assert [each["text"] for each in s.ann.all("guidelines/")][1:] == ["Theirs", "Mine"]


def test_each_block_of_the_guidelines_finds_its_own_direction():
    assert rendered("Read\n\n- اقرأ") == (
        '<p dir="auto">Read</p>\n<ul dir="auto">\n<li>اقرأ</li>\n</ul>\n'
    )


def test_settling_many_at_once(study, page):
    s = study(items=3)
    disagree_on(s, s.items)
    assert "Choose a label" in page(s, "settle/many/")
    ticked = [f"{each['item']}:{each['version']}" for each in s.manager.all("items/")]
    assert "Tick the items" in page(s, "settle/many/", label="mwe")
    s.manager.post("decisions/", item=s.items[0], label="not")
    said = page(s, "settle/many/", label="mwe", cause="slip", item=ticked[:2])
    assert "1 item is settled" in said and "changed meanwhile: 1" in said
    assert [item.label for item in s.campaign.items.order_by("pk")] == ["not", "mwe", ""]


def test_disagreements_that_a_rule_decided_can_be_listed(study, page):
    s = study(items=3, rule="weighted")
    disagree_on(s, s.items[1:2])
    assert "items/?disputed=on" in page(s, "settle/")
    listed = page(s, "items/?disputed=on")
    assert phrase(1) in listed and phrase(2) not in listed
    assert [each["item"] for each in s.manager.all("items/", disputed=True)] == s.items[1:2]


def test_deleting_says_what_goes_and_spares_other_campaigns(study, page, run_jobs):
    s, other = study(items=3), study(items=2)
    disagree_on(s, s.items[:1])
    other.ann.finish()
    s.manager.post(f"items/{s.items[0]}/comments/", text="Hard")
    asked = page(s, "delete/")
    assert all(text in asked for text in ["items: 3", "judgements: 6", "decisions: 2"])
    page(s, "delete/", sure="")
    run_jobs()
    assert list(Campaign.objects.all()) == [other.campaign]
    assert len(other.manager.all("judgements/")) == 2


def test_search_ignores_letter_case_in_any_alphabet(study, page):
    s = study("manager", items=["Λευκός Οίκος", "red tape"])
    s.manager.finish()
    for path in ("items/", "history/"):
        found = page(s, f"{path}?search=λευκός")
        assert "Οίκος" in found and "red tape" not in found


def test_a_form_with_a_nul_is_refused(study, team, pages):
    s = study()
    path = f"/campaigns/{s.campaign.pk}/items/{s.items[0]}/"
    assert pages(team.manager).post(path, {"text": "a\0b"}).status_code == 400

"""The judging screen, the live dashboard and adjudication, by keyboard."""

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment, Campaign, Judgement
from annotation.services.guidelines import guideline_publish
from tests.campaigns import Judge, make_campaign, phrase
from workspace.models import Project


@pytest.fixture
def judging(team, browse):
    def start(**settings):
        campaign = make_campaign(team.manager, [team.ann, team.bob], **settings)
        tab = browse(team.ann, f"/campaigns/{campaign.pk}/judge/")
        shows(tab, settings["items"][0] if isinstance(settings.get("items"), list) else phrase(0))
        return campaign, tab

    return start


def shows(tab, text):
    expect(tab.locator("#item h1")).to_have_text(text)


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def saved(tab):
    expect(tab.locator("#saving")).to_have_text("Saved")
    seats = Assignment.objects.filter(annotator__name="ann").exclude(state="waiting")
    return [seat.label or seat.state for seat in seats.order_by("item")]


def test_labels_skips_undo_notes_and_revision(judging):
    _, tab = judging(items=["😀 <b>bold</b> move", "cold feet", "red tape", "the of"])
    expect(tab.locator("mark")).to_have_text(["😀 <b>bold</b> move"] * 3)
    press(tab, "m")
    expect(tab.locator("mark")).to_have_count(5)
    press(tab, "1", "2", "u")
    shows(tab, "cold feet")
    press(tab, "f", "c")
    tab.keyboard.type("unsure 1")
    press(tab, "Enter", "1", "s", "2")
    expect(tab.get_by_role("heading", name="All done")).to_be_visible()
    assert saved(tab) == ["mwe", "mwe", "skipped", "not"]
    assert Assignment.objects.get(flag=True).comment == "unsure 1"

    press(tab, "h")
    tab.get_by_role("link", name="Revise red tape").click()
    expect(tab.locator("#notes")).to_contain_text("skipped")
    press(tab, "1")
    assert saved(tab)[2] == "mwe"
    press(tab, "u")
    assert saved(tab)[2] == "skipped"


def test_answers_survive_a_lost_connection_a_reload_and_an_expired_login(judging, team, pages):
    _, tab = judging(items=8)
    tab.route("**/judgements/batch/", lambda route: route.abort())
    press(tab, "1", "2", "1")
    expect(tab.locator("#saving")).to_have_text("3 not saved yet")
    tab.reload()
    shows(tab, phrase(3))
    expect(tab.locator("#count")).to_have_text("3 of 8")
    press(tab, "u", "2")

    def sign_in_as(member):
        cookie = {"name": "sessionid", "value": pages(member).cookies["sessionid"].value}
        tab.context.add_cookies([cookie | {"url": tab.url.split("/campaigns")[0]}])

    tab.context.clear_cookies(name="sessionid")
    tab.unroute("**/judgements/batch/")
    expect(tab.locator("#signed-out")).to_be_visible()
    sign_in_as(team.bob)
    tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.locator("#problem")).to_contain_text("another annotator")
    assert not Judgement.objects.exists()
    sign_in_as(team.ann)
    tab.evaluate("dispatchEvent(new Event('focus'))")
    assert saved(tab) == ["mwe", "not", "not"]


def test_an_answer_whose_acknowledgement_is_lost_is_stored_once(judging):
    _, tab = judging()
    tab.route("**/judgements/batch/", lambda route: (route.fetch(), route.abort()), times=1)
    press(tab, "1")
    assert saved(tab) == ["mwe"] and Judgement.objects.count() == 1


def test_a_refused_answer_is_shown(judging, team, api):
    campaign, tab = judging()
    Judge(api(team.manager), campaign).post("rounds/close/", 200)
    press(tab, "1")
    expect(tab.locator("#refusals")).to_contain_text("amber amber (mwe)")


def test_a_long_queue_refills_and_new_guidelines_are_announced(judging, team):
    campaign, tab = judging(items=70)
    guideline_publish(by=team.manager, campaign=campaign, text="# Be *strict* <script>")
    for number in range(70):
        shows(tab, phrase(number))
        if number == 40:
            expect(tab.locator("#new-guidelines")).to_be_visible()
            press(tab, "g")
            expect(tab.locator("#guideline-text h1")).to_have_text("Be strict <script>")
            press(tab, "g")
        press(tab, "1")
    assert len(saved(tab)) == 70
    assert Judgement.objects.filter(guideline_version=2).count() == 30


def test_questions_and_boundaries(judging, team, browse):
    _, tab = judging(template="typology")
    press(tab, "y", "1", "Escape", "2", "3", "2", "n")
    assert saved(tab) == ["yes", "no"]
    assert Assignment.objects.get(label="yes").answers == {
        "type": "verbal",
        "verbal_subtype": "light-verb construction",
        "difficulty": "idiomatic",
    }
    _, tab = judging(template="mwe-maybe-part-not")
    press(tab, "3")
    tab.keyboard.type(" lights")
    press(tab, "Enter", "3", "Enter")
    saved(tab)
    corrected = Assignment.objects.filter(label="part").order_by("item")
    assert [seat.answers for seat in corrected] == [{"boundaries": "amber amber lights"}, {}]


def test_list_mode_sweeps_a_page(judging):
    _, tab = judging(items=14)
    press(tab, "l", "ArrowDown", "1", "Shift+Digit2")
    expect(tab.locator(".sheet > li")).to_have_count(2)
    assert saved(tab) == ["not", "mwe"] + ["not"] * 10
    press(tab, "u")
    assert saved(tab) == ["mwe"]


def test_the_dashboard_is_live_and_disagreements_are_settled_by_key(team, browse, api):
    campaign = make_campaign(team.manager, [team.ann, team.bob], items=4)
    tab = browse(team.lexicographer, f"/campaigns/{campaign.pk}/")
    expect(tab.get_by_text("nothing to compare")).to_be_visible()
    for member, labels in [(team.ann, "mwe mwe not not"), (team.bob, "mwe not not not")]:
        answers = iter(labels.split())
        Judge(api(member), campaign).finish(lambda item, answers=answers: next(answers))
    expect(tab.locator("#headline")).to_have_text("0.50")
    expect(tab.locator("#to-settle")).to_have_text("1")
    tab.get_by_label("Update live").uncheck()
    held = """() => new Promise((done) => addEventListener(
        "htmx:beforeRequest", (event) => done(event.defaultPrevented), { once: true }))"""
    assert tab.evaluate(held)
    tab.locator("#confusion .different").click()
    expect(tab.locator("tbody th")).to_have_text([phrase(1)])
    tab.get_by_role("link", name="Settle").click()
    tab.wait_for_load_state()
    press(tab, "c", "c", "1")
    expect(tab.get_by_role("heading", name="Nothing to settle")).to_be_visible()
    assert campaign.items.get(by_person=True).decision.cause == "slip"


def test_a_screen_reader_hears_each_item_in_its_language_and_keeps_its_place(judging, team):
    Project.objects.update(language="ar")
    _, tab = judging(items=["BBC مجلس", "حقوق الإنسان"], template="sentiment")
    expect(tab.locator(".example").first).to_have_css("direction", "rtl")
    tab.get_by_role("group", name="Labels").get_by_role("button", name="yes").press("Enter")
    expect(tab.get_by_role("group", name="Question").locator("#question")).to_be_focused()
    press(tab, "1", "1")
    expect(tab.locator("#item")).to_be_focused()
    spoken = tab.locator("[aria-live=polite]#spoken")
    expect(spoken).to_contain_text("yes. حقوق الإنسان")
    expect(spoken.locator("[lang=ar]")).to_contain_text("حقوق الإنسان")
    assert saved(tab) == ["yes"]


def test_an_adapted_scheme_and_an_import(team, browse, tmp_path):
    tab = browse(team.manager, f"/projects/{team.project.pk}/campaigns/new/")
    tab.get_by_label("Name", exact=True).fill("Own")
    tab.get_by_label("Expressions, one a line").fill("cold feet\n\nred tape")
    tab.get_by_label("MWE typology").check()
    tab.get_by_role("button", name="Adapt this scheme").click()
    tab.get_by_role("button", name="Add a label").click()
    tab.keyboard.type("unsure")
    tab.get_by_label("ann", exact=True).check()
    tab.get_by_role("button", name="Start the campaign").click()
    expect(tab.get_by_role("heading", name="Own")).to_be_visible()
    scheme = Campaign.objects.get().scheme
    assert scheme.names == ["yes", "no", "unsure"]
    assert scheme.questions[2].when == {"type": ["verbal"]}

    (tmp_path / "old.csv").write_text("term;Ann;Zoe\nhot air;1;1\nbig car;0;0\nold hat;;1\n")
    tab.goto(f"/projects/{team.project.pk}/campaigns/import/")
    tab.get_by_label("Table of judgements").set_input_files(tmp_path / "old.csv")
    tab.locator("[name=admitting][value='1']").check()
    assert Campaign.objects.count() == 1
    tab.get_by_role("button", name="Import").click()
    expect(tab.locator("#judgement-count")).to_contain_text("5 given, 1 to come")
    assert team.project.entries.count() == 1

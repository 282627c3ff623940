"""Finding and marking expressions in text, in Chromium."""

from playwright.sync_api import expect

from annotation.services.marked_text import campaign_spans
from annotation.spans.span import Span
from tests.spans.samples import cupt, small_lexicon, story_corpus, uploaded


def start(browse, team, task):
    tab = browse(team.manager, f"/projects/{team.project.pk}/campaigns/")
    tab.get_by_role("link", name="Annotate text").click()
    tab.get_by_label("Name").fill("Study")
    tab.get_by_text(task).click()
    for name in ("ann", "bob"):
        tab.get_by_label(name, exact=True).check()
    tab.get_by_role("button", name="Start the campaign").click()
    expect(tab.get_by_role("heading", name="Study")).to_be_visible()
    return tab, team.project.campaigns.get()


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def test_pasted_text_is_highlighted_explained_and_linked(browse, team):
    small_lexicon(team)
    tab = browse(team.reader, f"/projects/{team.project.pk}/identify/")
    tab.get_by_label("Paste a text").fill("She took the old hat off. <i>We</i> gave up.")
    tab.get_by_role("button", name="Find expressions").click()
    expect(tab.locator("mark")).to_have_text(["took", "off", "gave up"])
    tab.locator("mark").first.hover()
    expect(tab.locator("mark.lit")).to_have_count(2)
    tab.locator("summary", has_text="take off").click()
    expect(tab.get_by_text("Other words intervene")).to_be_visible()
    tab.locator("mark").last.click()
    expect(tab.locator("h1")).to_have_text("give up")


def test_sentences_are_marked_merged_and_checked(browse, team, run_jobs):
    story_corpus(team, run_jobs)
    lead, campaign = start(browse, team, "Mark whole sentences")
    ann, bob = (browse(who, f"/campaigns/{campaign.pk}/judge/") for who in (team.ann, team.bob))

    expect(ann.locator(".word")).to_have_count(7)
    press(ann, "ArrowRight", "Space", "End", "ArrowLeft", "Space", "Enter")
    expect(ann.get_by_text("Give the selected words a category first")).to_be_visible()
    press(ann, "4", "ArrowLeft", "Shift+ArrowRight", "1")
    expect(ann.locator(".marked .expression")).to_have_text(["took … off", "hat off"])
    ann.reload()
    expect(ann.locator(".marked .expression")).to_have_text(["took … off", "hat off"])
    press(ann, "Enter", "u")
    expect(ann.locator(".marked .expression")).to_have_count(2)
    press(ann, "Enter", "Enter")
    expect(ann.locator("#count")).to_have_text("2 of 5")

    for word in ("took", "off"):
        bob.locator(".word", has_text=word).click()
    bob.get_by_role("button", name="VPC.full").click()
    bob.get_by_role("button", name="Save").click()
    press(bob, "Enter")
    expect(lead.locator("#judgement-count")).to_contain_text("4 given")
    expect(lead.locator("#span-f")).to_have_text("0.67")

    lead.get_by_role("link", name="Settle").click()
    expect(lead.locator("#merge-rows tr.disputed")).to_have_count(1)
    press(lead, "z")
    lead.reload()
    expect(lead.locator("#merge-rows tr.disputed input")).to_be_checked()
    press(lead, "Enter")
    expect(lead.get_by_text("Nothing to settle")).to_be_visible()
    decided = campaign_spans(by=team.manager, campaign=campaign)
    assert decided == {0: [Span((1, 5), "VPC.full"), Span((4, 5), "VID")], 1: []}

    lead.get_by_role("link", name="Consistency").click()
    row = lead.get_by_role("row").filter(has_text="take off")
    expect(row.locator(".badge.error")).to_have_text("1")
    row.get_by_label("Send").check()
    lead.get_by_role("button", name="Send the ticked").click()
    expect(row.get_by_role("link", name="Entry")).to_be_visible()


def test_occurrences_take_one_key_each(browse, team, run_jobs):
    take_off, _ = small_lexicon(team)
    story_corpus(team, run_jobs)
    lead, campaign = start(browse, team, "Confirm occurrences")
    for who in (team.ann, team.bob):
        tab = browse(who, f"/campaigns/{campaign.pk}/judge/")
        expect(tab.locator("#labels button")).to_have_count(4)
        expect(tab.locator("#labels")).to_contain_text("leave the runway")
        press(tab, "1", "2")
        expect(tab.locator("#labels button")).to_have_count(2)
        press(tab, "2", "y", "n")
        expect(tab.get_by_text("All done")).to_be_visible()
    take_off.refresh_from_db()
    assert [sense.count for sense in take_off.document.senses] == [1, 1]
    lead.get_by_role("link", name="Senses").click()
    expect(lead.locator(".stat strong")).to_have_text(["100%", "50%"])


def test_arabic_is_marked_on_a_phone_and_described_to_a_screen_reader(browse, team, run_jobs):
    team.project.language = "ar"
    team.project.save()
    words = "BBC اتخذت في New York قرارا"
    uploaded(team, run_jobs, cupt((words, "")))
    _, campaign = start(browse, team, "Mark whole sentences")
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    tab = browse(team.ann, f"/campaigns/{campaign.pk}/judge/", **phone)
    line = tab.get_by_role("group", name="The sentence’s words")
    word = {each: line.get_by_role("button", name=each, exact=True) for each in words.split()}
    boxes = {each: button.bounding_box() for each, button in word.items()}
    from_the_right = sorted(boxes, key=lambda each: (boxes[each]["y"], -boxes[each]["x"]))
    assert from_the_right == ["BBC", "اتخذت", "في", "York", "New", "قرارا"]
    assert min(min(box["width"], box["height"]) for box in boxes.values()) >= 24
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    press(tab, "ArrowLeft", "Space")
    word["قرارا"].tap()
    expect(line.get_by_role("button", pressed=True)).to_have_count(2)
    tab.get_by_role("button", name="LVC.full").tap()
    expect(word["اتخذت"]).to_have_accessible_description("اتخذت … قرارا: LVC.full")
    tab.get_by_role("button", name="Save").tap()
    expect(tab.get_by_text("All done")).to_be_visible()

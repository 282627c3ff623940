"""The entry editor and the list of entries, in Chromium."""

import pytest
from playwright.sync_api import expect

from lexicon.entries import shape
from tests.lexicon.conftest import lexicon, lexicon_for  # noqa: F401
from tests.lexicon.samples import LEG, written

# ruff: noqa: F811


def save(tab):
    with tab.expect_navigation():
        tab.keyboard.press("Control+s")


def translate(tab, language, text):
    tab.get_by_role("button", name="+ Translation").click()
    tab.keyboard.type(language)
    tab.keyboard.press("Tab")
    tab.keyboard.type(text)


@pytest.fixture
def edit(browse, team):
    return lambda entry_id, who=team.lexicographer: browse(
        who, f"/projects/{team.project.pk}/entries/{entry_id}/"
    )


def test_writing_an_entry(browse, lexicon, team):
    tease = lexicon.add("wind up")
    tab = browse(team.lexicographer, f"/{lexicon.base}entries/")
    tab.get_by_label("New headword").fill("pull someone's leg")
    with tab.expect_navigation():  # until the editor's script has loaded
        tab.get_by_role("button", name="Add entry").click()
    tab.get_by_label("Type", exact=True).select_option("verbal")
    tab.get_by_label("Subtype").select_option("VID")
    tab.get_by_label("Definition").fill("to tease")
    translate(tab, "fr", "faire marcher")
    tab.get_by_role("button", name="Add a sense").click()
    tab.keyboard.type("to deceive")
    tab.get_by_role("button", name="Write an example").click()
    tab.keyboard.type("🙂 She *pulled* my *leg*.")
    tab.get_by_label("Sense of the example").select_option(label="Sense 2")
    tab.get_by_role("button", name="Move this sense up").click()
    tab.get_by_text("Related entries").click()
    tab.get_by_label("Find an entry to relate").fill("wind")
    tab.get_by_role("button", name="wind up").click()
    expect(tab.get_by_text("Unsaved changes")).to_be_visible()
    save(tab)
    expect(tab.locator("#toast")).to_have_text("Saved")

    (entry,) = lexicon.entries(q="leg")
    deceive, joke = entry["senses"]
    assert (entry["subtype"], deceive["definition"]) == ("VID", "to deceive")
    assert joke["translations"][0]["text"] == "faire marcher"
    assert entry["examples"] == [
        {
            "text": "🙂 She pulled my leg.",
            "spans": [[6, 12], [16, 19]],
            "source": "",
            "sense": deceive["id"],
        }
    ]
    assert entry["relations"] == [{"type": "synonym", "target": tease["id"]}]


def test_saving_changes_only_what_was_touched(edit, lexicon):
    lexicon.import_(written("json"), "sample.json")
    before = lexicon.entries()
    for entry in before:
        tab = edit(entry["id"])
        tab.get_by_label("Headword").focus()
        save(tab)
    assert lexicon.entries() == before

    tab = edit(LEG)
    tab.get_by_label("Stop pulling his leg").check()
    tab.get_by_label("She pulled my leg").uncheck()
    save(tab)
    old, new = (next(e for e in each if e["id"] == LEG) for each in (before, lexicon.entries()))
    assert (new["examples"], new["suggested_examples"]) == (
        old["suggested_examples"],
        old["examples"],
    )


def test_two_people_editing_one_entry_get_a_conflict_view(edit, lexicon, team):
    entry = lexicon.add("red tape", senses=[{"definition": "rules"}])
    first, second = edit(entry["id"]), edit(entry["id"], team.manager)
    first.get_by_label("Definition").fill("needless rules")
    first.get_by_label("Part of speech").select_option("NOUN")
    save(first)
    second.get_by_label("Definition").fill("official forms")
    second.get_by_label("Status", exact=True).select_option("draft")
    save(second)
    expect(second.get_by_text("you both changed this")).to_have_count(1)
    second.get_by_label("official forms").check()
    second.get_by_role("button", name="Save these choices").click()
    expect(second.get_by_text("Both edits are put together")).to_be_visible()
    (entry,) = lexicon.entries()
    assert (entry["pos"], entry["status"]) == ("NOUN", "draft")
    assert entry["senses"][0]["definition"] == "official forms"


def test_a_refused_or_unsent_edit_stays_on_the_page(edit, lexicon):
    tab = edit(lexicon.add("red tape")["id"])
    translate(tab, "French?", "paperasse")
    tab.keyboard.press("Control+s")
    expect(tab.locator("#refusal")).to_contain_text("needs a language code")
    tab.get_by_label("Language code").fill("fr")
    tab.context.set_offline(True)
    tab.keyboard.press("Control+s")
    expect(tab.locator("#refusal")).to_contain_text("cannot be reached")
    tab.context.set_offline(False)
    save(tab)
    assert lexicon.headwords(q="paperasse") == ["red tape"]


def test_linking_a_sense_to_a_wordnet(edit, lexicon):
    link = shape.Link(ili="i42")
    sense = shape.Sense(id="s000000000001", definition="needless rules", links=[link])
    wordnet = written("wn-lmf", [shape.Entry(id=LEG, headword="red tape", senses=[sense])])
    french = wordnet.replace(b'language="en"', b'language="fr"').replace(b"red tape", b"paperasse")
    for text in (wordnet, french.replace(b'version="1.0" dc', b'version="2" dc')):
        lexicon.upload("wordnets/", text, "wordnet.xml")
    tab = edit(lexicon.add("red tape")["id"])
    tab.get_by_role("button", name="Link to the sense").click()
    tab.get_by_role("button", name="paperasse").click()
    save(tab)
    (sense,) = lexicon.entries()[0]["senses"]
    assert (sense["definition"], sense["links"][0]["ili"]) == ("needless rules", "i42")
    assert sense["translations"][0]["text"] == "paperasse"


def test_searching_ticking_and_downloading(browse, lexicon, team):
    for headword in ("red tape", "red herring", "cold war"):
        lexicon.add(headword)
    tab = browse(team.manager, f"/{lexicon.base}entries/")
    tab.get_by_label("Search").fill("red")
    expect(tab.get_by_text("2 entries")).to_be_visible()
    tab.get_by_label("Select all on this page").check()
    tab.get_by_label("What to set").select_option(label="Draft")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.get_by_text("2 entries changed.")).to_be_visible()
    tab.get_by_role("link", name="Export").click()
    expect(tab.get_by_text("2 left out")).to_be_visible()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text(encoding="utf-8-sig").count("\n") == 2

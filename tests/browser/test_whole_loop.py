"""From an empty installation to an exported lexicon, as three people would do it."""

import csv
import gzip
import re
import subprocess
import sys

import pytest
import requests
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from tests.servers import Site
from tests.support import ROOT, unavailable

TERMS = ["human right", "red tape", "cold war", "big dog", "old car", "green tea"]
# What each annotator presses for the six items. They differ on the third.
ANSWERS = {"ann": "yyynny", "bob": "yynnny"}


def corpus_file(folder):
    lines = []
    for rank, term in enumerate(TERMS):
        adjective, noun = term.split()
        written = "rights" if noun == "right" else noun
        for verb in ["discuss", "defend", "mention", "forget"] * (len(TERMS) - rank):
            words = [
                ("They", "they", "PRON"),
                (verb, verb, "VERB"),
                (adjective, adjective, "ADJ"),
                (written, noun, "NOUN"),
                (".", ".", "PUNCT"),
            ]
            lines += ["\t".join([str(n), *word, *"______"]) for n, word in enumerate(words, 1)]
            lines.append("")
    path = folder / "debates.conllu.gz"
    path.write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))
    return path


def click(tab, name, role="button"):
    target = tab.get_by_role(role, name=name, exact=True).first
    target.wait_for()
    tab.wait_for_load_state()  # a page shows its buttons before its scripts have run
    target.click()
    tab.wait_for_load_state()


def create_account(tab, link, name):
    tab.goto(link)
    tab.get_by_label("Username").fill(name)
    tab.get_by_label("Password").fill("a long enough phrase")
    click(tab, "Create account")
    return tab


def judge(tab, keys):
    """Press the keys, one an item, and return what each was the answer to."""
    shown, heading = [], tab.locator("#item h1")
    for key in keys:
        expect(tab.locator("#item mark").first).to_be_visible()
        shown.append(heading.inner_text())
        tab.keyboard.press(key)
        expect(heading.filter(has_text=shown[-1])).to_have_count(0)
    expect(tab.locator("#saving")).to_have_text("Saved")
    return shown


def walk(site, new_tab, folder):
    lead = create_account(new_tab(site.url), site.setup_link, "maria")
    lead.get_by_label("Project name").fill("Debates")
    click(lead, "Create project")

    click(lead, "Team", "link")
    annotators = {}
    for name in ANSWERS:
        with lead.expect_navigation():
            click(lead, "Make an invitation link")
        link = lead.get_by_label("The link").input_value()
        annotators[name] = create_account(new_tab(site.url), link, name)

    click(lead, "Corpora", "link")
    lead.locator("input[name=file]").set_input_files(corpus_file(folder))
    click(lead, "Upload")
    click(lead, "Find expressions", "link")
    lead.get_by_text("A pattern of your own").click()
    lead.get_by_label("Pattern", exact=True).fill('[upos="ADJ"] [upos="NOUN"]')
    expect(lead.locator("#preview")).to_contain_text("84 matches")
    click(lead, "Find expressions")
    expect(lead.locator("#rows .expression")).to_have_count(len(TERMS))
    click(lead, "human rights", "link")
    expect(lead.locator("#panel mark").first).to_have_text("human rights")

    click(lead, "Start a campaign")
    lead.get_by_label("Name", exact=True).fill("First pass")
    for name in ANSWERS:
        lead.get_by_label(name, exact=True).check()
    lead.get_by_label("maria", exact=True).uncheck()
    click(lead, "Start the campaign")
    expect(lead.get_by_text("nothing to compare")).to_be_visible()

    for tab in annotators.values():
        tab.reload()
        click(tab, "Judge", "link")
    first = judge(annotators["ann"], "n")
    annotators["ann"].keyboard.press("u")
    expect(annotators["ann"].locator("#item h1")).to_have_text(first[0])
    items = judge(annotators["ann"], ANSWERS["ann"])
    assert judge(annotators["bob"], ANSWERS["bob"]) == items

    kappa = cohen_kappa_score(*map(list, ANSWERS.values()))
    expect(lead.locator("#headline")).to_have_text(f"{kappa:.2f}")
    lead.get_by_role("link", name="Settle").first.click()
    expect(lead.locator(".votes li")).to_have_count(2)
    lead.wait_for_load_state()
    lead.keyboard.press("y")
    click(lead, "Open the lexicon", "link")
    admitted = {item for item, key in zip(items, ANSWERS["ann"], strict=True) if key == "y"}
    lead.get_by_role("link", name=items[2]).first.click()
    expect(lead.locator("dt:text-is('Votes') + dd")).to_contain_text("bob")

    click(lead, "Lexicon", "link")
    click(lead, "Export", "link")
    project = re.search(r"/projects/(\d+)/", lead.url)[1]
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert {row["headword"] for row in csv.DictReader(file)} == admitted

    lead.goto("/account/")
    lead.get_by_label("What is it for?").fill("Website")
    click(lead, "Create token")
    token = {"Authorization": f"Token {lead.get_by_label('Your new token').input_value()}"}
    exported = requests.get(f"{site.url}/api/v1/projects/{project}/export/json/", headers=token)
    assert {entry["headword"] for entry in exported.json()["entries"]} == admitted


def test_the_whole_loop(site, new_tab, tmp_path):
    walk(site, new_tab, tmp_path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_whole_loop_when_installed_outside_the_checkout(source, new_tab, tmp_path):
    def pip(*arguments):
        options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
        subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)

    if source == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
    elif not (ROOT / ".git").exists():
        unavailable("this is not a git clone")
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    target = tmp_path / "installed"
    pip("install", package, "--target", target)
    program = [sys.executable, target / "bin" / "phrasewright"]
    with Site(program=program, cwd=tmp_path, PYTHONPATH=str(target)) as site:
        walk(site, new_tab, tmp_path)

import re

import pytest

from acquisition.measures import MEASURES
from acquisition.presets import PRESETS
from acquisition.readers import FORMATS as CORPUS_FORMATS
from lexicon.formats import FORMATS
from phrasewright.cli import COMMANDS
from scripts import document_commands, document_limits
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    return {(page.parent / target).resolve() for target in targets}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = set().union(*map(links, PAGES))
    assert [path for path in linked if not path.exists()] == []
    assert set(PAGES[1:]) - linked == set()


def test_every_link_to_a_heading_finds_it():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    assert [
        (page.name, target, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\(([\w./-]*)#(.+?)\)", page.read_text("utf-8"))
        if anchor not in anchors(page.parent / target if target else page)
    ] == []


@pytest.mark.parametrize("script", [document_commands, document_limits])
def test_a_generated_reference_is_current(script):
    assert script.PAGE.read_text(encoding="utf-8") == script.page()


@pytest.mark.parametrize(
    ("page", "table"),
    [
        ("measures", MEASURES),
        ("presets", PRESETS),
        ("formats", FORMATS),
        ("corpora", CORPUS_FORMATS),
    ],
)
def test_a_written_reference_names_everything_in_its_table(page, table):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert [name for name in table if f"`{name}`" not in text] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example(name):
    section = document_commands.page().split(f"## {name}\n")[1].split("\n## ")[0]
    assert f"phrasewright {name}" in section


def test_every_setting_is_documented():
    source = (ROOT / "phrasewright" / "settings.py").read_text()
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    assert [name for name in re.findall(r'env\.\w+\("(\w+)"', source) if name not in manual] == []

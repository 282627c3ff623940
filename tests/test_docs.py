import re

import pytest

from phrasewright.cli import COMMANDS
from scripts import document_commands
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    return {(page.parent / target).resolve() for target in targets}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = set().union(*map(links, PAGES))
    assert [path for path in linked if not path.exists()] == []
    assert set(PAGES[1:]) - linked == set()


def test_the_command_reference_is_current():
    assert document_commands.PAGE.read_text(encoding="utf-8") == document_commands.page()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example(name):
    section = document_commands.page().split(f"## {name}\n")[1].split("\n## ")[0]
    assert f"phrasewright {name}" in section


def test_every_setting_is_documented():
    source = (ROOT / "phrasewright" / "settings.py").read_text()
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    assert [name for name in re.findall(r'env\.\w+\("(\w+)"', source) if name not in manual] == []

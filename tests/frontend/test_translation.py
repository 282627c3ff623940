import re

import lxml.html

from frontend.labels import core_labels
from tests.support import ROOT

MARKED = re.compile(r"{% blocktranslate.*?{% endblocktranslate %}|{%.*?%}|{{.*?}}|{#.*?#}", re.S)
# Blocks that fill in an attribute of the parent template.
ATTRIBUTES = re.compile(r'aria-current="page"|{% block (width|body_class) %}[\w -]+')
NOT_WORDS = {"Phrasewright", "Ctrl", "Esc", "Dice", "logDice"}


def unmarked(template):
    rest = MARKED.sub(" ", ATTRIBUTES.sub("", template))
    page = lxml.html.fromstring(f"<div>{rest}</div>")
    texts = page.xpath(
        "//text()[not(ancestor::code | ancestor::kbd)] | //@title | //@aria-label | //@alt"
    )
    return set(re.findall(r"\b[A-Za-z][a-z]{2}\w*", " ".join(texts))) - NOT_WORDS


def test_templates_mark_all_their_words():
    assert unmarked('<p title="Help">{% translate "Save" %} now</p>') == {"Help", "now"}
    templates = (ROOT / "frontend" / "templates").rglob("*.html")
    found = {path.name: unmarked(path.read_text(encoding="utf-8")) for path in templates}
    assert {name: words for name, words in found.items() if words} == {}


def test_the_labels_of_the_cores_are_collected():
    expected = {"Noun terms", "Log-likelihood", "Objects", "In review", "antonym", "Unanimous"}
    assert expected <= set(core_labels())

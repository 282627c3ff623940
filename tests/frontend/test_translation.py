import ast
import re
import string
import struct

import lxml.html
import pytest
from django.utils import translation

from acquisition.patterns.notations import parse_patterns
from frontend.labels import core_labels
from tests.support import ROOT
from workspace.errors import InputError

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


def calls_in_the_stages():
    for stage in ("workspace", "acquisition", "annotation", "lexicon"):
        for path in (ROOT / stage).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and node.args:
                    yield path.relative_to(ROOT), ast.unparse(node.func), node


def has_words(node):
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return any(isinstance(part, ast.Constant) and re.search(r"\w", part.value) for part in parts)


def test_refusals_are_marked_and_their_fields_are_filled():
    faults, filled = [], 0
    for path, function, call in calls_in_the_stages():
        first = call.args[0]
        refuses = re.search(r"(Input|Conflict|Pattern)Error$", function)
        on_a_page = not {"api", "backup"} & set(path.parts)
        if refuses and on_a_page and has_words(first):
            faults.append(f"{path}:{call.lineno} is not marked")
        if function == "_" and call.keywords:
            filled += 1
            fields = {field for _, field, _, _ in string.Formatter().parse(first.value) if field}
            if fields != {keyword.arg for keyword in call.keywords}:
                faults.append(f"{path}:{call.lineno} fills other fields than it has")
    assert filled > 100
    assert faults == []


def test_a_catalogue_translates_the_sentences_of_a_core(settings, tmp_path):
    english, french = b"no word is labelled \xe2\x80\x9c{label}\xe2\x80\x9d", b"{label} : inconnu"
    strings = [b"", english, b"Content-Type: text/plain; charset=UTF-8\n", french]
    places, start = b"", 28 + 8 * len(strings)
    for text in strings:
        places, start = places + struct.pack("<2I", len(text), start), start + len(text) + 1
    catalogue = tmp_path / "fr" / "LC_MESSAGES" / "django.mo"
    catalogue.parent.mkdir(parents=True)
    header = struct.pack("<7I", 0x950412DE, 0, 2, 28, 44, 0, 0)
    catalogue.write_bytes(header + places + b"\0".join(strings) + b"\0")
    settings.LOCALE_PATHS = [tmp_path]
    with translation.override("fr"), pytest.raises(InputError, match="x : inconnu"):
        parse_patterns('[lemma="a"] [lemma=x.lemma]')

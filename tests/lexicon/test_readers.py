"""Reading our own exports back, the formats' official examples, and glossaries as people type."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.entries import shape
from lexicon.entries.combining import updated
from lexicon.entries.validation import cleaned, one_line
from lexicon.formats import FORMATS
from lexicon.formats.reading import read_lexicon
from tests.lexicon.samples import HEADER, LEG, entries, saved
from tests.support import shared
from workspace.errors import InputError

READABLE = [name for name, each in FORMATS.items() if each.reader]


def read_text(tmp_path, text, language="en"):
    path = tmp_path / "glossary.txt"
    path.write_text(text, encoding="utf-8")
    return read_lexicon(path, language=language)


def test_json_loses_nothing(tmp_path):
    contents = read_lexicon(saved(tmp_path, "json"))
    assert (contents.header, contents.entries) == (HEADER, entries())


@pytest.mark.parametrize("format_name", READABLE)
def test_an_export_read_back_keeps_ids_and_changes_nothing(tmp_path, format_name):
    read = read_lexicon(saved(tmp_path, format_name), language="en").entries
    assert [(e.id, e.headword, e.pos) for e in read] == [
        (e.id, e.headword, e.pos) for e in entries()
    ]
    original, back = entries()[2], read[2]
    assert [(s.id, s.definition) for s in back.senses] == [
        (s.id, s.definition) for s in original.senses
    ]
    assert [(e.text, e.sense) for e in back.examples] == [
        (e.text, e.sense) for e in original.examples
    ]
    for present, each in zip(entries(), read, strict=True):
        assert cleaned(updated(present, each, overwrite=True)) == present


@pytest.mark.parametrize("format_name", ["tei", "lift"])
def test_highlights_and_relations_come_back(tmp_path, format_name):
    back = next(e for e in read_lexicon(saved(tmp_path, format_name)).entries if e.id == LEG)
    assert (back.examples, back.relations) == (entries()[2].examples, entries()[2].relations)
    assert back.senses[0].frame == entries()[2].senses[0].frame


@pytest.mark.parametrize("format_name", ["tei", "lift", "tbx", "tbx2", "wn-lmf", "json"])
@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=30))
def test_any_text_survives(tmp_path_factory, format_name, text):
    entry = cleaned(shape.Entry(headword=f"a {text}", senses=[shape.Sense(definition=f"b {text}")]))
    (back,) = read_lexicon(saved(tmp_path_factory.getbasetemp(), format_name, [entry])).entries
    assert back.headword == entry.headword
    assert one_line(back.senses[0].definition) == one_line(f"b {text}")


def test_official_tbx_example():
    contents = read_lexicon(shared("schemas/tbx/Example_Astronomy_DCA_VALID.tbx"))
    cluster = contents.entries[0]
    assert (contents.header.language, cluster.headword, cluster.pos) == (
        "en",
        "open cluster",
        "NOUN",
    )
    sense = cluster.senses[0]
    assert (sense.source_id, sense.domain) == ("c1", "General")
    assert (
        shape.Translation(language="en", text="galactic cluster", status="deprecated")
        in sense.translations
    )
    assert cluster.examples[0].source == "http://seds.org/MESSIER/open.html"


def test_official_lift_examples():
    (abat,) = read_lexicon(shared("schemas/lift/full-entry.lift")).entries
    assert [each.text for each in abat.senses[0].translations] == ["grove", "dusun"]
    brush, hairbrush, paintbrush = read_lexicon(shared("schemas/lift/subentries.lift")).entries
    assert [relation.target for relation in brush.relations] == [hairbrush.id, paintbrush.id]


def test_official_tei_examples():
    contents = read_lexicon(shared("schemas/tei-lex0/examples-0.9.4.xml"), language="pt")
    assert any(entry.type == "combinatória_fixa" for entry in contents.entries)
    assert "another language" in contents.notes[0]


def test_a_wordnet():
    read = read_lexicon(shared("data/oewn/excerpt.wn-lmf.xml")).entries
    assert len(read) == 193
    assert read[0].senses[0].links[0].synset == "oewn-00614907-v"


def test_a_glossary_with_languages_as_columns(tmp_path):
    (entry,) = read_text(
        tmp_path,
        "Our terms\n\nEnglish;French;pt-BR;Client;Status\n"
        "red tape;paperasse | bureaucratie;burocracia;ACME;validated\n",
    ).entries
    assert [(each.language, each.text) for each in entry.senses[0].translations] == [
        ("fr", "paperasse"),
        ("fr", "bureaucratie"),
        ("pt-BR", "burocracia"),
    ]
    assert (entry.headword, entry.fields) == ("red tape", {"Client": "ACME", "Status": "validated"})


def test_rows_of_one_headword_are_senses(tmp_path):
    verb, noun = read_text(
        tmp_path,
        "lemma,pos,gloss,page\ntake off,v,leave,3\ntake off,n,parody,4\ntake off,v,remove,9\n",
    ).entries
    assert [(s.definition, s.fields) for s in verb.senses] == [
        ("leave", {"page": "3"}),
        ("remove", {"page": "9"}),
    ]
    assert (noun.pos, noun.fields) == ("NOUN", {"page": "4"})


@pytest.mark.parametrize("count", ["1200", "1,200", "1.200", "1 200", "1200.0", "１２００"])
def test_a_frequency_however_it_is_spelt(tmp_path, count):
    (entry,) = read_text(tmp_path, f"headword\tfrequency\nred tape\t{count}\n").entries
    assert (entry.frequencies[0].count, entry.fields) == (1200, {})


def test_a_gzipped_file(tmp_path):
    path = saved(tmp_path, "tbx")
    plain = read_lexicon(path).entries
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert read_lexicon(path).entries == plain
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        read_lexicon(path)


def test_a_plain_list(tmp_path):
    read = read_text(tmp_path, "red tape\nby and large\n").entries
    assert [(entry.headword, entry.senses) for entry in read] == [
        ("red tape", []),
        ("by and large", []),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("headword,status\na b,draft\nc d,aproved\n", "line 3: the status “aproved”"),
        ("id,headword\n1,a b\n1,c d\n", "line 3: “c d” has the id 1, which “a b” has on line 2"),
        ("headword,definition\na b,x\n,y\n", "line 3: An entry needs a headword"),
        (f"headword\n{'long ' * 100}\n", "line 2: headword: Expected `str` of length <= 300"),
        ("definition,note\nx,y\n", "no column is called “headword”"),
        ("headword\n", "no entries"),
        ('{"entries": [\n{"headword": "a b",]}', "line 2: JSON is malformed"),
        ('{"entries": [{"headword": 3}]}', "entry 1: headword: Expected `str`"),
        ('{"language": "fr", "entries": []}', "entries are in fr, and the lexicon is in en"),
        ("<lift>\n<entry></lift>", "line 2: this is not well-formed XML"),
        ("<html><body/></html>", "<html> does not begin TBX"),
        ("<LexicalResource><Lexicon/></LexicalResource>", "two fixed lines"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        read_text(tmp_path, text)
    assert message in str(refusal.value)
    assert str(refusal.value).startswith("glossary.txt")

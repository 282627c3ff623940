"""Each format against its official schema, and opened by somebody else's reader."""

import csv
import io
import json
import shutil
import subprocess

import pytest
from lxml import etree

from lexicon.entries.shape import Entry, Sense, Translation
from lexicon.formats import FORMATS
from tests.lexicon.samples import AWKWARD, LEG, TEASE, entries, full_entry, saved, written
from tests.support import shared, unavailable


def xml(format_name, made=None):
    return etree.fromstring(written(format_name, made))


def test_the_sample_fills_every_field():
    entry = full_entry()
    for part in (entry, entry.senses[0], entry.examples[0], entry.admissions[0]):
        assert [name for name in part.__struct_fields__ if not getattr(part, name)] == []


@pytest.mark.parametrize(
    ("format_name", "schema"),
    [
        ("tei", "tei-lex0/lex-0-0.9.4.rng"),
        ("tbx", "tbx/TBXcoreStructV03.rng"),
        ("lift", "lift/lift-0.13.rng"),
    ],
)
def test_relax_ng(format_name, schema):
    validator = etree.RelaxNG(file=str(shared(f"schemas/{schema}")))
    validator.assertValid(xml(format_name))
    if not FORMATS[format_name].needs_entries:
        validator.assertValid(xml(format_name, []))


def test_tei_lex_0_9_5(tmp_path):
    schema = shared("schemas/tei-lex0/lex-0-0.9.5.rng")
    if not shutil.which("jing"):
        unavailable("needs jing, since lxml cannot compile this schema")
    result = subprocess.run(
        ["jing", schema, saved(tmp_path, "tei")], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (0, "")


def test_tbx_keeps_to_the_rules_of_tbx_basic():
    """The official Schematron, with its three XPath 2 constructs run by elementpath."""
    import elementpath

    rules = etree.parse(shared("schemas/tbx/TBX-Basic_DCA.sch"))
    document, names = xml("tbx").getroottree(), {"tbx": "urn:iso:std:iso:30042:ed-2"}
    checked = 0
    for rule in rules.iter("{*}rule"):
        for check in rule.iter("{*}assert"):
            context = f"//{rule.get('context')}"
            checked += len(elementpath.select(document, context, names))
            broken = elementpath.select(document, f"{context}[not({check.get('test')})]", names)
            assert broken == [], check.text
    assert checked > 50


@pytest.mark.parametrize(
    ("format_name", "dtd"),
    [
        ("wn-lmf", "schemas/wn-lmf/WN-LMF-1.4.dtd"),
        ("mwetoolkit-dict", "data/mwetoolkit-formats/dtd/mwetoolkit-dict.dtd"),
    ],
)
def test_dtd(format_name, dtd):
    etree.DTD(str(shared(dtd))).assertValid(xml(format_name))


@pytest.mark.parametrize("variant", ["dmlex", "dmlex_no-crosslingual"])
def test_dmlex(variant):
    import jsonschema
    import xmlschema

    made = entries()
    if variant != "dmlex":
        made[2].senses[0].translations = []
    document = json.loads(written("dmlex", made))
    schema = json.loads(shared(f"schemas/dmlex/{variant}.schema.json").read_text())
    jsonschema.validate(document, schema)
    ids = [part["id"] for entry in document["entries"] for part in (entry, *entry["senses"])]
    assert len(ids) == len(set(ids))
    assert [[m["ref"] for m in each["members"]] for each in document["relations"]] == [[LEG, TEASE]]
    assert document["entries"][2]["placeholderMarkers"] == [{"startIndex": 5, "endIndex": 14}]
    xsd = xmlschema.XMLSchema11(str(shared(f"schemas/dmlex/{variant}.xsd")))
    xsd.validate(written("dmlex-xml", made).decode())


def test_wn_opens_wn_lmf(tmp_path, monkeypatch):
    import wn

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(saved(tmp_path, "wn-lmf"), progress_handler=None)
    joke = wn.synsets("pull someone's leg")[0]
    assert (joke.definition(), joke.ili) == (f"to tease {AWKWARD}", "i25939")
    assert len(wn.words()) == 5


def test_rdflib_opens_ontolex_and_its_terms_are_declared():
    import rdflib

    graph = rdflib.Graph().parse(data=written("ontolex"), publicID="http://example.org/lexicon")
    declared = rdflib.Graph()
    for name in ("ontolex", "decomp", "lime", "frac"):
        declared.parse(shared(f"schemas/ontolex/{name}.ttl"))
    used = {
        term
        for triple in graph
        for term in triple
        if term.startswith("http://www.w3.org/ns/lemon/") and "vartrans#" not in term
    }
    assert len(used) > 15
    spelt_as_in_the_specification = "http://www.w3.org/ns/lemon/ontolex#MultiwordExpression"
    assert used - set(declared.subjects()) == {rdflib.URIRef(spelt_as_in_the_specification)}
    rows = graph.query(
        """SELECT ?second ?count ?definition WHERE {
            ?entry a ontolex:MultiwordExpression ; rdf:_2/rdfs:label ?second ;
                frac:frequency/rdf:value ?count ; ontolex:sense ?sense .
            ?sense skos:definition ?definition ; frac:attestation [] }"""
    )
    assert [[cell.toPython() for cell in row] for row in rows] == [
        ["someone's", 8, f"to tease {AWKWARD}"]
    ]


def test_translate_toolkit_opens_tbx_v2():
    from translate.storage import tbx

    units = tbx.tbxfile.parsestring(written("tbx2")).units
    assert (units[2].source, units[2].target) == ("pull someone's leg", "δουλεύω κάποιον")
    assert units[-1].source == AWKWARD


def test_spacy_finds_the_expressions(tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(saved(tmp_path, "spacy").rename(tmp_path / "p.jsonl"))
    found = nlp("They Pulled my poor leg, to wind up the day. Pull, leg!").ents
    assert [(each.text, each.ent_id_) for each in found] == [
        ("Pulled my poor leg", LEG),
        ("wind up", TEASE),
    ]


def test_a_formula_stays_text_in_spreadsheets():
    import openpyxl

    rows = list(csv.DictReader(io.StringIO(written("csv").decode("utf-8-sig"))))
    assert rows[3]["definition"] == "'=1+1 to deceive"
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx"))).active
    columns = {column[0].value: column for column in sheet.columns}
    cell = columns["definition"][4]
    assert (cell.value, cell.data_type) == ("=1+1 to deceive", "s")
    assert columns["term (el)"][3].value == "δουλεύω κάποιον"
    assert columns["deprecated term (zh-Hans)"][3].value == "开玩笑"


def test_a_relation_to_a_merged_id_leads_to_its_successor():
    made = entries()
    made[3].relations[0].target = "e0000000000ff"
    assert xml("lift", made).xpath(f"//entry[@id='{TEASE}']/relation/@ref") == [LEG]
    assert json.loads(written("json", made))["successors"] == {"e0000000000ff": LEG}


@pytest.mark.parametrize("format_name", sorted(set(FORMATS) - {"xlsx"}))
def test_output_begins_before_the_last_pass_ends(format_name):
    from lexicon.formats.writing import Lexicon, write
    from tests.lexicon.samples import HEADER

    unfinished = []

    def many():
        unfinished.append(True)
        senses = [Sense(id="s0", translations=[Translation(language="fr", text="un mot " * 5)])]
        yield from (Entry(id=f"e{n}", headword=f"word {n}", senses=senses) for n in range(3000))
        unfinished.pop()

    chunks = write(Lexicon(HEADER, many), format_name)
    assert next(chunks)
    assert unfinished

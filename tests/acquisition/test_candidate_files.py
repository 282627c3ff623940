import io

import polars as pl
import pytest
import rdflib
from lxml import etree
from polars.testing import assert_frame_equal
from scipy.io import arff

from acquisition.candidate_files import score_columns
from acquisition.candidate_files.reading import read_candidates
from acquisition.candidate_files.writing import candidate_format, write_candidates
from tests.support import shared
from workspace.errors import InputError

CANDIDATES = pl.DataFrame(
    {
        "expression": ["red tape", "=sum <r&d>", "l' eau de_vie", '" kick " #1'],
        "form": ["Red tape", "=SUM <R&D>", "l' eau de_vie", '" kicked " #1'],
        "pos": ["ADJ NOUN", "X X", "DET NOUN NOUN", "PUNCT VERB PUNCT X"],
        "freq": [1200, 5, 3, 2],
        "word_freqs": ["1300 1250", "5 6", "9 3 3", "4 2 4 2"],
        "corpus_size": [9000] * 4,
        "pmi": [-1.5, 1e-07, None, 12.0],
        "gold": ["yes", "no", "no", "yes"],
    }
)


def written(format, candidates=CANDIDATES):
    return b"".join(write_candidates(candidates, candidate_format(format)))


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx", "mwetoolkit-candidates"])
def test_a_list_is_read_as_it_was_written(format):
    assert_frame_equal(read_candidates(written(format)), CANDIDATES)
    assert read_candidates(written(format, CANDIDATES.clear())).is_empty()


@pytest.mark.parametrize("format", ["mwetoolkit-dict", "mwetoolkit-plain"])
def test_plain_formats_keep_the_expressions(format):
    assert read_candidates(written(format))["expression"].equals(CANDIDATES["expression"])


@pytest.mark.parametrize("format", ["tsv", "csv"])
def test_a_spreadsheet_runs_no_cell(format):
    assert b"\n'=sum" in written(format)


@pytest.mark.parametrize("kind", ["candidates", "dict"])
def test_xml_is_valid_by_mwetoolkits_dtd(kind):
    dtd = etree.DTD(shared(f"data/mwetoolkit-formats/dtd/mwetoolkit-{kind}.dtd"))
    dtd.assertValid(etree.fromstring(written(f"mwetoolkit-{kind}")))


def test_scipy_reads_the_arff():
    rows, header = arff.loadarff(io.StringIO(written("arff").decode()))
    assert header.names() == ["freq", "pmi", "gold"]
    assert rows[0].tolist() == (1200, -1.5, b"yes")
    assert str(rows[2]["pmi"]) == "nan"


def test_rdflib_reads_the_owl():
    graph = rdflib.Graph().parse(data=written("owl"), format="xml")
    classes = graph.subjects(rdflib.RDF.type, rdflib.OWL.Class)
    assert {str(graph.value(each, rdflib.RDFS.label)) for each in classes} == {*CANDIDATES["form"]}


def test_ucs_holds_the_pairs_and_needs_word_counts():
    assert written("ucs").decode().splitlines() == [
        "id\tl1\tl2\tf\tf1\tf2\tN",
        "1\tred\ttape\t1200\t1300\t1250\t9000",
        "2\t=sum\t<r&d>\t5\t5\t6\t9000",
    ]
    with pytest.raises(InputError, match="each word's frequency"):
        written("ucs", CANDIDATES.drop("word_freqs"))


def test_the_format_follows_the_files_name(tmp_path):
    names = ["a.XLSX", "a.xml", "a.dict.xml", "a.txt"]
    assert [candidate_format(None, tmp_path / name).name for name in names] == [
        *("xlsx", "mwetoolkit-candidates", "mwetoolkit-dict", "tsv")
    ]


@pytest.mark.parametrize(
    ("name", "first", "freq"),
    [
        ("candidates.xml", "análisis de empresa", 1),
        ("output-only/candidates.csv", "análisis de empresa", 1),
        ("candidates.ucs", "canning operation", 1),
        ("candidates.PlainCandidates", "group a", None),
        ("dict.xml", "abound in", None),
    ],
)
def test_mwetoolkits_samples(name, first, freq):
    row = read_candidates(shared(f"data/mwetoolkit-formats/samples/{name}")).row(0, named=True)
    assert (row["expression"], row.get("freq")) == (first, freq)


def test_genia_xml_agrees_with_its_flattened_table():
    xml = read_candidates(shared("data/mwetoolkit-genia/expected/eval.xml.gz"))
    table = shared("data/mwetoolkit-genia/expected/candidates.tsv")
    expected = pl.read_csv(table, separator="\t", quote_char=None)
    ours = xml.select("expression", "pos", "freq", "word_freqs", "pmi_corpus")
    assert ours.rows() == expected.select("ngram", "pos", "freq", "word_freqs", "pmi").rows()


@pytest.mark.parametrize(
    "text",
    [
        "Term;Frequency;pmi\nred tape;1.200;1.234,5\nblue moon;7;-0,25\n",
        'term,freq,pmi\nred tape,"1,200","1,234.5"\nblue moon,7,-0.25\n',
        "My list\n\nterm\tcount\tpmi\nred tape\t1 200\t1234,5\n\nblue moon\t7\t−0,25\n",
    ],
)
def test_numbers_as_spreadsheets_spell_them(text):
    candidates = read_candidates(text.encode())
    assert candidates.rows() == [("red tape", 1200, 1234.5), ("blue moon", 7, -0.25)]
    assert score_columns(candidates) == ["freq", "pmi"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term\tpmi\na b\t1\nc d\t2\ne f\thigh\n", "list, line 4: “high” in the column “pmi”"),
        ("<candidates>\n<cand><ngram/></cand></candidates>", "line 2: this <cand> has no <w>"),
        ('<?xml version="1.0"?><corpus><s/></corpus>', "no mwetoolkit <cand>"),
        ("<dict><entry>", "not well-formed"),
    ],
)
def test_bad_lists_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_candidates(text.encode(), "list")

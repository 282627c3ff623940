"""The CoNLL-U reader and the index that it feeds."""

import gzip
import io
import json

import numpy as np
import pytest

from acquisition.corpus.build import build_index
from acquisition.corpus.display import render, values
from acquisition.corpus.index import Corpus
from acquisition.corpus.layout import MANIFEST
from acquisition.corpus.tokens import blocks_of
from acquisition.evidence.concordance import View, context, pattern_concordance
from acquisition.readers import conllu, fields
from tests.corpora import column, index_of, run, sentence
from tests.support import shared
from workspace.errors import InputError

SAMPLE = """\
# newdoc id = first
# text = O fim do mundo.
1 O o DET _ _ 2 det _ _
2 fim fim NOUN _ _ 0 root _ _
3-4 do _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case _ _
4 o o DET _ _ 5 det _ _
5 mundo mundo NOUN _ _ 2 nmod _ SpaceAfter=No
6 . . PUNCT _ _ 2 punct _ _

# newdoc id = second
1-2 Dá-lo _ _ _ _ _ _ _ SpaceAfter=No
1 Dar dar VERB _ _ 0 root _ _
2 o o PRON _ _ 1 obj _ _
2.1 vai ir VERB _ _ _ _ 1:aux _
3 ! _ PUNCT _ _ 1 punct _ _

1 😀 _ SYM _ _ _ _ _ _
2 _ _ SYM _ _ _ _ _ _
3 "Cafe\u0301 _ NOUN _ _ _ _ _ _

"""
SAMPLE = "\n".join(n if n.startswith("#") else n.replace(" ", "\t") for n in SAMPLE.split("\n"))
TEXTS = ["O fim do mundo.", "Dá-lo!", '😀 _ "Café']


def read(folder, data):
    data = data.encode() if isinstance(data, str) else data
    return build_index(conllu.read_conllu(io.BytesIO(data), "sample.conllu"), folder / "index")


def texts(corpus):
    return render(corpus, np.arange(corpus.sentence_count)).texts


@pytest.fixture(params=[97, 1 << 20], autouse=True)
def chunk_size(request, monkeypatch):
    monkeypatch.setattr(conllu, "CHUNK_BYTES", request.param)
    monkeypatch.setattr(conllu, "READ_BYTES", request.param)
    monkeypatch.setattr(fields, "SLICE_BYTES", request.param // 3)


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE,
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        "\n\n" + SAMPLE.replace("\n\n", "\n \n\n").rstrip(),
        SAMPLE.replace("\n\n", "\n"),
    ],
)
def test_ranges_empty_nodes_missing_lemmas_and_documents(tmp_path, saved):
    corpus = read(tmp_path, saved)
    assert (corpus.words, texts(corpus)) == (12, TEXTS)
    assert corpus.documents.rows() == [("first", 0), ("second", 1)]
    assert corpus.layers == {"word", "lemma", "upos", "deprel", "head"}
    lemmas = values(corpus, "lemma", np.flatnonzero(corpus.any_layer))
    assert " ".join(lemmas) == 'o fim de o mundo . dar o ! 😀 _ "Café'


def test_multiword_tokens_in_forms_and_highlights(tmp_path):
    corpus = read(tmp_path, SAMPLE)
    forms = column(run(corpus, ngrams="2:4"), "form")
    assert [forms[key] for key in ("fim de o mundo", "fim de", "o mundo .")] == [
        "fim do mundo",
        "fim de",
        "o mundo.",
    ]
    lines = pattern_concordance(corpus, ['"O" [] "de" | "_"'], View())["lines"]
    assert [line["spans"] for line in lines] == [[[0, 1], [6, 8]], [[2, 3]]]
    assert context(corpus, 1) == {
        "document": "second",
        "before": [],
        "text": TEXTS[1],
        "after": TEXTS[2:],
    }


def test_declared_columns(tmp_path):
    corpus = read(
        tmp_path, "# global.columns = ID UPOS FORM PARSEME:MWE\n1\tVERB\tgo\t1:VID\n2\tADP\ton\t1\n"
    )
    assert corpus.layers == {"word", "upos", "mwe"}
    assert values(corpus, "mwe", np.array([1, 2])).to_list() == ["1:VID", "1"]
    assert column(run(corpus, ngrams=2), "pos") == {"go on": "VERB ADP"}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\t1\tobj\t_\t_", "\t1\tobj", 14, "expected 10 columns separated by tabs, found 8"),
        ("\t1\tobj\t_\t_", "\t1\tobj\t_\t_\t_", 14, "found 11"),
        (
            "2\to\to\tPRON\t_\t_\t1\tobj\t_\t_",
            "2 o o PRON _ _ 1 obj _ _",
            14,
            "spaces where the tabs",
        ),
        ("3\t!\t", "x\t!\t", 16, "“x” is not an ID"),
        ("3\t!\t", "4\t!\t", 16, "ID 4 where 3 was expected"),
        ("3\t!\t", "3\t\t", 16, "FORM column is empty"),
        ("\n3\t!\t", "\n\n3\t!\t", 17, "ID 3 where 1 was expected"),
        ("1\tpunct", "4\tpunct", 16, "HEAD is “4”.*1 to 3"),
        ("1\tpunct", "one\tpunct", 16, "HEAD is “one”"),
        ("1-2\t", "1-5\t", 12, "multiword token 1-5"),
        ("😀", "\udcff", 18, "not UTF-8"),
    ],
)
def test_a_fault_names_its_line_and_leaves_nothing(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=f"sample.conllu, line {line}: .*{cause}"):
        read(tmp_path, SAMPLE.replace(old, new).encode(errors="surrogateescape"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["ud-portuguese-bosque/pt_bosque", "ud-chinese-gsdsimp/zh_gsdsimp"]
)
def test_a_treebank_is_shown_as_its_text_comments(tmp_path, monkeypatch, name):
    monkeypatch.setattr(conllu, "CHUNK_BYTES", 100_000)
    data = gzip.decompress(shared(f"data/{name}-ud-test.conllu.gz").read_bytes())
    expected = [line[9:] for line in data.decode().split("\n") if line.startswith("# text = ")]
    assert texts(read(tmp_path, data)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_words_that_differ_in_one_byte_stay_apart(tmp_path, monkeypatch, seed):
    for module, name in [(conllu, "CHUNK_BYTES"), (conllu, "READ_BYTES"), (fields, "SLICE_BYTES")]:
        monkeypatch.setattr(module, name, 20_000)
    rng = np.random.default_rng(seed)
    pieces = ["a", "é", "aaaaaaaa", "aaaaaaab"]
    words = ["".join(rng.choice(pieces, rng.integers(1, 8))) for _ in range(3000)]
    lines = (
        f"{n % 150 + 1}\t{w}\t{w}\tX\t_\t{w}\t{n % 150}\t_\t_\t_\n" for n, w in enumerate(words)
    )
    corpus = read(tmp_path, "".join(lines))
    at = np.flatnonzero(corpus.any_layer)
    for layer in ("word", "lemma", "feats"):
        assert corpus.vocabulary(layer).gather(corpus.column(layer)[at]).to_list() == words
    assert corpus.column("head")[at].tolist() == [-(n % 150 > 0) for n in range(3000)]


def test_values_beyond_what_the_cache_holds_keep_their_numbers():
    numbers = np.random.default_rng(0).integers(0, 40, 500)
    lines = fields.Lines(b"\n" + b"%d\n" * 500 % tuple(numbers) + fields.PADDING, 1, [0], [])
    cached = fields.Values(lambda texts: np.array(texts, np.uint32), bits=3)
    for _ in range(2):
        assert cached.numbers(lines, lines.field(0)).tolist() == numbers.tolist()


def test_blocks_may_differ_in_layers_and_outgrow_a_column(tmp_path):
    many = [[*sentence(f"w{n}/N x/N")] for n in range(300)]
    blocks = [
        *blocks_of([sentence("a b")], "one"),
        *blocks_of(many, "two"),
        *blocks_of([sentence("a b")], "three"),
    ]
    corpus = build_index(blocks, tmp_path)
    assert texts(corpus)[-2:] == ["w299 x", "a b"]
    assert run(corpus, patterns=['[upos!="N"]{2}'], measures="documents").select(
        "expression", "documents"
    ).rows() == [("a b", 2)]


def test_an_index_replaces_only_an_index_and_checks_its_version(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="not an index"):
        index_of(tmp_path, ["a"])
    index_of(tmp_path / "x", ["a"])
    assert index_of(tmp_path / "x", ["I a"], language="tr").keys().values[2] == "ı"
    (tmp_path / "x" / MANIFEST).write_text(json.dumps({"version": 0}))
    with pytest.raises(InputError, match="build it again"):
        Corpus.open(tmp_path / "x")

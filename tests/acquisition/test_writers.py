import json

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from acquisition.corpus.tokens import Token, blocks_of
from acquisition.readers import ReadOptions, read_corpus
from acquisition.writers import write_corpus
from phrasewright.cli import main
from tests.documents import read, sentences
from tests.support import shared

TEXT = st.text("abé中&<>\"'#$|", min_size=1, max_size=4)
TOKENS = st.tuples(TEXT, st.text("abé&", min_size=1)).map(lambda t: Token(*t, "NOUN", "NN"))
OPTIONS = {
    "conllu": {"format": "conllu"},
    "cupt": {"format": "conllu"},
    "conllx": {"format": "conllu"},
    "vertical": {"format": "vertical", "vertical_columns": ["word", "lemma", "upos", "xpos"]},
    "treetagger": {"format": "vertical", "vertical_columns": ["word", "xpos", "lemma"]},
    "moses": {"format": "moses"},
    "mwetoolkit": {"format": "mwetoolkit"},
}


@pytest.mark.parametrize("format", OPTIONS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(written=st.lists(st.lists(TOKENS, min_size=1, max_size=4), min_size=1, max_size=3))
def test_what_is_written_reads_back(tmp_path, format, written):
    data = b"".join(write_corpus(blocks_of(written, "d"), format))
    words, _ = read(tmp_path / "c", data, **OPTIONS[format])
    for layer in ("word", "lemma", "upos", "xpos"):
        assert sentences(words, layer) == [" ".join(getattr(t, layer) for t in s) for s in written]


def test_a_treebank_keeps_its_words_ranges_and_texts(tmp_path):
    source = shared("data/ud-french-sequoia/fr_sequoia-ud-dev.conllu")
    main(["convert", str(source), "--to", "conllu", "-o", str(tmp_path / "out")])

    def essentials(path):
        lines = path.read_text(encoding="utf-8").splitlines()
        return [line.split("\t")[:8] for line in lines if line[:1].isdigit() or "# text =" in line]

    assert essentials(tmp_path / "out") == essentials(source)


def test_marked_expressions_pass_through_mwetoolkit_xml(tmp_path):
    marks = ["1:VPC", "*", "1;2:VID", "2"]
    block = pl.DataFrame({"word": list("abcd"), "mwe": marks, "sentence": 0})
    (tmp_path / "c").write_bytes(b"".join(write_corpus([block], "mwetoolkit")))
    [found] = read_corpus([tmp_path / "c"], ReadOptions())
    assert found["mwe"].to_list() == ["1:MWE", "*", "1;2:MWE", "2"]


def test_convert_also_takes_lexicons(tmp_path):
    (tmp_path / "in.csv").write_text("headword,status\nhot dog,approved\nred tape,draft\n")
    for status, count in [("approved", 1), ("all", 2)]:
        arguments = ["--to", "json", "--language", "en", "--status", status]
        main(["convert", str(tmp_path / "in.csv"), *arguments, "-o", str(tmp_path / "out")])
        assert len(json.loads((tmp_path / "out").read_text())["entries"]) == count

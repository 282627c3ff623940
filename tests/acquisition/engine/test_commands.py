"""`index`, `extract` and `concordance`, on real data."""

import csv
import gzip
import io
import math
import unicodedata
from collections import Counter

import pytest
from lxml import etree

from phrasewright.cli import main
from tests.support import shared


@pytest.fixture
def command(capsysbinary):
    def call(*arguments):
        main([str(argument) for argument in arguments])
        text = capsysbinary.readouterr().out.decode()
        return list(csv.DictReader(io.StringIO(text), delimiter="\t"))

    return call


def test_ngrams_of_a_treebank_equal_a_plain_count_from_file_and_index(command, tmp_path):
    path = shared("data/ud-english-ewt/en_ewt-ud-dev.conllu.gz")
    expected = Counter()
    for block in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        lemmas = [row[1] if row[2] == "_" else row[2] for row in rows]
        lemmas = [unicodedata.normalize("NFC", lemma).casefold() for lemma in lemmas]
        expected.update(
            " ".join(lemmas[i : i + n]) for n in (2, 3) for i in range(len(lemmas) - n + 1)
        )
    rows = command("extract", path, "--ngrams", "2:3")
    assert list(rows[0]) == [
        "expression",
        "pos",
        "freq",
        "mle",
        "pmi",
        "t",
        "dice",
        "logdice",
        "ll",
    ]
    assert {row["expression"]: int(row["freq"]) for row in rows} == dict(expected)
    command("index", path, "-o", tmp_path / "index")
    assert command("extract", tmp_path / "index", "--ngrams", "2:3") == rows


def test_the_genia_experiment_of_mwetoolkit(command):
    genia = shared("data/mwetoolkit-genia")
    options = ["--patterns", genia / "patterns.xml", "--key", "word", "--by-pos", "--keep-case"]
    found = {
        (r["expression"], r["pos"]): r for r in command("extract", genia / "corpus.xml", *options)
    }
    with (genia / "expected/candidates.tsv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(found) == len(expected) == 2629
    for row in expected:
        ours, n = found[row["ngram"], row["pos"]], len(row["ngram"].split())
        for name in ("freq", "mle", "dice"):
            assert float(ours[name]) == pytest.approx(float(row[name]))
        # mwetoolkit expects N - n + 1 n-grams where we expect N.
        assert float(ours["pmi"]) == pytest.approx(
            float(row["pmi"]) + math.log2(1 - (n - 1) / 12878)
        )
        if n == 2:
            assert (abs(float(ours["ll"])) + 4) / math.log(10) == pytest.approx(
                float(row["ll"]), abs=0.02
            )
    entries = etree.parse(genia / "reference.xml").iter("entry")
    gold = {
        " ".join(w.get("surface") or w.get("lemma") for w in each.iter("w")) for each in entries
    }
    assert sum(expression in gold for expression, _ in found) == 136


@pytest.mark.parametrize(
    "name", ["all", "longest", "shortest", "longest-nonoverlap", "shortest-nonoverlap"]
)
def test_the_match_modes_of_mwetoolkit(command, name):
    folder = shared("data/mwetoolkit-formats/match-modes")
    mode, *apart = name.split("-")
    options = ["--mode", mode, "--key", "word", "--keep-case", *["--no-overlap"] * len(apart)]
    rows = command(
        "extract", folder / "corpus.xml", "--patterns", folder / "patterns.xml", *options
    )
    expected = (folder / f"{name}-candidates.txt").read_text().split()
    assert sorted(row["expression"].replace(" ", "_") for row in rows) == sorted(expected)


def test_the_corpus_may_follow_several_patterns(command):
    path = shared("data/ud-english-pud/en_pud-ud-test.conllu.gz")
    rows = command("extract", "--pattern", '"Hong" "Kong"', '"New" "York"', path)
    assert {row["expression"] for row in rows} == {"hong kong", "new york"}


def test_a_concordance(command):
    path = shared("data/ud-english-pud/en_pud-ud-test.conllu.gz")
    rows = command("concordance", path, "--pattern", '[lemma="take"] "place"')
    texts = gzip.decompress(path.read_bytes()).decode().split("# text = ")[1:]
    assert len(rows) > 3
    for row in rows:
        assert row["match"].endswith(" place")
        assert texts[int(row["sentence"]) - 1].startswith(f"{row['left']} {row['match']}")


def test_lists_of_stop_words_and_exclusions(command, tmp_path):
    corpus, stop, known = (tmp_path / name for name in ("c.conllu", "stop.txt", "known.txt"))
    words = enumerate(["human", "right", "of", "way"], 1)
    corpus.write_text("".join(f"{n}\t{w}\t{w}\tNOUN\t_\t_\t_\t_\t_\t_\n" for n, w in words))
    stop.write_text("Of\n")
    known.write_text("Human rights\n")
    options = ["--stop-words", stop, "--exclude", known, "--language", "en"]
    rows = command("extract", corpus, "--ngrams", "2:3", *options)
    assert [row["expression"] for row in rows] == ["right of way"]


def test_a_key_that_could_run_in_a_spreadsheet_stays_text(command, tmp_path):
    corpus = tmp_path / "c.conllu"
    words = enumerate(["=sum(a1)", "-", "@cmd|x!a"], 1)
    corpus.write_text("".join(f"{n}\t{w}\t{w}\tNOUN\t_\t_\t_\t_\t_\t_\n" for n, w in words))
    rows = command("extract", corpus, "--ngrams", "1")
    assert {row["expression"] for row in rows} == {"'=sum(a1)", "-", "'@cmd|x!a"}


def test_bad_input_exits_with_one_message_and_no_file(capsys, tmp_path):
    corpus = tmp_path / "c.conllu"
    corpus.write_text("1\ta\ta\tNOUN\t_\t_\t_\t_\t_\t_\n")
    for pattern, message in (
        ('"a" [pso="N"]', "Did you mean pos?"),
        ('[xpos="N"]', "c.conllu has no"),
    ):
        with pytest.raises(SystemExit) as stopped:
            main(["extract", str(corpus), "--pattern", pattern, "-o", str(tmp_path / "out.tsv")])
        assert stopped.value.code == 2 and message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [corpus]

import json
import random
import statistics
from collections import Counter, defaultdict

import numpy as np
import polars as pl
import pytest

from acquisition.collocations import xtract as xtract_module
from acquisition.collocations.content_words import is_content
from acquisition.collocations.matrix import matrix_cells, variation_matrix
from acquisition.collocations.ncvalue import nc_value
from acquisition.collocations.sketch import word_sketch
from acquisition.collocations.xtract import strong, typical_offsets, xtract
from acquisition.corpus.build import build_index
from acquisition.corpus.tokens import Token, blocks_of
from acquisition.evidence.concordance import View, pattern_concordance
from acquisition.evidence.gather import expression_evidence
from acquisition.readers import ReadOptions, read_corpus
from phrasewright.cli import main
from tests.support import shared
from workspace.errors import InputError


def token(text):
    """`word/lemma/TAG/head/deprel`, as far as it goes."""
    word, lemma, upos, head, deprel = [*text.split("/"), *[None] * 4][:5]
    return Token(word, lemma or word, upos, deprel=deprel, head=head and int(head))


def corpus_of(folder, sentences, language="en", **options):
    blocks = (
        block
        for start in range(0, len(sentences), 7)
        for block in blocks_of([list(map(token, s.split())) for s in sentences[start:][:7]], "d")
    )
    return build_index(blocks, folder / "index", language=language, shard_words=50, **options)


PARSED = [
    "We/we/PRON/2/nsubj made/make/VERB/0/root a/a/DET/5/det hard//ADJ/5/amod decision//NOUN/2/obj",
    "Decisions/decision/NOUN/3/nsubj:pass were/be/AUX/3/aux made/make/VERB/0/root",
    "Make/make/VERB/0/root it//PRON/1/obj up//ADP/1/compound:prt",
    "decision//NOUN/0/root of//ADP/4/case the//DET/4/det court//NOUN/1/nmod",
    "decision//NOUN/0/root and//CCONJ/3/cc order//NOUN/1/conj",
    "the//DET/2/det make//NOUN/0/root",
] * 3


def collocates(sketch):
    return {
        (relation["title"], each["expression"]): each["freq"]
        for relation in sketch["relations"]
        for each in relation["collocates"]
    }


def test_sketch_by_dependencies(tmp_path):
    corpus = corpus_of(tmp_path, PARSED)
    assert collocates(word_sketch(corpus, "Decisions")) == {
        ("Object of", "make decision"): 6,
        ("Adjectives", "hard decision"): 3,
        ("Phrases that follow it", "decision of court"): 3,
        ("And/or, as the first", "decision and order"): 3,
    }
    verb = word_sketch(corpus, "make")
    assert (verb["tags"], verb["freq"]) == ({"VERB": 9, "NOUN": 3}, 9)
    assert collocates(verb) == {("Objects", "make decision"): 6, ("Particles", "make up"): 3}
    decision = verb["relations"][0]["collocates"][0]
    assert decision["logdice"] == pytest.approx(14 + np.log2(2 * 6 / (9 + 12)))
    assert decision["form"] == "made … decision"
    assert collocates(word_sketch(corpus, "make", "noun")) == {}


def test_sketch_by_tags_and_by_neighbours(tmp_path):
    tagged = corpus_of(tmp_path, PARSED, columns=["word", "lemma", "upos"])
    assert collocates(word_sketch(tagged, "decision")) == {
        ("Object of", "make decision"): 3,
        ("Adjectives", "hard decision"): 3,
        ("Phrases that follow it", "decision of court"): 3,
        ("And/or, as the first", "decision and order"): 3,
    }
    assert collocates(word_sketch(tagged, "court"))["In phrases after", "decision of court"] == 3
    (tmp_path / "raw").mkdir()
    raw = corpus_of(tmp_path / "raw", PARSED, columns=["word", "lemma"])
    assert collocates(word_sketch(raw, "decision")) == {("Word before", "hard decision"): 3}


def test_adjectives_keep_their_side_of_the_noun(tmp_path):
    french = ["guerre//NOUN froide/froid/ADJ", "grande/grand/ADJ guerre//NOUN"] * 2
    found = collocates(word_sketch(corpus_of(tmp_path, french, "fr"), "guerre"))
    assert set(found) == {("Adjectives", "guerre froid"), ("Adjectives", "grand guerre")}


def test_sketch_refuses_what_the_corpus_lacks(tmp_path):
    corpus = corpus_of(tmp_path, PARSED)
    with pytest.raises(InputError, match="does not occur"):
        word_sketch(corpus, "zebra")
    with pytest.raises(InputError, match="never tagged ADJ here; it has VERB, NOUN"):
        word_sketch(corpus, "make", "ADJ")


def test_xtracts_worked_example():
    assert strong(np.array([40, 6, 5, 4, 5, 3, 3]), np.array([5, 2])).tolist() == [1, *[0] * 6]
    histograms = np.array([[0, 1, 0, 2, 1, 30, 2, 1, 0, 3], [4] * 10, [0] * 9 + [10]])
    assert np.argwhere(typical_offsets(histograms)).tolist() == [[0, 5]]


def naive_xtract(sentences, stop_words):
    def is_content(word):
        return word.isalpha() and word not in stop_words

    lines = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for number, words in enumerate(sentences):
        for i, node in enumerate(words):
            for j in range(max(i - 5, 0), min(i + 6, len(words))):
                if i != j and is_content(node) and is_content(words[j]):
                    lines[node][words[j]][j - i].append((number, i))
    matches = set()
    for others in lines.values():
        totals = {word: sum(map(len, places.values())) for word, places in others.items()}
        mean, deviation = statistics.mean(totals.values()), statistics.pstdev(totals.values())
        for word, places in others.items():
            spread = statistics.pvariance([len(places[d]) for d in range(-5, 6) if d])
            if not deviation or (totals[word] - mean) / deviation < 1 or spread < 10:
                continue
            for peak in (p for p in places.values() if len(p) >= totals[word] / 10 + spread**0.5):
                seen = [
                    {(j - i, w) for j, w in enumerate(sentences[n]) if abs(j - i) <= 5}
                    for n, i in peak
                ]
                counts = Counter(cell for line in seen for cell in line if cell[1].isalpha())
                fixed = {cell for cell, count in counts.items() if count > 0.75 * len(peak)}
                for (n, i), line in zip(peak, seen, strict=True):
                    if fixed <= line:
                        matches.add((n, *sorted(i + d for d, _ in fixed)))
    return matches


@pytest.mark.parametrize("seed", range(4))
def test_xtract_agrees_with_a_naive_one(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(xtract_module, "_NODES_A_PASS", 300)
    draw = random.Random(seed)
    filler = [*(f"w{a}{b}" for a in "abcdef" for b in "abcdef"), "the", "of", ","]

    def piece():
        other = draw.choice(filler)
        phrases = ["the dow jones index", f"index rose {other} points", f"red tape , {other}"]
        return draw.choice(phrases) if draw.random() < 0.15 else other

    sentences = [" ".join(piece() for _ in range(draw.randint(1, 7))) for _ in range(250)]
    corpus = corpus_of(tmp_path, sentences)
    found = [row for matches in xtract(corpus.keys()) for row in matches]
    numbers = [int(corpus.sentence_of(row[:1])[0]) for row in found]
    ours = [(n, *(row - corpus.sentence_starts[n])) for n, row in zip(numbers, found, strict=True)]
    expected = naive_xtract([s.split() for s in sentences], corpus.language.stop_words)
    assert len(ours) == len(expected) > 50
    assert set(ours) == expected


def test_with_a_parse_xtract_keeps_only_related_pairs(tmp_path):
    related = "red//ADJ/2/amod tape//NOUN/0/root"
    chance = "blue//ADJ/3/amod moon//NOUN/3/obl is//VERB/0/root"
    rare = [f"{a}//X/0/root {b}//X/1/dep" for a in ("red", "blue") for b in ("cat", "dog", "hen")]
    corpus = corpus_of(tmp_path, [related, chance] * 20 + rare)
    [pairs] = xtract(corpus.keys())
    assert Counter(corpus.keys().text(corpus.keys().at(pairs[:, 0]))) == {"red": 20}


def test_nc_values_worked_example(tmp_path):
    beside = [(0, "acute//ADJ")] * 3 + [(0, "treat//VERB"), (0, "the//DET"), (1, "acute//ADJ")]
    beside += [(2, "rare//ADJ"), (3, "rare//ADJ"), (4, "treat//VERB")]
    corpus = corpus_of(tmp_path, [f"{word} a//NOUN b//NOUN" for _, word in beside])
    firsts, owners = corpus.sentence_starts + 1, np.array([owner for owner, _ in beside])
    scores = nc_value(corpus, np.array([7.0, 6, 5, 4, 1]), owners, firsts, firsts + 1, top=4)
    assert scores[[0, 4]] == pytest.approx([5.95, 0.8 + 0.2 / 4])


FEELINGS = pl.DataFrame(
    [
        ("sentir consciência de", "VERB NOUN ADP", 6),
        ("ter consciência de", "VERB NOUN ADP", 47600),
        ("ter consciência por", "VERB NOUN ADP", 179),
        ("ficar com consciência de", "VERB ADP NOUN ADP", 3),
        ("estar com consciência de", "VERB ADP NOUN ADP", 2),
        ("ter medo de", "VERB NOUN ADP", 5),
        ("sentir medo de", "VERB NOUN ADP", 5),
        ("ter dó de", "VERB NOUN ADP", 1),
        ("ir atrás", "VERB ADV", 9),
    ],
    schema=["expression", "pos", "freq"],
    orient="row",
)


def test_matrix_of_the_published_row():
    matrix = variation_matrix(matrix_cells(FEELINGS))
    conscience, fear, pity = matrix.nouns[:]
    assert (conscience["preferred"], conscience["accepted"]) == (["ter N de"], 4)
    assert conscience["entropy"] == pytest.approx(0.02705201)
    assert fear["preferred"] == ["ter N de", "sentir N de"]
    assert [row["lexicalised"] for row in (conscience, fear, pity)] == [False, False, True]
    assert matrix.patterns[0] == {"pattern": "ter N de", "preferred_by": 3, "accepted_by": 2}
    assert matrix.accepting == [1, 0, 1, 0, 1, 0]


def test_matrix_command_takes_named_patterns(tmp_path, capsys):
    FEELINGS.write_csv(path := tmp_path / "feelings.csv")
    main(["matrix", str(path), "--pattern", "Sentir N de", "--pattern", "dar N em", "--json"])
    rows = json.loads(capsys.readouterr().out)["nouns"]
    assert [(row["noun"], row["counts"]) for row in rows] == [
        ("consciência", [6, 0]),
        ("medo", [5, 0]),
    ]
    main(["matrix", str(path), "--columns", "1"])
    assert capsys.readouterr().out.splitlines()[2] == "medo\t5\t5\tter N de\t1\tyes\t0.0"
    with pytest.raises(InputError, match="needs one N"):
        variation_matrix(matrix_cells(FEELINGS), patterns=["ter de"])


@pytest.mark.parametrize("columns", [None, ["word", "lemma", "upos"], ["word", "lemma"]])
@pytest.mark.parametrize(
    ("treebank", "words"),
    [
        ("ud-english-ewt/en_ewt-ud-dev.conllu.gz", ["time", "go", "good"]),
        ("ud-french-sequoia/fr_sequoia-ud-dev.conllu", ["cas", "faire"]),
    ],
)
def test_the_matcher_finds_what_a_sketch_counts(tmp_path, treebank, words, columns):
    language = treebank.partition("/")[2][:2]
    blocks = read_corpus([shared(f"data/{treebank}")], ReadOptions(language=language))
    corpus = build_index(blocks, tmp_path / "index", language=language, columns=columns)
    for word in words:
        for relation in word_sketch(corpus, word, min_freq=1, top=3)["relations"]:
            for each in relation["collocates"]:
                found = pattern_concordance(corpus, [each["query"]], View(limit=1))
                assert found["total"] == each["freq"], each["query"]


def test_a_words_marks_stay_text_in_its_query(tmp_path):
    corpus = corpus_of(tmp_path, ['c++//NOUN a"b\\.//NOUN', "c//NOUN ab//NOUN"])
    [each] = word_sketch(corpus, "C++", min_freq=1)["relations"][0]["collocates"]
    assert pattern_concordance(corpus, [each["query"]], View())["total"] == 1


def test_sketch_command(tmp_path, capsys):
    main(["sketch", str(corpus_of(tmp_path, PARSED).folder), "--lemma", "made", "--top", "1"])
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1].startswith(
        "Objects\tmake decision\tdecision\tmade … decision\t6"
    )
    assert "make VERB: 9 occurrences" in printed.err


def test_tags_stand_in_for_a_missing_stop_list(tmp_path):
    corpus = corpus_of(tmp_path, PARSED, "und")
    content = set(corpus.keys().values.filter(is_content(corpus.keys())))
    assert content == {"make", "hard", "decision", "court", "order"}


@pytest.mark.parametrize("columns", [None, ["word", "lemma", "upos"]])
def test_every_collocate_has_examples_for_a_campaign(tmp_path, columns):
    blocks = read_corpus([shared("data/ud-english-ewt/en_ewt-ud-dev.conllu.gz")], ReadOptions())
    corpus = build_index(blocks, tmp_path / "index", language="en", columns=columns)
    sketches = [word_sketch(corpus, word, min_freq=1) for word in ("time", "take", "good")]
    keys = [expression for sketch in sketches for _, expression in collocates(sketch)]
    evidence = expression_evidence([corpus], keys)
    assert len(keys) > 50
    assert [each["expression"] for each in evidence if not each["examples"]] == []

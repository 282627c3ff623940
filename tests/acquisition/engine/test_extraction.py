"""Runs against plain loops and published examples."""

import math
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from nltk.metrics import BigramAssocMeasures

from acquisition.corpus.arrays import Lookup, fingerprint, group
from acquisition.extraction.counting import count_part, load_part, merge_parts, save_part
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract, rank
from acquisition.extraction.spec import RunSpec
from acquisition.measures import MEASURES
from tests.corpora import column, index_of, random_sentences, run
from workspace.errors import InputError

SENTENCES = random_sentences(7, count=400)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("sharded"), SENTENCES, shard_words=600)


def windows(sentences, least, most):
    for tokens in sentences:
        for n in range(least, most + 1):
            yield from (tokens[i : i + n] for i in range(len(tokens) - n + 1))


def ngram_counts(sentences, least, most):
    return Counter(tuple(t.lemma.lower() for t in w) for w in windows(sentences, least, most))


@pytest.mark.parametrize("key", ["lemma", "word"])
@pytest.mark.parametrize("by_pos", [False, True])
@pytest.mark.parametrize("keep_case", [False, True])
@pytest.mark.parametrize("source", [{"ngrams": "1:4"}, {"patterns": ['[word=".*"]{1,4}']}])
def test_counts_tags_and_forms_equal_a_plain_loop(corpus, key, by_pos, keep_case, source):
    def unit(token):
        text = getattr(token, key)
        return text if keep_case else text.lower(), token.upos * by_pos

    seen = defaultdict(list)
    for window in windows(SENTENCES, 1, 4):
        seen[tuple(map(unit, window))].append(window)
    frame = run(corpus, **source, key=key, by_pos=by_pos, keep_case=keep_case, min_freq=2)
    assert frame.height == sum(len(each) > 1 for each in seen.values())
    size = sum(map(len, SENTENCES))
    for row in frame.iter_rows(named=True):
        pairs = zip(row["expression"].split(), row["pos"].split(), strict=True)
        units = tuple((text, tag * by_pos) for text, tag in pairs)
        assert row["freq"] == len(seen[units])
        for name, layer in (("pos", "upos"), ("form", "word")):
            votes = Counter(" ".join(getattr(t, layer) for t in each) for each in seen[units])
            assert votes[row[name]] == max(votes.values())
        assert row["identity"] == row["expression"].lower().replace("s", "")
        if len(units) > 1:
            expected = size * math.prod(len(seen[(each,)]) / size for each in units)
            assert row["pmi"] == pytest.approx(math.log2(row["freq"] / expected), abs=1e-9)


@pytest.mark.parametrize(
    "source", [{"ngrams": "2:4"}, {"ngrams": "4"}, {"patterns": ['[upos="N"]{2,4}']}]
)
def test_log_likelihood_is_that_of_the_weakest_cut(corpus, source):
    counts, size = ngram_counts(SENTENCES, 1, 4), sum(map(len, SENTENCES))
    frame = run(corpus, **source, min_freq=2)
    assert frame.height > 10 and frame["ll"].is_sorted(descending=True)
    for expression, c, ll in frame.select("expression", "freq", "ll").iter_rows():
        words = tuple(expression.split())
        cuts = [(counts[words[:i]], counts[words[i:]]) for i in range(1, len(words))]
        signed = [
            math.copysign(
                BigramAssocMeasures.likelihood_ratio(c, cut, size), c - cut[0] * cut[1] / size
            )
            for cut in cuts
        ]
        assert ll == pytest.approx(min(signed), abs=1e-6)


@pytest.mark.parametrize(
    "source",
    [{"ngrams": "1:3"}, {"patterns": ['[upos="V"] []{0,2} [upos="N"]+', '[upos="V"] >obj @[]']}],
)
@pytest.mark.parametrize("parts", [2, 5, 40])
def test_saved_parts_merge_to_what_one_shard_gives(corpus, tmp_path, source, parts):
    measures = [name for name, each in MEASURES.items() if not each.contrast]
    plan = plan_run(RunSpec.from_json(source | {"min_freq": 2, "measures": measures}), [corpus])
    again = plan_run(RunSpec.from_json(plan.spec.to_json()), [corpus])
    for part in range(parts):
        save_part(count_part(again, part, parts), tmp_path / str(part))
    merged = rank(plan, merge_parts(load_part(tmp_path / str(part)) for part in range(parts)))
    whole = extract(plan_run(plan.spec, [index_of(tmp_path / "whole", SENTENCES)]))
    assert merged.drop("nc_value").equals(whole.drop("nc_value"))
    assert merged["nc_value"].to_list() == pytest.approx(whole["nc_value"].to_list())


@pytest.mark.parametrize("source", [{"ngrams": "2:3"}, {"patterns": ['[upos="N"]{2,3}']}])
def test_several_corpora_count_as_one_and_each_by_itself(corpus, tmp_path, source):
    first, second = (
        index_of(tmp_path / "x", SENTENCES[:150]),
        index_of(tmp_path / "y", SENTENCES[150:]),
    )
    both = run([first, second], **source, per_corpus=True, min_freq=2)
    for name in ("freq", "ll", "pmi"):
        assert column(both, name) == pytest.approx(column(run(corpus, **source, min_freq=2), name))
    alone = run(second, **source)
    for name in ("freq", "ll"):
        there = column(both.filter(pl.col("freq_y") > 0), f"{name}_y")
        assert there == pytest.approx({key: column(alone, name)[key] for key in there})
    contrasted = run(first, second, **source)
    expected = {key: column(alone).get(key, 0) for key in contrasted["expression"]}
    assert column(contrasted, "freq_reference") == expected
    assert contrasted["keyness_ll"].is_sorted(descending=True)


def test_duplicate_sentences_can_be_left_out(tmp_path):
    once = list({tuple(t.word for t in s): s for s in reversed(SENTENCES)}.values())
    repeated = index_of(tmp_path / "x", SENTENCES + SENTENCES[:50], shard_words=900)
    for source in ({"ngrams": "2:3"}, {"patterns": ['[upos="N"] [] @[]']}):
        skipped, plain = (
            run(repeated, **source, skip_duplicates=True),
            run(index_of(tmp_path / "y", once), **source),
        )
        assert column(skipped, "t") == pytest.approx(column(plain, "t"))


def test_localmaxs_on_the_published_example(tmp_path):
    text = "the new york times said/a new york times story/in new york"
    text += "/the story said/a story/the man said/a man"
    corpus = index_of(tmp_path, text.split("/"))
    assert column(run(corpus, method="localmaxs"), "scp") == {"new york": 1}
    relaxed = column(run(corpus, method="localmaxs-relaxed"), "scp")
    assert relaxed == pytest.approx({"new york": 1, "new york times": 2 / 3})


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("small", [4, 1 << 15])
def test_localmaxs_equals_exact_fractions(tmp_path, monkeypatch, strict, small):
    monkeypatch.setattr("acquisition.extraction.localmaxs._SMALL", small)
    sentences = random_sentences(3, count=300, lemmas="abcdefghijkl", longest=6)
    counts = ngram_counts(sentences, 1, 5)
    glue = {
        w: Fraction(
            c * c * (len(w) - 1), sum(counts[w[:i]] * counts[w[i:]] for i in range(1, len(w)))
        )
        for w, c in counts.items()
        if len(w) > 1
    }
    expected = set()
    for w in (w for w in glue if len(w) < 5 and counts[w] > 1):
        y = max((g for other, g in glue.items() if w in (other[1:], other[:-1])), default=0)
        x = max(glue[w[1:]], glue[w[:-1]]) if len(w) > 2 else None
        if glue[w] > y if x is None else x <= glue[w] > y if strict else glue[w] > (x + y) / 2:
            expected.add(" ".join(w))
    corpus = index_of(tmp_path, sentences, shard_words=400)
    found = run(corpus, method="localmaxs" if strict else "localmaxs-relaxed", ngrams="2:4")
    assert expected and set(found["expression"]) == expected


def test_c_value_and_nesting_on_the_published_example(tmp_path):
    term = "basal/B cell/N carcinoma/N"
    counts = {
        "adenoid/A cystic/A": 5,
        "cystic/A": 6,
        "ulcerated/A": 7,
        "recurrent/A": 5,
        "circumscribed/A": 3,
        "": 958,
    }
    corpus = index_of(
        tmp_path, [f"{words} {term}" for words, n in counts.items() for _ in range(n)]
    )
    frame = run(corpus, patterns=['[upos="A"]* [upos="B"] [upos="N"]{2}'], sort="c_value")
    assert frame["c_value"].to_list() == pytest.approx([1551.361, 14, 12, 11.60964, 10, 6])
    cystic = frame.row(2, named=True)
    assert cystic["nested_in"] == "adenoid cystic basal cell carcinoma"
    assert cystic["nested_share"] == pytest.approx(5 / 11)
    assert frame["nested_in"].null_count() == 4


def test_variation_entropy(tmp_path):
    corpus = index_of(
        tmp_path, ["give/V up/P"] * 7 + ["Give/V up/P", "gave/give/V up/P", "give/V it up/P"]
    )
    frame = run(corpus, patterns=['[upos="V"] []? [upos="P"]'], measures="entropy,relative_entropy")
    assert frame.select("entropy", "relative_entropy").row(0) == pytest.approx(
        (0.6390319, 0.5816719)
    )


def test_filters(tmp_path):
    corpus = index_of(tmp_path, ["The rule of law , see www.x.org"], language="en")

    def kept(**filters):
        return set(run(corpus, ngrams="2:3", **filters)["expression"])

    assert kept(stop_words=True, skip_punctuation=True) == {"rule of law"}
    assert kept() - kept(stop_words=["THE"]) == {"the rule", "the rule of"}
    assert kept() - kept(exclude=["Rule of Law"]) == {"rule of law"}
    assert {len(each.split()) for each in kept(min_length=3)} == {3}
    assert kept(min_freq=2) == set()


def test_an_empty_result_has_every_column(corpus):
    measures = list(MEASURES)
    empty = run(corpus, corpus, patterns=['"nothing" "here"'], measures=measures)
    assert empty.height == 0
    assert empty.schema == run(corpus, corpus, ngrams="2", measures=measures).schema


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"ngrams": "3:2"}, "ngrams"),
        ({"ngrams": {"a": 1}}, "ngrams"),
        ({"ngrams": 2, "min_freq": -1}, "min_freq"),
        ({"ngrams": 2, "measures": ["nope"]}, "measures"),
        ({"ngrams": 2, "sort": "log_ratio"}, "reference"),
        ({"ngrams": 2, "colour": 1}, "colour"),
        ({"patterns": [1]}, "patterns"),
        ({"patterns": ['"a"'], "overlap": False}, "mode"),
        ({"patterns": ['"a"'], "order": "v,n"}, "order"),
        ({"preset": "sentiment"}, "preset"),
        ({"preset": "ngrams", "ngrams": 2, "patterns": ['"a"']}, None),
        ({}, None),
    ],
)
def test_a_bad_specification_names_its_field(corpus, settings, field):
    with pytest.raises(InputError) as caught:
        run(corpus, **settings)
    assert caught.value.field == field


def test_rows_wider_than_64_bits_are_grouped_and_found():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 3, (5, 2000)) * ((1 << 61) - 1)
    order, sizes = group([(each, 1 << 62) for each in rows], at_least=9)
    expected = sorted((row, n) for row, n in Counter(map(tuple, rows.T.tolist())).items() if n >= 9)
    assert list(map(tuple, rows[:, order].T.tolist())) == [
        row for row, n in expected for _ in range(n)
    ]
    assert sizes.tolist() == [n for _, n in expected]
    found = Lookup(fingerprint([np.arange(0, 6000, 2)])).find(fingerprint([np.arange(6000)]))
    assert found.tolist() == [-1 if n % 2 else n // 2 for n in range(6000)]

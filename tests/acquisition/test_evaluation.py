import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from sklearn.metrics import average_precision_score

from acquisition.candidate_files.reading import read_candidates
from acquisition.evaluation.chart import draw_curves
from acquisition.evaluation.gold import keyed_gold, listed_gold
from acquisition.evaluation.metrics import AskedAbout, evaluate
from acquisition.languages import get_language
from phrasewright.cli import main
from tests.support import shared

ENGLISH = get_language("en")


def ranked(truths, missed=0, **scores):
    names = [f"word {number}" for number in range(len(truths))]
    gold = [name for name, true in zip(names, truths, strict=True) if true]
    gold += [f"missed {number}" for number in range(missed)]
    return pl.DataFrame({"expression": pl.Series(names, dtype=pl.String), **scores}), keyed_gold(
        gold, ENGLISH
    )


def by_measure(result):
    return {ranking["measure"]: ranking for ranking in result["rankings"]}


def test_worked_example():
    result = evaluate(*ranked([1, 0, 1, 1, 0, 0, 1, 0], missed=2), cut_offs=[3, 5, 100])
    names = ["precision", "recall", "f1", "average_precision_found", "average_precision"]
    expected = [0.5, 0.6666667, 0.5714286, 0.7470238, 0.4980159]
    assert [result[name] for name in names] == pytest.approx(expected)
    assert result["precision_at"] == pytest.approx({"3": 2 / 3, "5": 0.6, "8": 0.5})
    assert result["rankings"][0]["best_cut"]["candidates"] == 7
    assert result["missed"] == ["missed 0", "missed 1"]


@given(st.lists(st.booleans(), min_size=1, max_size=40).filter(any), st.randoms())
def test_average_precision_agrees_with_scikit_learn(truths, draw):
    scores = draw.sample(range(1000), len(truths))
    low = [-score for score in scores]
    result = evaluate(*ranked(truths, pmi=scores, entropy=low))
    for name in ("pmi", "entropy"):
        assert by_measure(result)[name]["average_precision"] == pytest.approx(
            average_precision_score(truths, scores)
        )


def test_ties_ignore_the_order_of_the_list_and_nulls_come_last():
    truths = [True] * 500 + [False] * 1500
    candidates, gold = ranked(truths, freq=[1] * 2000, pmi=[None] * 500 + [-3.0] * 1500)
    forward, backward = (by_measure(evaluate(c, gold)) for c in (candidates, candidates.reverse()))
    assert forward["freq"] == backward["freq"]
    assert forward["freq"]["average_precision"] == pytest.approx(0.25, abs=0.04)
    assert forward["pmi"]["precision_at"]["1000"] == 0


def test_nothing_to_divide_by_is_null():
    empty = evaluate(*ranked([], missed=1))
    assert (empty["precision"], empty["recall"], empty["f1"]) == (None, 0, None)
    none_true = evaluate(*ranked([0], missed=1))
    assert (none_true["f1"], none_true["average_precision"]) == (0, 0)
    assert none_true["average_precision_found"] is None
    etree.fromstring(draw_curves(empty["rankings"]))


@pytest.mark.parametrize(
    ("code", "entry", "expression"),
    [
        ("en", "Human Rights", "human right"),
        ("en", "US navy", "US Navy"),
        ("en", "took off", "take off"),
        ("en", "well-known  authors", "well - known author"),
        ("en", "lion’s share", "lion 's share"),
        ("fr", "pommes de terre", "pomme de terre"),
        ("fr", "chef d’État", "chef de état"),
        ("el", "ΚΡΆΤΟΣ ΜΈΛΟΣ", "κράτος μέλος"),
        ("zh", "人民共和国", "人民 共和 国"),
    ],
)
def test_an_entry_meets_its_candidate_however_it_is_written(code, entry, expression):
    gold = listed_gold([entry], get_language(code))
    assert gold.meetings(pl.DataFrame({"expression": ["a b", expression]})).rows() == [(1, 0)]


def test_inflected_candidates_are_lemmatised_on_request():
    candidates = pl.DataFrame({"expression": ["stem cells", "stem cell", "cell line", "new york"]})
    gold = listed_gold(["stem cell", "Stem Cell", "New York Times"], ENGLISH)
    assert evaluate(candidates, gold)["true_positives"] == 1
    result = evaluate(candidates, gold, lemmatise=True)
    assert (result["true_positives"], result["gold"], result["recall"]) == (2, 2, 0.5)
    assert (result["fragments"], result["unlisted"]) == (1, ["cell line"])


def test_undecided_candidates_are_left_out():
    candidates = pl.DataFrame({"expression": ["a b", "c d", "e f", "g h"]})
    asked = AskedAbout(candidates, pl.Series(["a b", "c d", "g h", "x y"]), ENGLISH)
    result = asked.evaluate(np.array([0, 1, 1, 1], bool), np.array([0, 1, 0, 1], bool))
    assert (result["candidates"], result["precision"], result["recall"]) == (2, 0.5, 0.5)


def test_a_measures_name_stays_text_in_the_chart():
    result = evaluate(*ranked([1, 0, 1], **{"<script>": [3, 2, 1]}))
    chart = etree.fromstring(draw_curves(result["rankings"], ["<script>", "random"]))
    assert "<script>" in [text.text for text in chart.iter("{*}text")]
    assert len(list(chart.iter("{*}polyline"))) == 2


def test_genia_gives_mwetoolkits_figures(capsys):
    genia = shared("data/mwetoolkit-genia")
    main(
        ["evaluate", f"{genia}/expected/eval.xml.gz", "--gold", f"{genia}/reference.xml", "--json"]
    )
    result = json.loads(capsys.readouterr().out)
    assert (result["candidates"], result["true_positives"], result["gold"]) == (2629, 136, 1978)
    assert result["precision"] == pytest.approx(0.051731, abs=1e-6)
    # As mwetoolkit printed them; it breaks ties in another way.
    for name, printed in {"pmi": 3.8249, "t": 15.3898, "dice": 5.5629, "ll": 11.0801}.items():
        found = by_measure(result)[f"{name}_corpus"]["average_precision_found"]
        assert found * 100 == pytest.approx(printed, abs=0.25)


def test_the_command_reports_and_draws(tmp_path, capsys):
    (tmp_path / "list.tsv").write_text("expression\tfreq\nred tape\t9\nof the\t80\n")
    (tmp_path / "gold.txt").write_text("Red Tapes\nblue moon\n")
    chart = tmp_path / "curves.svg"
    main(["evaluate", f"{tmp_path}/list.tsv", "--gold", f"{tmp_path}/gold.txt", f"--chart={chart}"])
    assert "F1              0.5000" in capsys.readouterr().out
    assert etree.parse(chart).getroot().tag.endswith("svg")


def test_recall_can_be_of_the_entries_that_the_corpus_has(tmp_path, capsys):
    (tmp_path / "text.txt").write_text("Red tape hurts. We saw blue moons. Blue moons are rare.")
    (tmp_path / "list.txt").write_text("red tape\n")
    (tmp_path / "gold.txt").write_text("hot dog\nred tape\nblue moon\ntape hurts\n")
    arguments = ["evaluate", f"{tmp_path}/list.txt", "--gold", f"{tmp_path}/gold.txt", "--json"]
    for least, missed in [("1", ["blue moon", "tape hurts"]), ("2", ["blue moon"])]:
        main([*arguments, "--corpus", f"{tmp_path}/text.txt", "--attested", least])
        result = json.loads(capsys.readouterr().out)
        assert (result["missed"], result["true_positives"]) == (missed, 1)
        assert result["gold"] + result["unattested"] == 4


def test_the_genia_experiment_from_corpus_to_figures(tmp_path, capsys):
    genia, found = shared("data/mwetoolkit-genia"), tmp_path / "candidates.xml"
    options = ["--key", "word", "--by-pos", "--keep-case", "-o", str(found)]
    main(["extract", f"{genia}/corpus.xml", "--patterns", f"{genia}/patterns.xml", *options])
    columns = ["expression", "pos", "freq", "word_freqs", "corpus_size"]
    ours, theirs = read_candidates(found), read_candidates(genia / "expected/eval.xml.gz")
    assert sorted(ours.select(columns).rows()) == sorted(theirs.select(columns).rows())
    main(["evaluate", str(found), "--gold", f"{genia}/reference.xml", "--json"])
    assert json.loads(capsys.readouterr().out)["true_positives"] == 136


@given(st.data())
def test_deciding_some_of_what_was_asked_equals_evaluating_those_alone(data):
    texts = st.lists(st.sampled_from("abc"), min_size=2, max_size=4).map(" ".join)
    names = data.draw(st.lists(texts, max_size=25))
    states = data.draw(st.dictionaries(texts, st.sampled_from([None, True, False]), max_size=25))
    scores = data.draw(st.lists(st.integers(0, 3), min_size=len(names), max_size=len(names)))
    schema = {"expression": pl.String, "pmi": pl.Float64}
    candidates, keys = pl.DataFrame([names, scores], schema, orient="col"), sorted(states)
    decided, admitted = [key for key in keys if states[key] is not None], filter(states.get, keys)
    alone = candidates.filter(pl.col("expression").is_in(decided))
    expected = evaluate(alone, gold := keyed_gold(list(admitted), ENGLISH))
    asked = AskedAbout(candidates, pl.Series(keys, dtype=pl.String), ENGLISH)
    result = asked.evaluate(np.isin(keys, decided), np.isin(keys, gold.entries))
    assert result == expected or not len(alone)
    false = [f" {name} " for name in alone["expression"] if name not in gold.entries]
    inside = [any(name in f" {entry} " for entry in gold.entries) for name in false]
    assert result["fragments"] == sum(inside)


def test_a_refused_spelling_is_false_though_one_like_it_was_admitted():
    keys = pl.Series("expression", ["follow - up", "follow-up"])
    result = AskedAbout(keys.to_frame(), keys, ENGLISH).evaluate(np.ones(2, bool), np.arange(2) > 0)
    assert (result["true_positives"], result["unlisted"]) == (1, ["follow - up"])

import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from acquisition.languages import get_language
from annotation.learning.occurrences import find_occurrences, occurrences_of
from annotation.learning.ranker import model, portable
from annotation.learning.ranker.committee import disagreement, opinions
from annotation.learning.ranker.context import context_columns
from annotation.learning.ranker.features import Features, describe
from annotation.learning.ranker.labels import match_labels, read_labels
from annotation.learning.ranker.model import Labels, fit
from annotation.learning.ranker.ordering import queue_head
from annotation.learning.ranker.report import study
from annotation.learning.ranker.validation import Lesson, Source, average_precision, trial
from phrasewright.cli import main
from tests.learning_samples import COMPOUNDS, index_of, is_good, tagged
from tests.support import shared
from workspace.errors import InputError

ENGLISH, FRENCH = get_language("en"), get_language("fr")


def planted(size=2000, seed=0, signal=1.5, prefix=""):
    """Candidates whose truth follows from two measures together."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, size))
    truth = random.random(size) < expit(signal * (a + b) - 1.5)
    words = [f"{prefix}x{n} y{n}" for n in range(size)]
    return pl.DataFrame({"expression": words, "a": a, "b": b}), truth


def lesson_of(candidates, truth, labelled, language=ENGLISH, borrowed=None):
    labels = Labels(np.arange(labelled), truth[:labelled])
    return Lesson(candidates, describe(candidates), labels, language, borrowed)


def packed(lesson):
    fitted = fit(lesson.features, lesson.labels)
    expressions = lesson.candidates["expression"]
    return portable.pack(fitted, lesson.features, lesson.labels, expressions, lesson.language)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), min_size=1, max_size=30))
def test_average_precision_equals_scikit_learns_with_ties(pairs):
    truth, scores = map(np.array, zip(*[*pairs, (True, 2)], strict=True))
    assert average_precision(truth, scores) == pytest.approx(average_precision_score(truth, scores))


def test_the_named_weights_predict_what_the_fitted_regression_does():
    random = np.random.default_rng(0)
    x, pattern = random.normal(size=300).astype(np.float32), random.choice(["A", "B"], 300)
    truth = random.random(300) < expit(np.where(pattern == "A", 2 * x, -x))
    features = Features(pl.DataFrame({"x": x, "pattern": pattern}))
    kinds = np.column_stack([pattern == "A", pattern == "B"])
    inputs = np.column_stack([0.3 * x, 0.2 * x[:, None] * kinds, 2 * kinds])
    oracle = LogisticRegression(C=model.STRENGTH).fit(inputs, truth).decision_function(inputs)
    ours = fit(features, Labels(np.arange(300), truth)).log_odds(features)
    assert ours == pytest.approx(oracle, abs=0.02)


def test_sampling_many_labels_keeps_the_base_rate(monkeypatch):
    monkeypatch.setattr(model, "MAX_EACH", 300)
    lesson = lesson_of(*planted(), 2000)
    chances = expit(fit(lesson.features, lesson.labels).log_odds(lesson.features))
    assert chances.mean() == pytest.approx(lesson.labels.admitted.mean(), abs=0.04)


def test_the_report_beats_one_measure_and_brackets_what_remains():
    candidates, truth = planted()
    _, report = study(lesson_of(candidates, truth, 500))
    assert (
        report["ranker"]["average_precision"] > report["best_measure"]["average_precision"] + 0.05
    )
    assert {(each["name"], each["direction"]) for each in report["features"][:2]} == {
        ("a", 1),
        ("b", 1),
    }
    assert report["remaining"]["low"] <= truth[500:].sum() <= report["remaining"]["high"]
    assert report["remaining"]["high"] - report["remaining"]["low"] < 200
    assert report["discovery"][-1] == (500, truth[:500].sum())


def test_random_labels_look_no_better_than_chance_and_co_training_is_not_adopted():
    candidates, truth = planted(signal=0)
    _, report = study(lesson_of(candidates, truth, 800))
    assert report["ranker"]["average_precision"] < truth.mean() + 0.06
    assert (report["source"], report["trials"][0]["won"]) == ("labels", False)


def test_a_slip_is_the_first_thing_doubted():
    candidates, truth = planted(400, signal=20)
    slip = int((candidates["a"] + candidates["b"]).arg_max())
    truth[slip] = False
    _, report = study(lesson_of(candidates, truth, 400))
    assert report["doubts"][0]["expression"] == candidates["expression"][slip]


def test_a_trial_is_won_only_by_a_real_lead():
    candidates, truth = planted(400)
    both, one = (candidates["a"] + candidates["b"]).to_numpy(), candidates["a"].to_numpy()
    outcomes = [
        trial(Source.TRANSFER, truth, a, b)["won"]
        for a, b in [(both, one), (one, both), (one, one)]
    ]
    assert outcomes == [True, False, False]


def test_a_foreign_ranker_is_used_only_where_it_wins():
    foreign = packed(lesson_of(*planted(prefix="fr"), 2000, FRENCH))
    assert not {"first_word", "last_word"} & foreign.word_free.categories.keys()
    candidates, truth = planted(seed=1, signal=3)
    assert study(lesson_of(candidates, truth, 0, borrowed=foreign))[0] is None
    contrary = candidates.with_columns(-pl.col("a", "b"))
    assert study(lesson_of(contrary, truth, 200, borrowed=foreign))[1]["source"] != "transfer"
    # Among many idle columns, few labels mislead a local model.
    idle = np.random.default_rng(0).normal(size=(150, 2000))
    noisy = candidates.with_columns(pl.Series(f"idle{n}", each) for n, each in enumerate(idle))
    assert study(lesson_of(noisy, truth, 70, borrowed=foreign))[1]["source"] == "transfer"


def test_a_borrowed_ranker_is_not_tested_on_what_it_learnt_from():
    candidates, truth = planted(300, signal=0)
    own = lesson_of(candidates, truth, 300)
    _, report = study(lesson_of(candidates, truth, 300, borrowed=packed(own)))
    assert report["source"] == "labels"
    assert report["ranker"] == study(own)[1]["ranker"]


def test_a_saved_ranker_gives_the_same_scores_and_refuses_what_lacks_its_measures():
    lesson = lesson_of(*planted(), 500)
    ranker = portable.read_ranker(portable.write_ranker(packed(lesson)), "r.json")
    expected = fit(lesson.features, lesson.labels).log_odds(lesson.features)
    assert ranker.model.log_odds(lesson.features) == pytest.approx(expected)
    with pytest.raises(InputError, match=r"lack \([ab], [ab]"):
        ranker.check_fits(describe(lesson.candidates.drop("a", "b")), ENGLISH)


@pytest.mark.parametrize("data", [b"\x80\x04pickle", b"{}", b"[" * 10**5, b""])
def test_what_is_no_ranker_is_refused(data):
    with pytest.raises(InputError, match=r"r\.json"):
        portable.read_ranker(data, "r.json")


def test_opposite_labels_come_before_any_gap_in_probability():
    lesson = lesson_of(*planted(), 300)
    by_counts, by_words = opinions(lesson.features, lesson.labels)
    opposite, scores = (
        (by_counts > 0.5) != (by_words > 0.5),
        disagreement(lesson.features, lesson.labels),
    )
    assert scores[opposite].min() > scores[~opposite].max()


@given(st.integers(1, 17), st.sampled_from([0, 0.1, 0.25, 1]))
def test_the_random_share_is_exact_however_often_the_queue_is_reordered(step, share):
    left, dealt = np.arange(200), []
    while len(dealt) < 100:
        head = queue_head(left, left * 1.0, size=40, random_share=share, dealt=len(dealt))
        dealt += head[:step]
        left = np.setdiff1d(left, [item for item, _ in head[:step]])
    assert len({item for item, _ in dealt}) == len(dealt)
    assert sum(drawn for _, drawn in dealt[:100]) == 100 * share
    ranked = [item for item, drawn in dealt if not drawn]
    assert ranked == sorted(ranked, reverse=True)
    assert not ranked or left.max() < ranked[-1]


def test_occurrences_equal_a_naive_search(tmp_path):
    random = np.random.default_rng(0)
    texts = [random.choice(list("abc"), random.integers(1, 7)).tolist() for _ in range(60)]
    keys = index_of([tagged(" ".join(f"{w}/X" for w in text)) for text in texts], tmp_path).keys()
    wanted = ["a b", "b b", "c a b", "a z", "a"]
    counts = np.zeros(len(wanted), int)
    for found in find_occurrences(keys, pl.DataFrame({"expression": wanted})):
        counts += np.bincount(found.rows, minlength=len(wanted))
    naive = [
        sum(text[n : n + len(words)] == words for text in texts for n in range(len(text)))
        for words in map(str.split, wanted)
    ]
    assert counts.tolist() == naive == [len(occurrences_of(keys, key)) for key in wanted]


def test_context_finds_expressions_with_gaps_and_leaves_absent_ones_empty(tmp_path):
    texts = ["we/X make/X a/X choice/X", "they/X make/X the/X choice/X", "make/X", "choice/X"]
    corpus = index_of(map(tagged, texts), tmp_path)
    candidates = pl.DataFrame({"expression": ["no such", "make choice"], "freq": [2, 2]})
    columns = context_columns(corpus, candidates).select(
        "gapped", "variety_before", "variety_after"
    )
    assert columns.rows() == [(None, None, None), (1, 1, 0.5)]


def test_labels_are_votes_however_they_are_typed(tmp_path):
    (path := tmp_path / "l.csv").write_text(
        "item,label\na b,MWE.\na b,ｍｗｅ\nA B,not\nc d,skip\ne f,mwe\ne f,no\n", "utf-8"
    )
    candidates = pl.DataFrame({"expression": ["e f", "c d", "a b"]})
    labels, unmet = match_labels(candidates, read_labels(path, ["mwe"], ENGLISH), ENGLISH)
    assert (labels.rows.tolist(), labels.admitted.tolist(), unmet) == ([2], [True], 0)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{text}\tNOUN NOUN\t{2 + n * 7 % 5}\t{n}" for n, text in enumerate(COMPOUNDS, 1)]
    (tmp_path / "c.tsv").write_text("expression\tpos\tfreq\tid\n" + "\n".join(rows))
    labels = [f"{text.title()}s;{'MWE' if is_good(text) else 'not'}" for text in COMPOUNDS[:96]]
    (tmp_path / "l.csv").write_text(
        "My labels\n\nExpression;Label\n" + "\n".join(labels) + "\nno such;not\n"
    )
    return tmp_path


def test_rank_finds_the_unlabelled_good_ones_and_its_saved_ranker_does_too(files, capfd):
    main(
        [
            "rank",
            "c.tsv",
            "--labels",
            "l.csv",
            "--positive",
            "mwe",
            "-o",
            "r.tsv",
            "--save",
            "r.json",
            "--report",
            "f.json",
        ]
    )
    ranked = pl.read_csv("r.tsv", separator="\t")
    assert ranked.columns == ["expression", "pos", "freq", "id", "learned"]
    assert set(ranked["expression"][:48]) == set(filter(is_good, COMPOUNDS))
    assert "not among the candidates" in capfd.readouterr().err
    assert json.loads((files / "f.json").read_text())["labels"] > 80
    main(["rank", "r.tsv", "--ranker", "r.json", "-o", "again.tsv"])
    assert pl.read_csv("again.tsv", separator="\t")["learned"].to_list() == pytest.approx(
        ranked["learned"].to_list()
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--labels l.csv --positive yes", "nothing is labelled “yes”; the labels are: mwe, not"),
        ("--labels l.csv --positive mwe --positive not", "at least 3 good and 3 bad"),
        ("--labels l.csv", "go together"),
        ("--ranker l.csv", "not a ranker"),
        ("", "give --labels"),
    ],
)
def test_rank_refuses_clearly_and_writes_nothing(files, capfd, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        main(f"rank c.tsv -o out.tsv {arguments}".split())
    assert message in capfd.readouterr().err
    assert not (files / "out.tsv").exists()


def test_on_a_treebank_it_is_twice_as_good_as_the_best_measure(tmp_path):
    from benchmarks.learning import tasks

    _, corpus, candidates, gold = next(tasks(shared("data"), tmp_path))
    labels = Labels(np.arange(len(gold)), gold)
    _, report = study(Lesson(candidates, describe(candidates, corpus), labels, ENGLISH))
    assert report["ranker"]["average_precision"] > 2.1 * report["best_measure"]["average_precision"]

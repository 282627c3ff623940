import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotation.spans.agreement import SpanAgreement
from annotation.spans.answers import by_majority
from annotation.spans.compare import compare_files
from annotation.spans.consistency import Read, groups_of
from annotation.spans.scores import Score, score_files
from annotation.spans.span import Span
from phrasewright.cli import main
from tests.spans.samples import saved
from workspace.errors import InputError

word_sets = st.lists(st.frozensets(st.integers(0, 6), min_size=1, max_size=4), max_size=4)


def spans(sets, category="X"):
    return [Span(tuple(sorted(words)), category) for words in sets]


@given(word_sets, word_sets)
def test_span_f_is_the_score_of_one_annotator_against_the_other(first, second):
    """As PARSEME's organisers compute it, by giving both files to their evaluation script."""
    one, other = ([Span(tuple(sorted(words))) for words in each] for each in (first, second))
    agreement, score = SpanAgreement(), Score()
    agreement.add(one, other, ["VERB"] * 20)
    score.add(one, other)
    assert (agreement.figures()["f_span"] or 0) == pytest.approx(score.mwe.figures()["f1"])


@given(word_sets, word_sets)
def test_words_are_counted_under_the_best_of_all_pairings(gold, system):
    score = Score()
    score.add(spans(gold), spans(system))
    gold, system = list(set(gold)), list(set(system))
    padded = system + [frozenset()] * (len(gold) - len(system))
    best = max(sum(len(a & b) for a, b in zip(gold, p, strict=False)) for p in permutations(padded))
    assert list(vars(score.token).values()) == [best, sum(map(len, system)), sum(map(len, gold))]
    assert list(vars(score.mwe).values()) == [len({*gold} & {*system}), len(system), len(gold)]


def test_the_command_splits_its_figures(tmp_path, capsys):
    text = "took/take it off and gave/give up"
    gold = saved(tmp_path / "g.cupt", (text, "1:VPC * 1 * 2:VPC 2"), ("a b", "_ _"))
    system = saved(tmp_path / "s.cupt", (text, "1:VID 1 1 * 2:VID 2"), ("a b", "1:X 1"))
    train = saved(tmp_path / "t.cupt", ("up given/give", "1:VPC 1"))
    main(["score", str(gold), str(system), "--train", str(train), "--json"])
    said = capsys.readouterr()
    figures = json.loads(said.out)
    assert figures["mwe"] == {"precision": 0.5, "recall": 0.5, "f1": 0.5}
    assert figures["token"] == {"precision": 4 / 5, "recall": 1, "f1": 8 / 9}
    parts = [figures[name]["mwe"]["f1"] for name in ("seen", "unseen", "continuous", "gapped")]
    assert parts == [1, 0, 2 / 3, 0]
    assert "Left out 1 sentences" in said.err
    main(["score", str(gold), str(system)])
    assert "50.00  50.00  50.00  80.00 100.00  88.89" in capsys.readouterr().out


def test_files_of_different_texts_and_blank_gold_are_refused(tmp_path):
    one = saved(tmp_path / "a.cupt", ("a b", ""), ("c", ""))
    for sentences, cause in [
        ([("a b", "")], "ends after 1 sentences"),
        ([("a x", ""), ("c", "")], "line 3: the words differ: “x” here, “b” on line 3"),
    ]:
        with pytest.raises(InputError, match=cause):
            score_files(one, saved(tmp_path / "b.cupt", *sentences))
    with pytest.raises(InputError, match="holds only _"):
        score_files(saved(tmp_path / "b.cupt", ("a b", "_ _"), ("c", "_")), one)


@given(st.lists(st.tuples(*[st.sampled_from(["", "", "A", "B"])] * 2), min_size=1, max_size=30))
@pytest.mark.filterwarnings("ignore")
def test_span_kappas_are_cohens_with_one_chance_a_verb(choices):
    agreement = SpanAgreement()
    for pair in choices:
        agreement.add(*([Span((0, 1), name)] * bool(name) for name in pair), ["VERB", "ADP"])
    figures = agreement.figures()

    def expected(pairs):
        kappa = cohen_kappa_score(*zip(*pairs, strict=True)) if pairs else float("nan")
        return None if kappa != kappa else pytest.approx(kappa)

    assert figures["kappa_span"] == expected([(bool(a), bool(b)) for a, b in choices])
    assert figures["kappa_category"] == expected([pair for pair in choices if all(pair)])


def test_two_files_are_compared_on_what_both_have_read(tmp_path):
    words = "a//VERB/0/root b//NOUN/1/obj c//NOUN/{}/{} d//NOUN/1/{} !//PUNCT/{}/punct"
    first = [(words.format(2, "nmod", "obl", 1), "1:A 1 2:B 2 *"), ("x y", "1:A 1")]
    second = [(words.format(1, "nmod", "obj", 4), "1:A 1 * 2:B 2"), ("x y", "_ _")]
    figures, text = compare_files(saved(tmp_path / "a", *first), saved(tmp_path / "b", *second))
    found = figures["spans"]
    assert (found["sentences"], found["f_span"], found["f_token"]) == (1, 0.5, 0.75)
    assert (found["chances"], found["chances_are"]) == (4, "words")
    kappa = cohen_kappa_score(["root", "obj", "nmod", "obl"], ["root", "obj", "nmod", "obj"])
    assert figures["parse"] == pytest.approx(
        {"sentences": 1, "words": 4, "las": 0.5, "uas": 0.75, "kappa_label": kappa}
    )
    assert "LAS" in text


def test_a_majority_settles_each_span_and_a_tie_settles_nothing():
    a, b, c = Span((0, 1), "A"), Span((0, 1), "B"), Span((2, 3), "A")
    assert by_majority([[a, c], [a], [b]]) == [a]
    assert by_majority([[a, c], [a]]) is None
    assert by_majority([[a], [b], []]) is None


def test_unmarked_occurrences_join_the_marked_ones():
    marked = [Span((0, 1), "VPC")]
    first, second = groups_of(
        [
            Read(["by", "far"], [[Span((0, 1), "ADV")]]),
            Read(["give", "up"], [marked]),
            Read(["give", "up", "and", "give", "it", "up"], [marked, []]),
            Read(["give", *"abcdef", "up"], [[]]),
        ]
    )
    assert [each[:3] for each in first.occurrences] == [
        (2, (3, 5), "unmarked"),
        (1, (0, 1), "marked"),
        (2, (0, 1), "disputed"),
    ]
    assert (first.consistent, second.consistent) == (False, True)

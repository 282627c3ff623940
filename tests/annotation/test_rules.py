"""Schemes, admission, dealing and sampling."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from annotation.rules import admission, sampling
from annotation.rules.dealing import Dealer, overlaps
from annotation.rules.schemes import Label, Question, Scheme, checked
from annotation.rules.templates import TEMPLATES
from tests.campaigns import plain_labels
from workspace.errors import InputError

GREEK = TEMPLATES["mwe-maybe-part-not"].scheme
TYPOLOGY = TEMPLATES["typology"].scheme


@pytest.mark.parametrize(
    "votes, majority, admitted",
    [
        ("mwe mwe not", "mwe", True),
        ("mwe maybe part", None, True),
        ("mwe maybe not", None, False),
        ("maybe maybe part", "maybe", False),
        ("mwe not", None, False),
        ("mwe part", None, True),
    ],
)
def test_the_greek_rule(votes, majority, admitted):
    assert admission.decide(GREEK, "weighted", votes.split()).admits is admitted
    assert getattr(admission.decide(GREEK, "majority", votes.split()), "name", None) == majority
    assert admission.decide(GREEK, "unanimous", votes.split()) is None


def test_a_cutoff_of_ones_own():
    assert admission.decide(GREEK, "weighted", ["maybe", "maybe", "part"], 3 / 3).name == "mwe"


def test_answers_follow_the_tree():
    yes = TYPOLOGY.label("Yes")
    verbal = {"type": "verbal", "verbal_subtype": "verbal idiom", "difficulty": "fixed"}
    assert TYPOLOGY.checked_answers(yes, verbal) == verbal
    for wrong in (
        {"type": "verbal"},
        verbal | {"nominal_subtype": "proper name"},
        verbal | {"type": 3},
    ):
        with pytest.raises(InputError):
            TYPOLOGY.checked_answers(yes, wrong)
    with pytest.raises(InputError, match="not asked"):
        TYPOLOGY.checked_answers(TYPOLOGY.label("no"), verbal)


@pytest.mark.parametrize(
    "scheme, message",
    [
        (Scheme(plain_labels(["a"])), "between 2"),
        (Scheme(plain_labels(["a", "A"])), "twice"),
        (Scheme([Label("a", "s"), Label("b")]), "cannot be a key"),
        (Scheme([Label("a", "1"), Label("b", "1")]), "Two labels"),
        (Scheme(plain_labels("ab"), [Question("q", type="text", when={"r": ["x"]})]), "earlier"),
        (Scheme(plain_labels("ab"), [Question("q", type="text", when={"label": ["c"]})]), "depend"),
    ],
)
def test_a_faulty_scheme_is_explained(scheme, message):
    with pytest.raises(InputError, match=message):
        checked(scheme)


def test_a_digit_is_its_own_key():
    assert [label.key for label in checked(Scheme(plain_labels("x10"))).labels] == ["2", "1", "0"]


@given(st.integers(2, 9), st.integers(2, 5), st.integers(1, 200))
def test_dealing_keeps_loads_and_pairs_even(people, overlap, items):
    overlap, hands, state = min(overlap, people), [], None
    for _ in range(items):
        dealer = Dealer(range(people), state)
        hands.append(sorted(dealer.deal(overlap)))
        state = dealer.state
    assert {len(set(hand)) for hand in hands} == {overlap}
    loads = Counter(person for hand in hands for person in hand)
    pairs = Counter(pair for hand in hands for pair in combinations(hand, 2))
    assert np.ptp([loads[person] for person in range(people)]) <= 2
    assert np.ptp([pairs[pair] for pair in combinations(range(people), 2)]) <= (
        2 if overlap == 2 else 5
    )


def test_partial_overlap():
    assert Counter(overlaps(70, 2, 0.1, seed=1)) == {1: 63, 2: 7}


def test_the_weighted_estimate():
    bands = [sampling.Band(100, 50, 40), sampling.Band(900, 50, 25), sampling.Band(9000, 50, 5)]
    estimate = sampling.weighted_precision(bands)
    assert (estimate.precision, estimate.standard_error) == approx((0.143, 0.038970), abs=1e-6)
    assert sampling.weighted_precision([*bands, sampling.Band(5, 0, 0)]) is None


@given(st.integers(0, 200), st.integers(1, 200))
def test_wilson_intervals(admitted, others):
    expected = proportion_confint(admitted, admitted + others, method="wilson")
    assert sampling.wilson(admitted, admitted + others).interval == approx(expected, abs=1e-9)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=80), st.integers(1, 90))
def test_strata_do_not_split_ties_or_repeat_rows(freqs, size):
    freqs = np.array(freqs)
    bands = sampling.stratified(freqs, size, sampling.tertiles(freqs), seed=3)
    rows = np.concatenate(bands).tolist()
    assert len(set(rows)) == len(rows) == min(size, len(freqs))
    assert all(not set(freqs[a]) & set(freqs[b]) for a, b in combinations(bands, 2))

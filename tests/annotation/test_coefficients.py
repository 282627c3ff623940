"""The agreement core against published tables and other libraries."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from pytest import approx
from statsmodels.stats.inter_rater import cohens_kappa

from annotation.agreement.coefficients import bootstrap
from annotation.agreement.counts import Counts, Ratings
from annotation.agreement.summary import summarise
from annotation.agreement.wording import band


def ratings_of(*columns):
    rows = [
        (i, a, x) for a, column in enumerate(columns) for i, x in enumerate(column) if x is not None
    ]
    return Ratings(*np.array(rows, np.int64).reshape(-1, 3).T)


def summary_of(*columns, labels=3):
    counts = Counts.from_ratings(ratings_of(*columns), labels)
    names = {n: "XYZW"[n] for n in range(len(columns))}
    return summarise(counts, names, [str(n) for n in range(labels)], list(range(labels)))


def columns_of(table):
    cells = [(i, j) for i, row in enumerate(table) for j, n in enumerate(row) for _ in range(n)]
    return zip(*cells, strict=True)


def near(value):
    return approx(value, abs=1e-4)


def test_two_by_two():
    summary = summary_of(*columns_of([[20, 5], [10, 15]]), labels=2)
    pair = summary["pairs"][0]
    assert [pair["cohen_kappa"], pair["standard_error"], pair["gwet_ac1"]] == near(
        [0.4, 0.127, 0.4059]
    )
    assert pair["interval"] == near([0.1511, 0.6489])
    assert pair["specific_agreement"] == near([0.7273, 0.6667])
    assert [summary["fleiss_kappa"], summary["krippendorff_alpha"]] == near([0.3939, 0.4])
    assert pair["band"] == "fair"


def test_a_rare_label_shows_beside_ac1():
    pair = summary_of(*columns_of([[1, 4], [5, 90]]), labels=2)["pairs"][0]
    assert [pair["cohen_kappa"], pair["standard_error"], pair["gwet_ac1"]] == near(
        [0.1346, 0.1621, 0.8996]
    )
    assert pair["specific_agreement"] == near([0.1818, 0.9524])


def test_three_ordered_labels():
    pair = summary_of(*columns_of([[10, 3, 1], [2, 12, 4], [0, 3, 15]]))["pairs"][0]
    assert [pair["cohen_kappa"], pair["standard_error"], pair["gwet_ac1"]] == near(
        [0.6056, 0.0943, 0.6124]
    )
    assert pair["label_kappa"] == near([0.6888, 0.4792, 0.661])
    assert [pair["weighted_kappa_linear"], pair["standard_error_linear"]] == near([0.6735, 0.0837])
    assert [pair["weighted_kappa_quadratic"], pair["standard_error_quadratic"]] == near(
        [0.7449, 0.0797]
    )


def test_an_interval_is_clipped():
    pair = summary_of(*columns_of([[3, 1], [2, 14]]), labels=2)["pairs"][0]
    assert [pair["cohen_kappa"], pair["standard_error"], pair["interval"][1]] == near(
        [0.5714, 0.219, 1]
    )
    assert pair["provisional"] and pair["band"] is None


def test_missing_judgements():
    _ = None
    summary = summary_of([0, 0, 1, 1, 2, 0, _], [0, 0, 1, 2, 2, _, _], [0, 1, 1, 2, _, 1, 2])
    alphas = [summary[f"krippendorff_alpha{level}"] for level in ("", "_ordinal", "_interval")]
    assert summary["items"] == 6
    assert alphas == near([0.4643, 0.6969, 0.7115])
    figures = [summary[name] for name in ("observed_agreement", "fleiss_kappa", "gwet_ac1")]
    assert figures == near([0.6111, 0.4126, 0.4187])
    assert [pair["cohen_kappa"] for pair in summary["pairs"]] == near([0.7059, 0.0625, 0.6364])


@pytest.mark.parametrize(
    "columns, reason",
    [
        (([0, None], [None, 1]), "no overlap"),
        (([], []), "no overlap"),
        (([1, 1], [1, 1]), "one label only"),
    ],
)
def test_undefined_figures_are_null_with_a_reason(columns, reason):
    summary = summary_of(*columns)
    assert summary["fleiss_kappa"] is summary["krippendorff_alpha"] is None
    assert summary["pairs"][0]["cohen_kappa"] is None
    assert summary["reason"] == summary["pairs"][0]["reason"] == reason
    assert summary["gwet_ac1"] == (1 if reason == "one label only" else None)
    assert summary["per_label"][2]["kappa"] is None
    json.dumps(summary, allow_nan=False)


def test_a_constant_annotator_gives_zero_and_a_warning():
    pair = summary_of([0] * 7, [0, 0, 1, 0, 2, 0, 1])["pairs"][0]
    assert pair["cohen_kappa"] == 0 and pair["warning"] and pair["interval"] is None


def test_perfect_agreement_has_no_interval():
    pair = summary_of([0, 1, 2], [0, 1, 2])["pairs"][0]
    assert pair["cohen_kappa"] == approx(1) and pair["interval"] is None


def test_bands_apply_after_rounding():
    values = [-0.006, -0.004, 0.204, 0.206, 0.804, 0.806]
    names = ["none", "slight", "slight", "fair", "substantial", "almost perfect"]
    assert [band(value, 30) for value in values] == names


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, None])] * 3), min_size=4, max_size=30))
def test_random_tables_agree_with_nltk_and_statsmodels(rows):
    summary = summary_of(*zip(*rows, strict=True))
    json.dumps(summary, allow_nan=False)
    if summary["krippendorff_alpha"] is not None:
        shared = [row for row in rows if row.count(None) < 2]
        data = [
            (a, i, x) for i, row in enumerate(shared) for a, x in enumerate(row) if x is not None
        ]
        assert summary["krippendorff_alpha"] == approx(AnnotationTask(data).alpha(), abs=1e-9)
    for pair in summary["pairs"]:
        if pair["interval"]:
            oracle = cohens_kappa(np.array(pair["confusion"]))
            assert [pair["cohen_kappa"], pair["standard_error"]] == near(
                [oracle.kappa, oracle.std_kappa]
            )


def test_the_bootstrap_is_close_to_the_analytic_interval():
    columns = list(columns_of([[200, 60], [60, 180]]))
    analytic = summary_of(*columns, labels=2)["pairs"][0]["interval"]
    assert bootstrap(ratings_of(*columns), 2, None)["fleiss_kappa"] == approx(analytic, abs=0.015)
    assert bootstrap(ratings_of([0, 0, 1], [0, 0, 1]), 2, None)["fleiss_kappa"] is None

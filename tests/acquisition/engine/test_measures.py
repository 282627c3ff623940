"""Measures against published values, NLTK and SciPy."""

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures
from scipy import stats

from acquisition.measures import MEASURES, associate, contrast
from acquisition.measures.counts import Counts

NAN = float("nan")
# c, c1, c2, N: "of the", a toy table, perfect association, repulsion.
INPUTS = [(3060, 11923, 20765, 414602), (10, 20, 20, 60), (14, 14, 14, 1e6), (2, 1000, 5000, 1e6)]
ORACLES = {
    "mle": (0.007380572, 0.1666667, 1.4e-5, 2e-6),
    "t": (44.52220, 1.054093, 3.741605, -2.121320),
    "pmi": (2.357358, 0.5849625, 16.12421, -1.321928),
    "dice": (0.1872247, 0.5, 1, 6.666667e-4),
    "chi2": (11009.71, 3.75, 1e6, -1.810856),
    "ll": (5983.231, 3.669001, 340.9405, -2.345684),
    "ps": (1940.027, -5.945349, 142.4703, -3.832581),
    "tmi": (0.01040996, 0.04411042, 2.459366e-4, -1.692053e-6),
    "fisher": (1301.224, 1.292337, 73.05955, 0.01773960),
    "z": (100.7846, 1.290994, 999.9860, -1.341641),
    "poisson": (1103.931, 0.8621033, 62.84890, 0.01792229),
    "mi": (0.7096353, 0.1760913, 4.853872, -0.3979400),
    "rel_risk": (0.8161253, 0.3010300, NAN, -0.3992475),
    "rel_risk_smoothed": (0.8161519, 0.2905646, 6.286301, -0.3026414),
    "odds": (0.8755109, 0.4631105, 7.763422, -0.3028603),
    "gmean": (0.1944745, 0.5, 1, 8.944272e-4),
    "local_mi": (7213.514, 5.849625, 225.7390, -2.643856),
    "scp": (0.03782034, 0.25, 1, 8e-7),
    "simple_ll": (5074.361, 1.442635, 284.9411, -2.334837),
    "logdice": (11.58284, 13, 14, 3.449253),
    "npmi": (0.3328637, 0.2262944, 1, -0.06982665),
    "mi3": (25.51599, 7.228819, 23.73892, 0.6780719),
    "dp_fwd": (0.2126788, 0.25, 1, -0.003003003),
    "dp_bwd": (0.1248591, 0.25, 1, -6.030151e-4),
}


def score(name, c, *rest, cuts=None):
    *words, size = rest
    parts = cuts and (lambda: [(np.array([a]), np.array([b])) for a, b in cuts])
    return associate(name, Counts(np.array([c]), np.array(words)[:, None], size, parts))[0]


@pytest.mark.parametrize("name", [name for name, each in MEASURES.items() if each.association])
def test_published_values(name):
    values = [score(name, *each) for each in INPUTS]
    assert values == pytest.approx(ORACLES[name], rel=1e-6, nan_ok=True)


def test_random_tables_agree_with_nltk_and_scipy():
    rng, size = np.random.default_rng(0), 5000
    words = rng.integers(1, 2000, (2, 300))
    c = rng.integers(1, words.min(axis=0) + 1)
    counts, nltk = Counts(c, words, size), BigramAssocMeasures
    for name, oracle in {"ll": nltk.likelihood_ratio, "chi2": nltk.chi_sq, "pmi": nltk.pmi}.items():
        expected = [oracle(k, (a, b), size) for k, a, b in np.vstack([c, words]).T.tolist()]
        assert np.abs(associate(name, counts)) == pytest.approx(
            np.abs(expected), rel=1e-6, abs=1e-6
        )
    tail = -stats.hypergeom.logsf(c - 1, size, *words) / np.log(10)
    assert associate("fisher", counts) == pytest.approx(tail, rel=1e-6, abs=1e-9)
    tail = -stats.poisson.logsf(c - 1, words.prod(axis=0) / size) / np.log(10)
    finite = tail < 250
    assert associate("poisson", counts)[finite] == pytest.approx(tail[finite], rel=1e-6, abs=1e-9)


def test_longer_expressions():
    i_will_be = (5, 2816, 1093, 2535, 414602)
    assert score("ll", *i_will_be, cuts=[(2816, 312), (34, 2535)]) == pytest.approx(2.852443)
    assert score("simple_ll", *i_will_be) == pytest.approx(37.10962)
    assert np.isnan(score("ll", *i_will_be)) and np.isnan(score("chi2", *i_will_be))
    assert score("pmi", 723000, 1.46e9, 4.26e7, 1.23e7, 5.5e10) == pytest.approx(11.481235)


def test_edge_rules():
    unseen = {name: score(name, 0, 10, 20, 1000) for name in ORACLES}
    assert all(
        unseen[n] == 0
        for n in ["mle", "dice", "gmean", "scp", "local_mi", "ps", "poisson", "fisher"]
    )
    assert unseen["npmi"] == -1 and unseen["ll"] < 0
    assert all(np.isnan(unseen[name]) for name in ("t", "pmi", "mi", "mi3", "logdice"))
    assert [name for name in ORACLES if not np.isnan(score(name, 0, 0, 20, 1000))] == ["mle"]
    for name in ("ll", "chi2", "fisher", "odds"):
        assert np.isnan(score(name, 5, 3, 20, 1000))


def test_contrastive_measures():
    expected = {
        "simple_csmw": 134.4959,
        "keyness_ll": 575.3859,
        "log_ratio": 8.965784,
        "simple_maths": 143.5714,
    }
    for name, value in expected.items():
        assert contrast(name, np.array([100]), 5e5, np.array([4]), 1e7)[0] == pytest.approx(value)
    assert contrast("simple_csmw", np.array([100]), 5e5, np.array([0]), 1e7)[0] == pytest.approx(
        672.4794
    )

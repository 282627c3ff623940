"""The table of measures. docs/measures.md gives the formulas."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from acquisition.measures import formulas as f
from acquisition.measures.counts import Counts

DEFAULT_MEASURES = ("mle", "pmi", "t", "dice", "logdice", "ll")


@dataclass(frozen=True)
class Measure:
    """One with neither formula comes from the matches, or from the whole list of candidates."""

    title: str
    explanation: str
    association: Callable[[Counts], np.ndarray] | None = None
    # Takes the count and the size of the corpus, then those of the reference corpus.
    contrast: Callable[[np.ndarray, float, np.ndarray, float], np.ndarray] | None = None
    pairs_only: bool = False
    ascending: bool = False  # the best candidates have the lowest values


MEASURES = {
    "mle": Measure(
        "Relative frequency",
        "How often the expression occurs, as a share of all the words in the corpus.",
        lambda k: k.c / k.size,
    ),
    "pmi": Measure(
        "Pointwise mutual information",
        "How much more often the words meet than chance predicts; it favours rare, long ones.",
        lambda k: k.log_ratio / np.log(2),
    ),
    "t": Measure(
        "t-score",
        "How sure it is that the words meet more often than by chance; it favours frequent ones.",
        lambda k: (k.c - k.expected) / np.sqrt(k.c),
    ),
    "dice": Measure(
        "Dice", "The share of the words' occurrences that fall within this expression.", f.dice
    ),
    "logdice": Measure(
        "logDice",
        "Dice on a scale that ends at 14, comparable between corpora of any size.",
        lambda k: 14 + np.log2(f.dice(k)),
    ),
    "ll": Measure(
        "Log-likelihood",
        "The evidence that the words attract each other, taken at the expression's weakest joint.",
        f.ll,
    ),
    "simple_ll": Measure(
        "Simple log-likelihood",
        "Log-likelihood from word counts alone, so it also suits long expressions with gaps.",
        f.simple_ll,
    ),
    "chi2": Measure(
        "Chi-squared",
        "How far a pair's counts are from independence; it overrates rare pairs.",
        f.chi2,
        pairs_only=True,
    ),
    "fisher": Measure(
        "Fisher's exact test",
        "How unlikely a pair is to be this frequent by chance: 3 means one in a thousand.",
        f.fisher,
        pairs_only=True,
    ),
    "poisson": Measure(
        "Poisson test",
        "Like Fisher's test, as an approximation that works for any length.",
        f.poisson,
    ),
    "ps": Measure(
        "Poisson-Stirling",
        "A quick approximation of the Poisson test that balances frequency and surprise.",
        lambda k: f.times(k.c, k.log_ratio - 1),
    ),
    "z": Measure(
        "z-score",
        "How many standard deviations the frequency lies above chance.",
        lambda k: (k.c - k.expected) / np.sqrt(k.expected),
    ),
    "tmi": Measure(
        "True mutual information",
        "How many bits one word's presence or absence tells about the other's.",
        lambda k: f.ll(k) / (2 * k.size * np.log(2)),
        pairs_only=True,
    ),
    "mi": Measure(
        "Mutual information (UCS)",
        "Pointwise mutual information in powers of ten; it ranks the same.",
        lambda k: k.log_ratio / np.log(10),
    ),
    "mi3": Measure(
        "MI3",
        "Mutual information with the frequency cubed, which holds rare expressions back.",
        lambda k: k.log_ratio / np.log(2) + 2 * np.log2(k.c),
    ),
    "local_mi": Measure(
        "Local mutual information",
        "Pointwise mutual information multiplied by frequency.",
        lambda k: f.times(k.c, k.log_ratio / np.log(2)),
    ),
    "npmi": Measure(
        "Normalised PMI",
        "Pointwise mutual information scaled from -1 (never together) to 1 (always together).",
        f.npmi,
    ),
    "gmean": Measure(
        "Geometric mean",
        "Frequency against the geometric mean of the words' own; 1 if they never part.",
        lambda k: k.c / np.exp(np.log(k.words).mean(axis=0)),
    ),
    "scp": Measure(
        "Glue (SCP)",
        "How well each part of the expression predicts the rest; LocalMaxs ranks by it.",
        f.scp,
    ),
    "odds": Measure(
        "Odds ratio",
        "How much one word of a pair raises the odds of the other, in powers of ten.",
        f.odds,
        pairs_only=True,
    ),
    "rel_risk": Measure(
        "Relative risk",
        "How much likelier the first word is before the second than elsewhere, in powers of ten.",
        f.rel_risk,
        pairs_only=True,
    ),
    "rel_risk_smoothed": Measure(
        "Relative risk, smoothed",
        "Relative risk that is also defined for words that only occur together.",
        lambda k: f.rel_risk(k, 0.5),
        pairs_only=True,
    ),
    "dp_fwd": Measure(
        "ΔP forward",
        "How much seeing the first word raises the probability of the second.",
        lambda k: f.delta_p(k.table, k.table.first, k.table.second),
        pairs_only=True,
    ),
    "dp_bwd": Measure(
        "ΔP backward",
        "How much seeing the second word raises the probability of the first.",
        lambda k: f.delta_p(k.table, k.table.second, k.table.first),
        pairs_only=True,
    ),
    "c_value": Measure(
        "C-value",
        "Frequency weighted by length, less the uses inside longer candidates; made for terms.",
    ),
    "nc_value": Measure(
        "NC-value", "C-value, raised for candidates that stand beside the same words as top terms."
    ),
    "entropy": Measure(
        "Variation entropy",
        "How much the forms, gaps and word order vary; 0 is a fixed expression.",
        ascending=True,
    ),
    "relative_entropy": Measure(
        "Relative variation entropy",
        "How evenly the attested variants are used, from near 0 (one dominates) to 1.",
        ascending=True,
    ),
    "documents": Measure("Documents", "In how many documents the expression occurs."),
    "keyness_ll": Measure(
        "Keyness",
        "The evidence that the expression is commoner here than in the reference corpus.",
        contrast=f.keyness_ll,
    ),
    "log_ratio": Measure(
        "Log ratio",
        "How much commoner it is here than in the reference corpus: each point is a doubling.",
        contrast=f.log_ratio,
    ),
    "simple_maths": Measure(
        "Simple maths",
        "Frequency per million here over that in the reference corpus, with 1 added to each.",
        contrast=lambda c, size, k, other: (1e6 * c / size + 1) / (1e6 * k / other + 1),
    ),
    "simple_csmw": Measure(
        "Contrastive selection",
        "High for expressions that are frequent here and rare in the reference corpus.",
        contrast=lambda c, size, k, other: np.log2(c + 1) * (c + 1) / (k + 1),
    ),
}


def associate(name: str, counts: Counts) -> np.ndarray:
    """An association measure's values; NaN where it is undefined."""
    measure = MEASURES[name]
    assert measure.association
    if (measure.pairs_only and counts.n != 2) or (counts.n == 1 and name != "mle"):
        return np.full(len(counts.c), np.nan)
    with np.errstate(all="ignore"):
        return _defined(measure.association(counts))


def contrast(name: str, c: np.ndarray, size: float, k: np.ndarray, other_size: float) -> np.ndarray:
    """A contrastive measure's values, from the counts here and in the reference."""
    formula = MEASURES[name].contrast
    assert formula
    with np.errstate(all="ignore"):
        return _defined(formula(np.asarray(c, float), size, np.asarray(k, float), other_size))


def _defined(values: np.ndarray) -> np.ndarray:
    values[np.isinf(values)] = np.nan
    return values

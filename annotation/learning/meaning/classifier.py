"""A linear classifier over vectors, tested on words that it was not trained on."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np
from scipy.special import softmax
from sklearn.metrics import f1_score

from annotation.learning.linear import logistic
from workspace.errors import InputError
from workspace.wording import gettext as _

MIN_EXAMPLES = 20
MAX_EXAMPLES = 50_000
MAX_LABELS = 100
FOLDS = 3
# Rare labels are weighted up by this power of their rarity: halfway to balance.
BALANCE = 0.5

Split = tuple[np.ndarray, np.ndarray]


class Score(TypedDict):
    split: str
    examples: int
    accuracy: float
    weighted_f1: float
    majority_accuracy: float  # of always giving the training examples' commonest label
    majority_f1: float


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    weights: np.ndarray  # [label, input], with the intercept last
    encoder: str

    def probabilities(self, inputs: np.ndarray) -> np.ndarray:
        return softmax(inputs @ self.weights[:, :-1].T + self.weights[:, -1], axis=1)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return np.array(self.labels)[self.probabilities(inputs).argmax(axis=1)]

    def save(self, folder: Path) -> None:
        np.save(folder / "weights.npy", self.weights)
        (folder / "classifier.json").write_text(json.dumps([self.labels, self.encoder]))

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        labels, encoder = json.loads((folder / "classifier.json").read_text())
        return cls(labels, np.load(folder / "weights.npy"), encoder)


def check_labels(labels: Sequence[str], name: str) -> None:
    if not MIN_EXAMPLES <= len(labels) <= MAX_EXAMPLES:
        cause = _(
            "training takes {min_examples} to {most:,} labelled examples",
            min_examples=MIN_EXAMPLES,
            most=MAX_EXAMPLES,
        )
        raise InputError(
            _("{cause}, and there are {count:,}", cause=cause, count=len(labels)), name
        )
    if not 2 <= len(set(labels)) <= MAX_LABELS:
        cause = _("training takes 2 to {most} different labels", most=MAX_LABELS)
        raise InputError(
            _("{cause}, and there are {count:,}", cause=cause, count=len(set(labels))), name
        )


def one_spelling(labels: Sequence[str], known: Sequence[str] = ()) -> np.ndarray:
    """Labels that differ only in letter case are one."""
    spellings: dict[str, str] = {}
    for label in (*known, *labels):
        spellings.setdefault(label.casefold(), label)
    return np.array([spellings[label.casefold()] for label in labels])


def train(inputs: np.ndarray, labels: np.ndarray, strength: float, encoder: str = "") -> Classifier:
    names, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    weights = np.zeros((len(names), inputs.shape[1] + 1), np.float32)
    if len(names) > 1:
        rarity = counts[codes] ** -BALANCE
        fitted = np.column_stack(logistic(inputs, codes, strength, rarity / rarity.mean()))
        weights[-len(fitted) :] = fitted
    return Classifier(names.tolist(), weights, encoder)


def splits(*groupings: Sequence[object]) -> Iterator[Split]:
    """Folds in which training and test share no value of any grouping. Straddlers are left out."""
    values = sorted({str(value) for grouping in groupings for value in grouping})
    fold_of = dict(zip(values, np.random.default_rng(0).permutation(len(values)), strict=True))
    folds = np.array([[fold_of[str(value)] % FOLDS for value in each] for each in groupings])
    for fold in range(FOLDS):
        training, test = (folds != fold).all(axis=0), (folds == fold).all(axis=0)
        if training.any() and test.any():
            yield np.flatnonzero(training), np.flatnonzero(test)


def cross_validate(
    name: str, inputs: np.ndarray, labels: np.ndarray, folds: Sequence[Split], strength: float
) -> Score | None:
    if not folds:
        return None
    guesses = [train(inputs[a], labels[a], strength).predict(inputs[b]) for a, b in folds]
    usual = [np.full(len(b), commonest(labels[a])) for a, b in folds]
    truth = np.concatenate([labels[b] for _, b in folds])
    return score(name, truth, np.concatenate(guesses), np.concatenate(usual))


def commonest(labels: np.ndarray) -> str:
    return Counter(labels.tolist()).most_common(1)[0][0]


def score(name: str, truth: np.ndarray, guesses: np.ndarray, usual: np.ndarray) -> Score:
    return Score(
        split=name,
        examples=len(truth),
        accuracy=float((guesses == truth).mean()),
        weighted_f1=float(f1_score(truth, guesses, average="weighted")),
        majority_accuracy=float((usual == truth).mean()),
        majority_f1=float(f1_score(truth, usual, average="weighted")),
    )

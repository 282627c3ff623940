"""The relation between a compound's modifier and its head, in any inventory of labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction import FeatureHasher

from annotation.learning.encoder import Encoder, load_encoder, unit
from annotation.learning.interface import Findings, Materials, Subject, Suggestion
from annotation.learning.meaning.classifier import Classifier
from annotation.learning.meaning.examples import Example
from annotation.learning.meaning.probing import learn
from workspace.progress import Progress, unreported
from workspace.wording import gettext_noop

STRENGTH = 3.0
ENDING_SCALE = 0.25
SHOWN = 3


def _ends(examples: Sequence[Example]) -> list[list[Any]]:
    return [[each.words[each.target[end]].casefold() for each in examples] for end in (0, -1)]


def describe(
    encoder: Encoder, examples: Sequence[Example], progress: Progress = unreported
) -> np.ndarray:
    """The vectors of the first and the last word, alone and in the compound; their endings."""
    compounds = [each.phrase.split() for each in examples]
    inside = encoder.spans(compounds, [[[0], [len(each) - 1]] for each in compounds], progress)
    alone = [encoder.texts(words) for words in _ends(examples)]
    endings = [
        [f"{end} {word[-letters:]}" for end, word in enumerate(pair) for letters in (2, 3, 4)]
        for pair in zip(*_ends(examples), strict=True)
    ]
    hasher = FeatureHasher(256, input_type="string", alternate_sign=False, dtype=np.float32)
    hashed = ENDING_SCALE * hasher.transform(endings).toarray()
    return np.hstack([*alone, *unit(inside).transpose(1, 0, 2), hashed])


def study(materials: Materials, folder: Path, progress: Progress) -> Findings:
    def groupings(examples: Sequence[Example]) -> dict[str, list[list[Any]]]:
        # A random split rewards remembering words, so both are shown.
        phrases = [each.phrase for each in examples]
        return {gettext_noop("unseen words"): _ends(examples), gettext_noop("random"): [phrases]}

    return Findings(learn(materials, folder, progress, describe, STRENGTH, groupings)[1])


def likeliest(folder: Path, compounds: Sequence[str]) -> list[list[Suggestion]]:
    model = Classifier.load(folder)
    examples = [Example(words, list(range(len(words)))) for words in map(str.split, compounds)]
    return [
        [
            Suggestion("relation", model.labels[n], round(float(row[n]), 4))
            for n in np.argsort(-row)[:SHOWN]
        ]
        for row in model.probabilities(describe(load_encoder(model.encoder), examples))
    ]


def suggest(folder: Path, subject: Subject) -> list[Suggestion]:
    is_compound = subject.key.count(" ") == 1 and set(subject.pos.split()) <= {"NOUN", "PROPN"}
    return likeliest(folder, [subject.key])[0] if is_compound else []

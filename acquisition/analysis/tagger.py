"""A conditional random field that learns universal tags from any tagged corpus."""

import tempfile
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import pycrfsuite

from acquisition.analysis.dictionary import dictionary_for
from acquisition.analysis.shapes import tag_by_shape
from acquisition.languages import Language
from workspace.progress import Progress

_ITERATIONS = 50
_TRAINING = {"c1": 0.02, "c2": 0.05, "max_iterations": _ITERATIONS}
_OUTSIDE: tuple[list[str], str, str, str] = ([], "<>", "<>", "<>")


class Features:
    def __init__(self, language: Language) -> None:
        self.language, self.dictionary = language, dictionary_for(language)
        self._of_word = lru_cache(maxsize=2**17)(self._describe)

    def __call__(self, words: Sequence[str]) -> list[list[str]]:
        described = [_OUTSIDE, _OUTSIDE, *map(self._of_word, words), _OUTSIDE, _OUTSIDE]
        rows = []
        for place in range(2, len(described) - 2):
            far_left, left, (own, word, _, shape), right, far_right = described[
                place - 2 : place + 3
            ]
            rows.append(
                [
                    *own,
                    *(f"-2={far_left[1]}", f"-1={left[1]}", f"+1={right[1]}", f"+2={far_right[1]}"),
                    *(f"-1e={left[2]}", f"+1e={right[2]}", f"shapes={left[3]} {shape} {right[3]}"),
                    *(f"-1,0={left[1]} {word}", f"0,+1={word} {right[1]}"),
                ]
            )
        return rows

    def _describe(self, written: str) -> tuple[list[str], str, str, str]:
        """The word's own features, and the spelling, ending and shape that its neighbours see."""
        kinds = (
            "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c
            for c in written
        )
        shape = "".join(kind for kind, _ in groupby(kinds))[:4]
        by_shape = tag_by_shape(written)
        word = (
            f"<{by_shape}{shape[0]}>" if by_shape in ("X", "NUM") else self.language.fold(written)
        )
        lemma = self.language.fold(self.dictionary.lemma(written)) if by_shape is None else word
        own = [
            *("bias", f"w={word}", f"shape={shape}", f"class={by_shape}", f"l={lemma}"),
            f"le={lemma[-2:]} {word[-2:]}",
            f"known={self.dictionary.knows(word)} {lemma == word} {shape[0]}",
            *(f"s={word[-size:]}" for size in range(1, min(len(word), 6))),
            *(f"p={word[:size]}" for size in range(1, min(len(word), 4))),
        ]
        return own, word, word[-3:], shape


class Tagger:
    def __init__(self, model: bytes, language: Language) -> None:
        self._model = model  # CRFsuite reads from these bytes for as long as it is open
        self._features = Features(language)
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)

    def tag(self, words: Sequence[str]) -> list[str]:
        return list(self._crf.tag(self._features(words)))


def train_tagger(
    sentences: Sequence[tuple[Sequence[str], Sequence[str]]], language: Language, progress: Progress
) -> bytes:
    """A model for `Tagger`, from pairs of words and their tags."""

    class Trainer(pycrfsuite.Trainer):
        stop: BaseException | None = None

        def message(self, message: str) -> None:
            if self.logparser.feed(message) == "iteration" and self.stop is None:
                try:
                    progress(0.1 + 0.9 * len(self.logparser.iterations) / _ITERATIONS)
                except BaseException as stop:  # CRFsuite cannot be interrupted from here
                    self.stop = stop

    features, trainer = Features(language), Trainer("lbfgs", _TRAINING)
    for number, (words, tags) in enumerate(sentences):
        trainer.append(features(words), tags)
        progress(0.1 * number / len(sentences))
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(Path(folder, "model")))
        if trainer.stop:
            raise trainer.stop
        return Path(folder, "model").read_bytes()

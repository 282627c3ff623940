"""Analysing imported headwords and listed expressions like corpus text, so that their keys meet."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from acquisition.analysis import load_analyser
from acquisition.languages import Language
from workspace.text import normalise


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str  # empty where the language has no tagger


def analyse_headwords(
    texts: Sequence[str], language: Language, analyser: str | None = None
) -> list[list[Word]]:
    """The words of each text; none for a text that is empty."""
    back_end = load_analyser(analyser, language)
    forms = [
        [piece.word for sentence in back_end.sentences(normalise(text)) for piece in sentence]
        for text in texts
    ]
    layers = back_end.annotate([words for words in forms if words])
    flat = [form for words in forms for form in words]
    analysed = (
        Word(form, str(lemma or form), str(upos or ""))
        for form, lemma, upos in zip(
            flat, layers.get("lemma", flat), layers.get("upos", [""] * len(flat)), strict=True
        )
    )
    return [list(islice(analysed, len(words))) for words in forms]

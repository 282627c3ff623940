"""The interface of every back end, and the plainest of them."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from acquisition.analysis.dictionary import dictionary_for
from acquisition.analysis.tokeniser import Sentence, Tokeniser
from acquisition.languages import Language

# Block columns by name, each with one value for every word of the sentences, in order.
Layers: TypeAlias = dict[str, list[str | None] | list[str] | list[int]]


class Analyser:
    """Sentences, words and dictionary lemmas, for any language that has spaces between words."""

    title = "Words and dictionary lemmas"
    segments = False  # whether it finds words in text written without spaces
    # Statistical models learnt what capitals mean from text as it is written.
    wants_written_case = False

    def __init__(self, language: Language) -> None:
        self.language = language
        self.tokeniser = Tokeniser(language)
        self.dictionary = dictionary_for(language)

    def sentences(self, paragraph: str) -> Iterator[Sentence]:
        return self.tokeniser.sentences(paragraph)

    def annotate(self, sentences: Sequence[Sequence[str]]) -> Layers:
        return {"lemma": [self.dictionary.lemma(word) for words in sentences for word in words]}

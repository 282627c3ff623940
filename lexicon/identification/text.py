"""Some sentences of a corpus, laid end to end between boundaries."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from acquisition.corpus.arrays import ranges, translate
from acquisition.corpus.index import Corpus

TAGS = (
    *("", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
BATCH_WORDS = 1_200_000


def tag_set(*tags: str) -> int:
    """A set of universal tags, as the bits that `Text.tags` gives."""
    return sum(1 << TAGS.index(tag) for tag in tags)


FUNCTION_WORDS = tag_set("ADP", "DET", "PRON", "PART", "AUX", "PUNCT", "CCONJ", "SCONJ")


class Text:
    """A position here counts from the boundary before the first of `sentences`."""

    def __init__(self, corpus: Corpus, sentences: np.ndarray) -> None:
        self.corpus, self.sentences = corpus, sentences
        self.parsed = "head" in corpus.layers
        self.tagged = "upos" in corpus.layers
        starts, self.lengths = corpus.extent(sentences)
        self.starts = np.cumsum(self.lengths + 1) - self.lengths
        self.size = int(self.starts[-1] + self.lengths[-1] + 1)
        self._places: slice | np.ndarray = slice(starts[0] - 1, starts[0] - 1 + self.size)
        if (np.diff(sentences) != 1).any():
            self._places = np.append(0, ranges(starts, self.lengths + 1))
        self._columns: dict[str, np.ndarray] = {}

    def column(self, name: str) -> np.ndarray:
        if name not in self._columns:
            self._columns[name] = self.corpus.column(name)[self._places]
        return self._columns[name]

    @cached_property
    def keys(self) -> np.ndarray:
        """Each word's place among the corpus's folded lemmas."""
        lemmas = self.column("lemma")
        return translate(self.corpus.keys().value_of.astype(lemmas.dtype), lemmas)

    def rows(self, positions: np.ndarray) -> np.ndarray:
        """The place in `sentences` of each word's sentence."""
        return np.searchsorted(self.starts, positions, "right") - 1

    def tags(self, positions: np.ndarray) -> np.ndarray:
        """One bit for each word's universal tag; see `tag_set`."""
        if not self.tagged:
            return np.ones(positions.shape, np.int32)
        return self._tag_bits.take(self.column("upos").take(positions))

    def heads(self, positions: np.ndarray) -> np.ndarray:
        """The position of each word's head, or 0."""
        if not self.parsed:
            return np.zeros_like(positions)
        distances = self.column("head").take(positions)
        return (positions + distances) * (distances != 0)

    def fits(self, layer: str, pattern: str, positions: np.ndarray) -> np.ndarray:
        """Whether a regular expression is found in each word's value."""
        if layer not in self.corpus.layers:
            return np.zeros(positions.shape, bool)
        table = self.corpus.keep(
            ("fits", layer, pattern),
            lambda: self.corpus.vocabulary(layer).str.contains(pattern).to_numpy(),
        )
        return table.take(self.column(layer).take(positions))

    def values(self, layer: str, positions: np.ndarray) -> pl.Series:
        if not self.corpus.stores(layer):
            return pl.repeat("", len(positions), eager=True)
        return self.corpus.vocabulary(layer).gather(self.column(layer)[positions])

    def positions(self, row: int) -> np.ndarray:
        """Those of one sentence's words."""
        return np.arange(self.starts[row], self.starts[row] + self.lengths[row])

    @cached_property
    def _tag_bits(self) -> np.ndarray:
        names = self.corpus.vocabulary("upos")
        return np.array([tag_set(name if name in TAGS else "") for name in names], np.int32)


def batches(corpus: Corpus, words: int = BATCH_WORDS) -> Iterator[Text]:
    """The whole corpus, in stretches that keep memory flat."""
    bounds = np.linspace(0, corpus.size, -(-corpus.size // words), endpoint=False).astype(int)
    cuts = np.unique(np.searchsorted(corpus.sentence_starts, bounds))
    for first, end in zip(cuts, [*cuts[1:], corpus.sentence_count], strict=True):
        if first < end:
            yield Text(corpus, np.arange(first, end))

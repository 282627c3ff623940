"""Testing many words at once. Text is only ever compared on a vocabulary, never on tokens."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import among, gather, ranges
from acquisition.corpus.index import Corpus
from acquisition.patterns import syntax as s

Positions = np.ndarray | slice
_SPECIAL = frozenset(r"\.+*?()[]{}^$")


def _unaccented(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.normalize("NFC")


def accepts(test: s.Value, values: pl.Series) -> np.ndarray:
    """Which of these texts pass. Polars' regular expressions run in linear time."""
    text = unicodedata.normalize("NFC", test.text)
    if test.ignore_accents:
        text, values = _unaccented(pl.Series([text]))[0], _unaccented(values)
    if not test.ignore_case and (test.literal or _SPECIAL.isdisjoint(text)):
        return values.is_in([text] if test.literal else text.split("|")).to_numpy(writable=True)
    regex = pl.escape_regex(text) if test.literal else text
    flags = "(?is)" if test.ignore_case else "(?s)"
    return values.str.contains(f"{flags}^(?:{regex})$").to_numpy(writable=True)


class Tester:
    """Evaluates conditions on one corpus, remembering what each accepts of its vocabulary."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.table = lru_cache(maxsize=256)(self._table)

    @staticmethod
    def of(corpus: Corpus) -> "Tester":
        return corpus.keep("tester", lambda: Tester(corpus))

    def _table(self, test: s.Value) -> tuple[np.ndarray, np.ndarray]:
        """For each code whether it passes, and the codes that do."""
        values = self.corpus.vocabulary(test.layer)
        table = accepts(test, values)
        table[layout.MISSING] |= test.text == "_"
        table[layout.BOUNDARY] = False
        return table, np.flatnonzero(table)

    def frequency(self, condition: s.Condition) -> int:
        """At most how many words pass."""
        match condition:
            case s.Value(layer):
                codes = self.table(replace(condition, column=None))[1]
                return int(self.corpus.counts(layer)[codes].sum())
            case s.All(conditions) if conditions:
                return min(map(self.frequency, conditions))
        return self.corpus.words

    def words(
        self, condition: s.Condition, at: Positions, labels: Mapping[str, np.ndarray] | None = None
    ) -> np.ndarray:
        """Whether a word that meets the condition stands at each position."""
        labels = labels or {}
        match condition:
            case s.Value(layer):
                codes = gather(self.corpus.column(layer), at)
                return among(codes, *self.table(replace(condition, column=None)))
            case s.All(()):
                return gather(self.corpus.any_layer, at) != layout.BOUNDARY
            case s.All(conditions):
                first, *rest = sorted(conditions, key=self.frequency)
                result = self.words(first, at, labels)
                for other in rest:
                    rows = np.flatnonzero(result)
                    known = {name: places[rows] for name, places in labels.items()}
                    result[rows] = self.words(other, select(at, rows), known)
                return result
            case s.AnyOf(conditions):
                return np.logical_or.reduce([self.words(each, at, labels) for each in conditions])
            case s.Not(inner):
                return ~self.words(inner, at, labels) & self.words(s.ANY_WORD, at)
        positions = np.arange(at.start, at.stop) if isinstance(at, slice) else at
        return self._relation(condition, positions, labels) & self.words(s.ANY_WORD, at)

    def _relation(
        self, condition: s.Condition, at: np.ndarray, labels: Mapping[str, np.ndarray]
    ) -> np.ndarray:
        match condition:
            case s.At(label, inner) if label in labels:
                return self.words(inner, labels[label], labels)
            case s.DependsOn(label) if label in labels:
                distances = self.corpus.column("head")[at]
                return (distances != 0) & (at + distances == labels[label])
            case s.Same(layer, label, other) if label in labels:
                own = self._compared(condition, layer, at)
                return own == self._compared(condition, other, labels[label])
            case s.Related("head", inner):
                distances = self.corpus.column("head")[at]
                return (distances != 0) & self.words(inner, at + distances, labels)
            case s.Related(_, inner):
                rows, children = self.children(at, s.ANY_WORD if s.labels_used(inner) else inner)
                if s.labels_used(inner):
                    known = {name: places[rows] for name, places in labels.items()}
                    rows = rows[self.words(inner, children, known)]
                return np.bincount(rows, minlength=len(at)) > 0
        return np.zeros(len(at), bool)  # the label is on a part that did not match

    def _compared(self, test: s.Same, layer: str, at: np.ndarray) -> np.ndarray:
        """Numbers that are equal where the texts are."""
        corpus = self.corpus
        codes = corpus.column(layer)[at]
        if test.layer == test.other_layer and not (test.ignore_case or test.ignore_accents):
            return codes

        def hashes() -> np.ndarray:
            values = corpus.vocabulary(layer)
            if test.ignore_case:
                folded, places = corpus.folded(layer)
                values = folded.gather(places)
            return (_unaccented(values) if test.ignore_accents else values).hash().to_numpy()

        return corpus.keep(("hashes", layer, test.ignore_case, test.ignore_accents), hashes)[codes]

    def children(self, heads: np.ndarray, condition: s.Condition) -> tuple[np.ndarray, np.ndarray]:
        """The dependents that meet a condition: the row in `heads` of each, and its position."""
        corpus = self.corpus
        if not len(heads):
            return heads, heads
        starts, lengths = corpus.extent(corpus.sentence_of(np.array([heads.min(), heads.max()])))
        around: Positions = slice(int(starts[0]), int(starts[1] + lengths[1]))
        if len(heads) * 200 < starts[1] - starts[0]:
            around = ranges(*corpus.extent(np.unique(corpus.sentence_of(heads))))
        children = select(around, np.flatnonzero(self.words(condition, around)))
        distances = corpus.column("head")[children]
        children = children[distances != 0]
        pairs = pl.DataFrame({"head": children + distances[distances != 0], "child": children})
        found = pl.DataFrame({"head": heads}).with_row_index("row")
        found = found.join(pairs, on="head", maintain_order="left_right")
        return found["row"].to_numpy().astype(np.int64), found["child"].to_numpy()


def select(at: Positions, rows: np.ndarray) -> np.ndarray:
    return rows + at.start if isinstance(at, slice) else at.take(rows)

"""Possible occurrences, each with what speaks for and against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

REASONS = {
    "listed": "It is in the lexicon",
    "length": "It has more than two words",
    "gap": "Other words intervene",
    "parse": "How the parse joins its words",
    "shape": "What intervenes is usual for such an expression",
    "spelling": "A word is not in the headword's form",
    "record": "How often annotators confirmed this entry",
    "learned": "What was learned from annotated text",
}
NO_ENTRY = -1


@dataclass
class Matches:
    """`words` holds the positions of all the matches end to end, and `sizes` how many each has."""

    words: np.ndarray
    sizes: np.ndarray
    entry: np.ndarray  # a place in the list of entries, or NO_ENTRY
    category: np.ndarray  # a place in a model's categories, or -1
    prior: np.ndarray
    supports: np.ndarray  # a column for each of REASONS

    @classmethod
    def of(
        cls,
        words: np.ndarray,
        entry: np.ndarray,
        prior: np.ndarray,
        category: np.ndarray | None = None,
        **supports: np.ndarray | float,
    ) -> "Matches":
        """Matches of one length, from a row of first words, a row of second words and so on."""
        size, count = words.shape
        table = np.zeros((count, len(REASONS)), np.float32, order="F")
        for reason, values in supports.items():
            table[:, list(REASONS).index(reason)] = values
        category = np.full(count, -1) if category is None else category
        return cls(words.T.ravel(), np.full(count, size), entry, category, prior, table)

    @classmethod
    def joined(cls, parts: Sequence["Matches"]) -> "Matches":
        none = np.zeros(0, np.int64)
        parts = parts or [cls.of(none[None], none, none)]
        names = cls.__dataclass_fields__
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def first(self) -> np.ndarray:
        return self.words[self.starts]

    @cached_property
    def last(self) -> np.ndarray:
        return self.words[self.starts + self.sizes - 1]

    def positions(self, match: int) -> np.ndarray:
        return self.words[self.starts[match] : self.starts[match] + self.sizes[match]]

"""Vectors for words and expressions from a corpus: positive PMI of neighbours, reduced by SVD."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from acquisition.corpus import layout
from acquisition.corpus.keys import Keys
from annotation.learning.encoder import unit
from annotation.learning.occurrences import sampled_shards
from workspace.errors import InputError
from workspace.wording import gettext as _

WINDOW = 3
DIMENSIONS = 100
MAX_WORDS = 30_000
MAX_CONTEXTS = 3_000
MIN_WORD_COUNT = 5
MIN_VOCABULARY = 20
# Raising contexts' counts to this power keeps PMI from favouring the rare ones.
SMOOTHING = 0.75


def common_words(keys: Keys, most: int) -> np.ndarray:
    """The keys of the commonest words that have a letter in them."""
    counts = keys.counts * keys.values.str.contains(r"\p{L}").to_numpy()
    counts[: layout.FIRST_VALUE] = 0
    best = np.argsort(-counts, kind="stable")[:most]
    return best[counts[best] >= MIN_WORD_COUNT]


class Space:
    def __init__(self, keys: Keys) -> None:
        self.keys, self.words = keys, common_words(keys, MAX_WORDS)
        if len(self.words) < MIN_VOCABULARY:
            raise InputError(_("This corpus is too small to train vectors on. Use an encoder."))
        self.row_of = np.full(keys.size, -1, np.int32)
        self.row_of[self.words] = np.arange(len(self.words))
        self.width = min(len(self.words), MAX_CONTEXTS)
        self.counts = sparse.csr_matrix((len(self.words), self.width), dtype=np.float32)
        for shard in sampled_shards(keys.corpus):
            rows = self.row_of[keys.at(shard)]
            found = np.flatnonzero(rows >= 0)
            self.counts += self.contexts(rows[found], found[:, None] + shard.start, len(self.words))
        smoothed = (np.asarray(self.counts.sum(axis=0)).ravel() + 1) ** SMOOTHING
        self._background = smoothed / smoothed.sum()
        size = min(DIMENSIONS, self.width // 2)
        _left, strengths, axes = randomized_svd(
            self._ppmi(self.counts), size, n_iter=3, random_state=0
        )
        self._projection = (axes.T / np.sqrt(strengths + 1e-6)).astype(np.float32)

    def contexts(self, rows: np.ndarray, positions: np.ndarray, height: int) -> sparse.csr_matrix:
        """Count, for each row, the words before the first and after the last of its positions."""
        total = sparse.csr_matrix((height, self.width), dtype=np.float32)
        for edge, direction in [(positions[:, 0], -1), (positions[:, -1], 1)]:
            for which, columns in self._neighbours(edge, direction):
                ones = np.ones(len(which), np.float32)
                total += sparse.csr_matrix((ones, (rows[which], columns)), total.shape)
        return total

    def vectors(self, counts: sparse.csr_matrix) -> np.ndarray:
        """Unit vectors; zero for a row with no counts."""
        return unit(self._ppmi(counts) @ self._projection)

    def expression_vectors(
        self, rows: np.ndarray, positions: np.ndarray, words: np.ndarray
    ) -> tuple[np.ndarray, Sequence[np.ndarray]]:
        """Those of expressions, and of each of their `words` as it is used everywhere else."""
        parts = []
        for place, word in enumerate(self.row_of[words].T):
            inside = self.contexts(rows, positions[:, [place]], len(words))
            elsewhere = (self.counts[word] - inside).maximum(0)
            uses = self.keys.counts[words[:, place]] - np.bincount(rows, minlength=len(words))
            parts.append(
                self.vectors(elsewhere) * ((word >= 0) & (uses >= MIN_WORD_COUNT))[:, None]
            )
        return self.vectors(self.contexts(rows, positions, len(words))), parts

    def _neighbours(self, edge: np.ndarray, step: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        alive = np.arange(len(edge))
        for distance in range(1, WINDOW + 1):
            found = self.keys.at(edge[alive] + step * distance)
            columns = self.row_of[found]
            counted = (columns >= 0) & (columns < self.width)
            yield alive[counted], columns[counted]
            alive = alive[found != layout.BOUNDARY]

    def _ppmi(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        scores = counts.copy()
        scores.eliminate_zeros()
        totals = np.repeat(np.asarray(scores.sum(axis=1)).ravel(), np.diff(scores.indptr))
        scores.data = np.log(scores.data / totals / self._background[scores.indices]).clip(0)
        scores.eliminate_zeros()
        return scores

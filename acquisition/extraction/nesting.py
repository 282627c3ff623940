"""Candidates that stand inside longer candidates."""

from collections.abc import Mapping

import numpy as np

from acquisition.corpus.arrays import Lookup, changes, extend, fingerprint, group


class Nesting:
    """Candidates are numbered through all lengths, shortest first."""

    def __init__(self, words: Mapping[int, np.ndarray], freq: np.ndarray) -> None:
        self.freq = freq
        sizes = [each.shape[1] for each in words.values()]
        self.lengths = np.repeat(np.array(list(words), int), sizes)
        firsts = dict(zip(words, np.cumsum([0, *sizes]).tolist(), strict=False))
        lookups = {n: Lookup(fingerprint(words[n])) for n in list(words)[:-1]}
        # For each length of container, longest first: the inner and the outer of each pair.
        self.pairs: list[tuple[np.ndarray, np.ndarray]] = []
        for n in reversed(list(words)[1:]):
            codes = []
            for start in range(n):
                prints = None
                for length in range(1, min(n - start, n - 1) + 1):
                    prints = extend(prints, words[n][start + length - 1])
                    if length in lookups:
                        inner = lookups[length].find(prints).astype(np.int64)
                        outer = np.flatnonzero(inner >= 0)
                        codes.append((inner[outer] + firsts[length]) << 32 | outer + firsts[n])
            pairs = np.sort(np.concatenate(codes))
            pairs = pairs[changes(pairs)]
            self.pairs.append((pairs >> 32, pairs & 0xFFFFFFFF))

    def c_value(self) -> np.ndarray:
        """C-value (Frantzi, Ananiadou and Mima 2000). One word is weighted like two."""
        nested, containers = np.zeros(len(self.freq)), np.zeros(len(self.freq))
        for inner, outer in self.pairs:
            nested += np.bincount(inner, (self.freq - nested)[outer], len(nested))
            containers += np.bincount(inner, minlength=len(nested))
        weights = np.log2(np.maximum(self.lengths, 2))
        return weights * (self.freq - nested / np.maximum(containers, 1))

    def containers(self) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's most frequent container (the longest of equals) or -1, and its share."""
        best, count = np.full(len(self.freq), -1), np.zeros(len(self.freq), np.int64)
        for inner, outer in self.pairs:
            if len(inner):
                most = int(self.freq.max())
                rows, _ = group([(inner, len(best)), (most - self.freq[outer], most + 1)])
                rows = rows[changes(inner[rows])]
                rows = rows[self.freq[outer[rows]] > count[inner[rows]]]
                best[inner[rows]], count[inner[rows]] = outer[rows], self.freq[outer[rows]]
        return best, np.where(best >= 0, np.minimum(count / self.freq, 1), np.nan)

"""Finding many sequences of codes at once, with gaps and in other orders.

All the matches that have reached the same depth of the trie advance together, as arrays.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from acquisition.corpus.arrays import bits, ranges
from lexicon.identification.text import Text

MAX_REORDERED_WORDS = 6
# Later words keep one spelling, for each further choice multiplies a sequence's paths.
MAX_WORDS_WITH_CHOICES = 6


class Found(NamedTuple):
    """Matches of one length. `words` has a row for their first words, their second, and so on."""

    words: np.ndarray
    sequence: np.ndarray
    reordered: np.ndarray


@dataclass
class _Level:
    edges: np.ndarray  # parent × alphabet + code, ascending; an edge's place names its node
    reach: np.ndarray  # for each node: 0 if it is a leaf, else 1 + the longest gap below it
    first_end: np.ndarray  # where each node's stretch of `ends` begins
    ends: np.ndarray  # the paths that end on this level, by node
    # A sieve rules out most steps at the price of one addition and one look-up.
    sieve: np.ndarray
    offsets: np.ndarray  # for each parent: what to add to a code to get its place in the sieve


class Trie:
    """`choices` has a row for each word of each sequence: the codes that it accepts, or 0."""

    def __init__(
        self,
        sizes: np.ndarray,
        choices: np.ndarray,
        gaps: np.ndarray,
        reorders: np.ndarray,
        alphabet: int,
    ) -> None:
        self.alphabet, self.count = alphabet, len(sizes)
        self.sequence, words = _in_every_order(sizes, reorders)
        sizes, gaps = sizes[self.sequence], gaps[self.sequence]
        starts = np.cumsum(sizes) - sizes
        self.levels: list[_Level] = []
        paths, nodes = np.arange(len(sizes)), np.zeros(len(sizes), np.int64)
        while len(paths):
            depth = len(self.levels)
            options = choices[words[starts[paths] + depth]]
            if depth >= MAX_WORDS_WITH_CHOICES:
                options = options[np.arange(len(options)), (options > 0).argmax(axis=1), None]
            rows, columns = np.nonzero(options)
            paths = paths[rows]
            steps = nodes[rows] * alphabet + options[rows, columns]
            edges, nodes = np.unique(steps, return_inverse=True)
            ended = sizes[paths] == depth + 1
            reach = np.zeros(len(edges), np.int8)
            np.maximum.at(reach, nodes[~ended], (gaps[paths[~ended]] + 1).astype(np.int8))
            order = np.argsort(nodes[ended], kind="stable")
            first_end = np.searchsorted(nodes[ended][order], np.arange(len(edges) + 1))
            sieve, offsets = self._sieve(edges)
            self.levels.append(_Level(edges, reach, first_end, paths[ended][order], sieve, offsets))
            paths, nodes = paths[~ended], nodes[~ended]

    def _sieve(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width = 1 << bits(32 * len(edges))
        parents = len(self.levels[-1].edges) if self.levels else 1
        offsets = np.random.default_rng(0).integers(width, size=parents, dtype=np.int32)
        sieve = np.zeros(width + self.alphabet, bool)
        sieve[offsets[edges // self.alphabet] + edges % self.alphabet] = True
        return sieve, offsets

    def find(self, text: Text, codes: np.ndarray) -> Iterator[Found]:
        """Every match within a sentence. Its gap may be longer than its own sequence allows.

        Where gaps are allowed, a parse joins the first two words at any distance.
        """
        if not self.levels:
            return
        first_node = np.full(self.alphabet, -1, np.int32)
        first_node[self.levels[0].edges] = np.arange(len(self.levels[0].edges))
        node_at = first_node.take(codes)
        words = np.flatnonzero(node_at >= 0)[None]
        nodes, used = node_at.take(words[0]), np.zeros(words.shape[1], np.int8)
        for depth, level in enumerate(self.levels):
            if depth:
                reach = self.levels[depth - 1].reach.take(nodes) - used
                steps = list(self._near(level, codes, words[-1], nodes, reach))
                rows, places = (np.concatenate(part) for part in zip(*steps, strict=True))
                before, parents = words[:, rows], nodes[rows]
                used = used[rows] + (places - before[-1] - 1).astype(np.int8)
                if depth == 1 and text.parsed:
                    lefts, rights = self._linked(text, codes, node_at)
                    before, places = np.append(before, lefts)[None], np.append(places, rights)
                    parents = np.append(parents, node_at[lefts])
                    used = np.append(used, np.zeros(len(lefts), np.int8))
                wanted = parents.astype(np.int64) * self.alphabet + codes.take(places, mode="clip")
                nodes = np.searchsorted(level.edges, wanted)
                real = level.edges.take(nodes, mode="clip") == wanted
                real &= text.rows.take(places, mode="clip") == text.rows.take(before[-1])
                kept = np.flatnonzero(real)
                words = np.vstack([before[:, kept], places[kept]])
                nodes, used = nodes[kept], used[kept]
            if not len(nodes):
                return
            if len(level.ends):
                counts = np.diff(level.first_end).take(nodes)
                paths = level.ends[ranges(level.first_end.take(nodes), counts)]
                yield Found(words.repeat(counts, axis=1), self.sequence[paths], paths >= self.count)

    def _near(
        self,
        level: _Level,
        codes: np.ndarray,
        last: np.ndarray,
        nodes: np.ndarray,
        reach: np.ndarray,
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The matches that may go on, each with the position of a word that may follow."""
        offsets = level.offsets.take(nodes)
        hits = np.flatnonzero(level.sieve.take(offsets + codes[1:].take(last)))
        yield hits, last[hits] + 1
        rows = np.arange(len(nodes))
        for distance in range(2, min(int(reach.max()), len(codes) - 1) + 1):
            if len(kept := np.flatnonzero(reach >= distance)) < len(rows):
                rows, reach, last, offsets = rows[kept], reach[kept], last[kept], offsets[kept]
            following = codes[distance:].take(last, mode="clip")
            hits = np.flatnonzero(level.sieve.take(offsets + following))
            yield rows[hits], last[hits] + distance

    def _linked(
        self, text: Text, codes: np.ndarray, node_at: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Heads and dependents, beyond the reach of `_near`, that may begin a match."""
        heads = text.column("head")
        far = np.flatnonzero(np.abs(heads) > 2)
        distances = heads.take(far)
        lefts, distances = far + np.minimum(distances, 0), np.abs(distances)
        nodes, level = node_at.take(lefts), self.levels[1]
        hits = np.flatnonzero(
            level.sieve.take(level.offsets.take(nodes) + codes.take(lefts + distances))
        )
        lefts, distances, nodes = lefts[hits], distances[hits], nodes[hits]
        reach = self.levels[0].reach.take(nodes)
        kept = (nodes >= 0) & (reach > 1) & (distances > reach)
        return lefts[kept], (lefts + distances)[kept]


def _in_every_order(sizes: np.ndarray, reorders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sequence of each path, and the paths' words end to end. The given orders come first."""
    starts = np.cumsum(sizes) - sizes
    sequences, words = [np.arange(len(sizes))], [np.arange(sizes.sum())]
    for size in range(2, MAX_REORDERED_WORDS + 1):
        chosen = np.flatnonzero(reorders & (sizes == size))
        for order in _other_orders(size):
            sequences.append(chosen)
            words.append((starts[chosen, None] + order).ravel())
    return np.concatenate(sequences), np.concatenate(words)


@cache
def _other_orders(size: int) -> list[tuple[int, ...]]:
    """Every order of up to three words. Of more, the first or the last moves, as a verb does."""
    given = tuple(range(size))
    if size <= 3:
        return list(permutations(given))[1:]
    splits = ((given[:1], given[1:]), (given[-1:], given[:-1]))
    return sorted({rest[:at] + word + rest[at:] for word, rest in splits for at in given} - {given})

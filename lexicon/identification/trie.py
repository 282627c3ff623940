"""Finding many sequences of codes at once, with gaps and in other orders.

All the matches that have reached the same depth of the trie advance together, as arrays.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from acquisition.corpus.arrays import bits, ranges
from lexicon.identification.text import Text

MAX_REORDERED_WORDS = 6
# Later words keep one spelling, for each further choice multiplies a sequence's paths.
MAX_WORDS_WITH_CHOICES = 6
# Once reordered, sequences begin with words like "the", which cannot all look far ahead. So this
# holds for all but the pairs of an unparsed text.
REORDERED_OPENING_GAP = 1
# So many positions, with what is computed from them, stay in the processor's cache.
PIECE = 1 << 16
# A sparser sieve lets fewer false steps through, but leaves that cache.
SLOTS_AN_EDGE = 8


class Found(NamedTuple):
    """Matches of one length. `words` has a row for their first words, their second, and so on."""

    words: np.ndarray
    sequence: np.ndarray
    reordered: np.ndarray

    def take(self, matches: np.ndarray) -> "Found":
        return Found(*(each.take(matches, axis=-1) for each in self))


class _Begun(NamedTuple):
    """Matches that may go on: their words so far, their nodes, and how many words each skipped."""

    words: np.ndarray
    nodes: np.ndarray
    used: np.ndarray


class _Level:
    """The edges that lead to the nodes of one depth. An edge's place in `edges` names its node.

    Each parent has an offset. Added to a code it gives a slot, so that one addition and one look-up
    in `sieve` rule out nearly every step.
    """

    def __init__(self, edges: np.ndarray, reach: np.ndarray, parents: int, alphabet: int) -> None:
        self.edges, self.alphabet = edges, alphabet  # parent × alphabet + code, ascending
        self.reach = np.zeros(parents, np.int8)  # how far from each parent its next word may be
        np.maximum.at(self.reach, edges // alphabet, reach)
        self.gapped_codes = edges[reach > 1] % alphabet
        width = 1 << bits(SLOTS_AN_EDGE * len(edges))
        self.offsets = np.random.default_rng(0).integers(width, size=parents)
        slots = self.offsets[edges // alphabet] + edges % alphabet
        self.sieve = np.zeros(width + 2 * alphabet, np.int8)
        np.maximum.at(self.sieve, slots, reach)
        self._edge_at = np.zeros(width + alphabet, np.int32)
        self._edge_at[slots] = np.arange(len(edges))
        self._edge_at[slots[self._edge_at[slots] != np.arange(len(edges))]] = -1

    def set_ends(self, paths: np.ndarray, nodes: np.ndarray) -> None:
        self.ends = paths[np.argsort(nodes, kind="stable")]
        self.end_counts = np.bincount(nodes, minlength=len(self.edges))
        self.first_end = np.cumsum(self.end_counts) - self.end_counts
        self._is_end = self.end_counts > 0

    def ended(self, words: np.ndarray, nodes: np.ndarray) -> list[np.ndarray]:
        """The words and nodes of the matches that complete a sequence."""
        kept = self._is_end.take(nodes).nonzero()[0]
        return [words.take(kept, axis=1), nodes.take(kept)]

    def advance(self, codes: np.ndarray, begun: _Begun) -> _Begun:
        """The matches that reach this depth from the one before."""
        words, parents, used = begun
        reach = self.reach.take(parents) - used
        steps = self.near(codes, words[-1], self.offsets.take(parents), reach)
        rows, positions = _joined([(parents[:0], parents[:0]), *steps])
        nodes, kept = self.follow(parents.take(rows), codes.take(positions, mode="clip"))
        rows = rows.take(kept)
        words = np.vstack([words.take(rows, axis=1), positions.take(kept)])
        return _Begun(words, nodes, used.take(rows) + (words[-1] - words[-2] - 1).astype(np.int8))

    def follow(self, parents: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that steps lead to, and which steps those are."""
        wanted = parents * self.alphabet + codes
        nodes = self._edge_at.take(self.offsets.take(parents) + codes).astype(np.intp)
        shared = (nodes < 0).nonzero()[0]
        nodes[shared] = self.edges.searchsorted(wanted.take(shared))
        kept = (self.edges.take(nodes, mode="clip") == wanted).nonzero()[0]
        return nodes.take(kept), kept

    def near(
        self,
        codes: np.ndarray,
        last: np.ndarray,
        offsets: np.ndarray,
        reach: np.ndarray,
        nearest: int = 1,
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each distance: the matches that may go on, and the positions at which they may."""
        rows: np.ndarray = np.arange(len(last))
        for distance in range(nearest, min(int(reach.max(initial=0)), len(codes) - 1) + 1):
            within = reach >= distance
            # A few that are out of reach are cheaper to carry along than to take out.
            if np.count_nonzero(within) < 0.7 * len(rows):
                kept = within.nonzero()[0]
                rows, reach, last, offsets = (a.take(kept) for a in (rows, reach, last, offsets))
            allowed = self.sieve.take(offsets + codes[distance:].take(last, mode="clip"))
            hits = (np.minimum(allowed, reach) >= distance).nonzero()[0]
            yield rows.take(hits), last.take(hits) + distance


class Trie:
    """`choices` has a row for each word of each sequence: the codes that it accepts, or 0."""

    def __init__(
        self,
        sizes: np.ndarray,
        choices: np.ndarray,
        gaps: np.ndarray,
        reorders: np.ndarray,
        alphabet: int,
        parsed: bool = False,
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
            opening = (depth == 1) & (paths >= self.count) & ((sizes[paths] > 2) | parsed)
            allowed = np.minimum(gaps[paths], np.where(opening, REORDERED_OPENING_GAP, gaps.max()))
            reach = np.zeros(len(edges), np.int8)
            np.maximum.at(reach, nodes, (allowed + 1).astype(np.int8))
            level = _Level(edges, reach, len(self.levels[-1].edges) if depth else 1, alphabet)
            ended = sizes[paths] == depth + 1
            level.set_ends(paths[ended], nodes[ended])
            self.levels.append(level)
            paths, nodes = paths[~ended], nodes[~ended]
        self._first_node = np.full(alphabet, -1)
        for level in self.levels[:1]:
            self._first_node[level.edges] = np.arange(len(level.edges))

    def find(self, text: Text, codes: np.ndarray) -> Iterator[Found]:
        """Every match within a sentence. Its gap may be longer than its own sequence allows.

        Where gaps are allowed, a parse joins the first two words at any distance.
        """
        for depth, (words, nodes) in enumerate(self._walk(text, codes)):
            level = self.levels[depth]
            whole = np.flatnonzero(_in_one_sentence(text, words))
            if len(whole):
                nodes = nodes.take(whole)
                counts = level.end_counts.take(nodes)
                paths = level.ends.take(ranges(level.first_end.take(nodes), counts))
                found = words.take(whole.repeat(counts), axis=1)
                yield Found(found, self.sequence.take(paths), paths >= self.count)

    def _walk(self, text: Text, codes: np.ndarray) -> Iterator[list[np.ndarray]]:
        """For each depth, the words and nodes of the matches that end there."""
        if not self.levels:
            return
        singles = np.zeros(0, np.intp)
        if len(self.levels[0].ends):
            singles = np.flatnonzero(self._first_node.take(codes) >= 0)
        yield self.levels[0].ended(singles[None], self._first_node.take(codes.take(singles)))
        if len(self.levels) == 1:
            return
        # Pairs such as "of the" abound and lead nowhere, so they never leave their piece.
        pairs, triples = [], []
        cuts = np.searchsorted(text.starts, np.arange(0, text.size, PIECE))
        bounds = np.unique(text.starts.take(cuts, mode="clip")).tolist()
        for start, stop in pairwise([*bounds, text.size]):
            piece = codes[start:stop].astype(np.intp)
            heads = text.column("head")[start:stop] if text.parsed else None
            begun = self._pairs(piece, heads)
            words, nodes = self.levels[1].ended(begun.words, begun.nodes)
            pairs.append((words + start, nodes))
            for level in self.levels[2:3]:
                words, nodes, used = level.advance(piece, begun)
                triples.append((words + start, nodes, used))
        yield _joined(pairs)
        for depth, level in enumerate(self.levels[2:]):
            begun = level.advance(codes, begun) if depth else _Begun(*_joined(triples))
            if not len(begun.nodes):
                return
            yield level.ended(begun.words, begun.nodes)

    def _pairs(self, codes: np.ndarray, heads: np.ndarray | None) -> _Begun:
        """The first two words of the matches in some whole sentences."""
        level = self.levels[1]
        # Most words begin some sequence, so all are tried: that is quicker than picking them out.
        offsets, reach = self._opening_offsets.take(codes), self._opening_reach.take(codes)
        steps = []
        for distance in (1, 2):
            allowed = level.sieve.take(offsets[:-distance] + codes[distance:])
            hits = (allowed >= distance).nonzero()[0]
            steps.append((hits, hits + distance))
        wide = (reach > 2).nonzero()[0]
        further = level.near(codes, wide, offsets.take(wide), reach.take(wide), 3)
        steps += [(wide.take(rows), positions) for rows, positions in further]
        near = sum(len(firsts) for firsts, _ in steps)
        if heads is not None:
            # Heads and dependents that may begin a match, and are beyond its reach.
            far = ((np.abs(heads) > 2) & (reach > 1)).nonzero()[0]
            distances = heads.take(far)
            lefts = far + np.minimum(distances, 0)
            distances = np.abs(distances)
            slots = offsets.take(lefts, mode="clip") + codes.take(lefts + distances, mode="clip")
            allowed = level.sieve.take(slots)
            hits = (allowed > 1).nonzero()[0]
            lefts, distances = lefts.take(hits), distances.take(hits)
            beyond = distances > np.minimum(allowed.take(hits), reach.take(lefts, mode="clip"))
            steps.append((lefts[beyond], (lefts + distances)[beyond]))
        firsts, seconds = _joined(steps)
        parents = self._first_node.take(codes.take(firsts))
        nodes, kept = level.follow(parents, codes.take(seconds, mode="clip"))
        words = np.array([firsts.take(kept), seconds.take(kept)])
        used = (words[1] - words[0]).astype(np.int8) - 1
        used[np.searchsorted(kept, near) :] = 0
        return _Begun(words, nodes, used)

    @cached_property
    def _opening_offsets(self) -> np.ndarray:
        """By code. One that begins nothing points to the sieve's empty end."""
        level = self.levels[1]
        return np.append(level.offsets, len(level.sieve) - self.alphabet)[self._first_node]

    @cached_property
    def _opening_reach(self) -> np.ndarray:
        """By code. It is at least 2 for both words of a pair that may stand apart."""
        level = self.levels[1]
        reach = np.append(level.reach, np.int8(0))[self._first_node]
        seconds = level.gapped_codes
        reach[seconds] = np.maximum(reach[seconds], 2)
        return reach


def _joined(parts: Iterable[tuple[np.ndarray, ...]]) -> list[np.ndarray]:
    return [np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)]


def _in_one_sentence(text: Text, words: np.ndarray) -> np.ndarray:
    """No step lands on a boundary, but a gap may hold one."""
    whole = words[-1] - words[0] < len(words)
    gapped = np.flatnonzero(~whole)
    whole[gapped] = text.starts.take(text.rows(words[-1].take(gapped))) <= words[0].take(gapped)
    return whole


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

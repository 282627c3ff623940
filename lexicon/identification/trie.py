"""Finding many sequences of codes at once, with gaps and in other orders.

All the matches that have reached the same depth of the trie advance together, as arrays.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import permutations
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


class Found(NamedTuple):
    """Matches of one length. `words` has a row for their first words, their second, and so on."""

    words: np.ndarray
    sequence: np.ndarray
    reordered: np.ndarray


class _Steps(NamedTuple):
    """Matches that may go on: the number of each, and the position of the word that may follow."""

    rows: np.ndarray
    positions: np.ndarray


class _Level:
    """The edges that lead to the nodes of one depth. An edge's place in `edges` names its node.

    Each parent has an offset. Added to a code it gives a slot, so that one addition and one look-up
    in `sieve` rule out nearly every step.
    """

    def __init__(self, edges: np.ndarray, reach: np.ndarray, parents: int, alphabet: int) -> None:
        self.edges, self.alphabet = edges, alphabet  # parent × alphabet + code, ascending
        self.reach = np.zeros(parents, np.int8)  # how far from each parent its next word may be
        np.maximum.at(self.reach, edges // alphabet, reach)
        width = 1 << bits(32 * len(edges))
        self.offsets = np.random.default_rng(0).integers(width, size=parents)
        slots = self.offsets[edges // alphabet] + edges % alphabet
        self.sieve = np.zeros(width + 2 * alphabet, np.int8)
        np.maximum.at(self.sieve, slots, reach)
        self._edge_at = np.zeros(width + alphabet, np.int32)
        self._edge_at[slots] = np.arange(len(edges))
        self._edge_at[slots[self._edge_at[slots] != np.arange(len(edges))]] = -1
        self.ends = self.first_end = self.end_counts = np.zeros(0, np.int64)

    def set_ends(self, paths: np.ndarray, nodes: np.ndarray) -> None:
        self.ends = paths[np.argsort(nodes, kind="stable")]
        self.end_counts = np.bincount(nodes, minlength=len(self.edges))
        self.first_end = np.cumsum(self.end_counts) - self.end_counts

    def follow(self, parents: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The node that each step leads to, and whether there is one."""
        wanted = parents.astype(np.int64) * self.alphabet + codes
        nodes = self._edge_at.take(self.offsets.take(parents) + codes)
        shared = np.flatnonzero(nodes < 0)
        nodes[shared] = np.searchsorted(self.edges, wanted[shared])
        return nodes, self.edges.take(nodes, mode="clip") == wanted

    def near(
        self,
        codes: np.ndarray,
        last: np.ndarray,
        parents: np.ndarray,
        used: np.ndarray,
        nearest: int = 1,
    ) -> Iterator[_Steps]:
        """`used` counts the words that each match has skipped so far."""
        offsets: np.ndarray = self.offsets.take(parents)
        reach: np.ndarray = self.reach.take(parents) - used
        rows: np.ndarray = np.arange(len(parents))
        for distance in range(nearest, min(int(reach.max(initial=0)), len(codes) - 1) + 1):
            # A few that are out of reach are cheaper to carry along than to take out.
            if np.count_nonzero(reach >= distance) < 0.7 * len(rows):
                kept = np.flatnonzero(reach >= distance)
                rows, reach, last, offsets = (
                    a.take(kept, mode="clip") for a in (rows, reach, last, offsets)
                )
            following = codes[distance:].take(last, mode="clip")
            hits = np.flatnonzero(self.sieve.take(offsets + following, mode="clip") >= distance)
            hits = hits[reach.take(hits) >= distance]
            yield _Steps(rows.take(hits), last.take(hits) + distance)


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
        self._first_node = np.full(alphabet, -1, np.int32)
        for level in self.levels[:1]:
            self._first_node[level.edges] = np.arange(len(level.edges))

    def find(self, text: Text, codes: np.ndarray) -> Iterator[Found]:
        """Every match within a sentence. Its gap may be longer than its own sequence allows.

        Where gaps are allowed, a parse joins the first two words at any distance.
        """
        for depth, level in enumerate(self.levels):
            if depth == 0:
                if not len(level.ends):
                    continue
                words = np.flatnonzero(self._first_node.take(codes) >= 0)[None]
                nodes = self._first_node.take(codes.take(words[0]))
            elif depth == 1:
                parts = (self._pairs(text, codes, at) for at in range(0, len(codes), PIECE))
                words, nodes, used = (np.concatenate(a, axis=-1) for a in zip(*parts, strict=True))
            else:
                rows, positions = _gathered(level.near(codes, words[-1], nodes, used))
                last = words[-1].take(rows)
                nodes, real = level.follow(nodes.take(rows), codes.take(positions, mode="clip"))
                kept = np.flatnonzero(real)
                rows, positions, nodes = rows[kept], positions[kept], nodes[kept]
                used = used[rows] + (positions - last[kept] - 1).astype(np.int8)
                words = np.vstack([words[:, rows], positions])
            counts = level.end_counts.take(nodes)
            ended = np.flatnonzero(counts)
            ended = ended[
                _in_one_sentence(text, words[0].take(ended), words[-1].take(ended), depth)
            ]
            if len(ended):
                paths = level.ends[ranges(level.first_end.take(nodes[ended]), counts[ended])]
                found = words[:, ended.repeat(counts[ended])]
                yield Found(found, self.sequence[paths], paths >= self.count)
            if depth and not len(nodes):
                return

    def _pairs(self, text: Text, codes: np.ndarray, start: int) -> tuple[np.ndarray, ...]:
        """The first two words of the matches that begin in one piece, their nodes and gaps."""
        level, size = self.levels[1], min(PIECE, len(codes) - start)
        piece = codes[start : start + size + 2].astype(np.intp)
        # Most words begin some sequence, so all are tried: that is quicker than picking them out.
        offsets, steps = self._opening_offsets.take(piece[:size], mode="clip"), []
        for distance in (1, 2):
            following = piece[distance : distance + size]
            reach = level.sieve.take(offsets[: len(following)] + following, mode="clip")
            hits = np.flatnonzero(reach >= distance)
            steps.append(_Steps(hits + start, hits + (start + distance)))
        wide = np.flatnonzero(self._opening_reach.take(piece[:size], mode="clip") > 2)
        parents, wide = self._first_node.take(piece.take(wide)), wide + start
        further = level.near(codes, wide, parents, np.zeros(len(wide), np.int8), 3)
        steps += [_Steps(wide.take(rows), positions) for rows, positions in further]
        near = sum(len(step.rows) for step in steps)
        if text.parsed:
            steps.append(self._linked(text, codes, start))
        firsts, seconds = _gathered(steps)
        parents = self._first_node.take(codes.take(firsts))
        nodes, real = level.follow(parents, codes.take(seconds, mode="clip"))
        used = (seconds - firsts - 1).astype(np.int8)
        used[near:] = 0
        kept = np.flatnonzero(real)
        return np.array([firsts.take(kept), seconds.take(kept)]), nodes.take(kept), used.take(kept)

    def _linked(self, text: Text, codes: np.ndarray, start: int) -> _Steps:
        """Heads and dependents that may begin a match, and are beyond its reach."""
        heads = text.column("head")[start : start + PIECE]
        far = np.flatnonzero(np.abs(heads) > 2)
        others = far + heads.take(far, mode="clip")
        lefts, rights = np.minimum(far, others) + start, np.maximum(far, others) + start
        slots = self._opening_offsets.take(codes.take(lefts, mode="clip"), mode="clip")
        reach = self.levels[1].sieve.take(slots + codes.take(rights, mode="clip"), mode="clip")
        hits = np.flatnonzero(reach > 1)
        lefts, rights = lefts[hits], rights[hits]
        near = np.minimum(reach[hits], self._opening_reach.take(codes.take(lefts)))
        return _Steps(lefts[rights - lefts > near], rights[rights - lefts > near])

    @cached_property
    def _opening_offsets(self) -> np.ndarray:
        """By code. One that begins nothing points to the sieve's empty end."""
        level = self.levels[1]
        return np.append(level.offsets, len(level.sieve) - self.alphabet)[self._first_node]

    @cached_property
    def _opening_reach(self) -> np.ndarray:
        return np.append(self.levels[1].reach, np.int8(0))[self._first_node]


def _gathered(steps: Iterable[_Steps]) -> _Steps:
    none = np.zeros(0, np.int64)
    return _Steps(*(np.concatenate(parts) for parts in zip((none, none), *steps, strict=True)))


def _in_one_sentence(text: Text, firsts: np.ndarray, lasts: np.ndarray, steps: int) -> np.ndarray:
    """No step lands on a boundary, but a gap may hold one."""
    whole = lasts - firsts == steps
    gapped = np.flatnonzero(~whole)
    whole[gapped] = text.rows(firsts[gapped]) == text.rows(lasts[gapped])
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

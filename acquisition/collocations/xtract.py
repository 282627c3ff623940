"""Xtract (Smadja 1993): pairs that keep their distance, grown into phrases and templates."""

from collections.abc import Iterator

import numpy as np

from acquisition.collocations.content_words import is_content, is_word
from acquisition.corpus import layout
from acquisition.corpus.arrays import changes, group, of_groups, run_lengths
from acquisition.corpus.keys import Keys
from acquisition.extraction.locate import WordSet
from workspace.progress import Progress, unreported

REACH = 5
MIN_STRENGTH, MIN_SPREAD = 1, 10
# The share of a pair's lines that one word must fill, or one relation join, to count as fixed.
FIXED_SHARE = 0.75

_OFFSETS = [*range(-REACH, 0), *range(1, REACH + 1)]
# No histogram of smaller counts than this reaches the least spread.
_MIN_NODE_COUNT = 7
_NODES_A_PASS = 1_000_000


def xtract(keys: Keys, progress: Progress = unreported) -> list[np.ndarray]:
    """The matches: for each length, an array with a row of positions for each match."""
    corpus, found = keys.corpus, dict[int, list[np.ndarray]]()
    content, words = is_content(keys), is_word(keys)
    counts = keys.counts.reshape(-1, keys.tags)
    node_counts = (counts * (content[:, None] & (counts >= _MIN_NODE_COUNT))).ravel()
    # Nodes are independent of each other, so a large corpus takes them in turns.
    turns = np.where(node_counts, np.cumsum(node_counts) // _NODES_A_PASS, -1)
    for turn in np.unique(turns[turns >= 0]):
        wanted = turns == turn
        spelt = WordSet(keys, [np.flatnonzero(wanted)])
        nodes = np.concatenate([np.flatnonzero(spelt.at(s)) + s.start for s in corpus.shards])
        nodes = nodes[wanted[keys.at(nodes)]]
        window = _window(keys, nodes)
        lines, sizes, slots = _peaks(keys, window, content)
        if "head" in corpus.layers and "deprel" in corpus.layers:
            related = _related(keys, nodes[lines], sizes, slots)
            lines, sizes = of_groups(lines, sizes, related), sizes[related]
        for matches in _grown(keys, window, nodes, lines, sizes, words):
            found.setdefault(matches.shape[1], []).append(matches)
        progress(float((turn + 1) / (turns.max() + 1)))
    return [_distinct(np.concatenate(found[length]), corpus.size) for length in sorted(found)]


def strong(totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whether each collocate stands out among its node's. `sizes` counts each node's collocates."""
    starts = np.cumsum(sizes) - sizes
    excess = totals - (np.add.reduceat(totals, starts) / sizes).repeat(sizes)
    deviation = np.sqrt(np.add.reduceat(excess**2, starts) / sizes).repeat(sizes)
    return (deviation > 0) & (excess >= MIN_STRENGTH * deviation - 1e-9)


def typical_offsets(histograms: np.ndarray) -> np.ndarray:
    """The peaks in each row of counts by offset; none in a row that is too flat."""
    spread = histograms.var(axis=1, keepdims=True)
    cut_off = histograms.mean(axis=1, keepdims=True) + np.sqrt(spread)
    return (spread >= MIN_SPREAD - 1e-9) & (histograms >= cut_off - 1e-9)


def _window(keys: Keys, nodes: np.ndarray) -> dict[int, np.ndarray]:
    """The keys at each offset from the nodes, with BOUNDARY outside their sentences."""
    window = {0: keys.at(nodes)}
    for offset in sorted(_OFFSETS, key=abs):
        nearer = window[offset - np.sign(offset)]
        there = keys.at(np.clip(nodes + offset, 0, keys.corpus.size - 1))
        window[offset] = there * (nearer != layout.BOUNDARY)
    return window


def _peaks(
    keys: Keys, window: dict[int, np.ndarray], content: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The lines of each kept (node, collocate, offset), how many each has, and its offset."""
    rows = [np.flatnonzero(content[keys.value(window[offset])]) for offset in _OFFSETS]
    lines = np.concatenate(rows)
    if not len(lines):
        return lines, lines, lines
    slots = np.arange(len(_OFFSETS), dtype=np.uint8).repeat([len(each) for each in rows])
    collocates = np.concatenate([window[at][each] for at, each in zip(_OFFSETS, rows, strict=True)])
    # Rows keep their order within a pair, so each pair's lines come offset by offset.
    order, totals = group([(window[0][lines], keys.size), (collocates, keys.size)])
    heads = np.flatnonzero(changes(window[0][lines[order[np.cumsum(totals) - totals]]]))
    kept = strong(totals, run_lengths(heads, len(totals))) & (totals > MIN_SPREAD)
    order, totals = order[kept.repeat(totals)], totals[kept]
    cells = np.arange(len(totals)).repeat(totals) * len(_OFFSETS) + slots[order]
    histograms = np.bincount(cells, minlength=len(totals) * len(_OFFSETS))
    peaks = typical_offsets(histograms.reshape(-1, len(_OFFSETS))).ravel()
    offsets = np.array(_OFFSETS)[np.flatnonzero(peaks) % len(_OFFSETS)]
    return lines[order[peaks[cells]]], histograms[peaks], offsets


def _majority(values: np.ndarray, bound: int, sizes: np.ndarray) -> np.ndarray:
    """For each run of `sizes` values, the one that fills most of it, or 0 if none does."""
    fixed = np.zeros(len(sizes), np.int64)
    if len(values):
        owners = np.arange(len(sizes)).repeat(sizes)
        order, counts = group([(owners, len(sizes)), (values, bound)])
        firsts = order[np.cumsum(counts) - counts]
        firsts = firsts[counts > FIXED_SHARE * sizes[owners[firsts]]]
        fixed[owners[firsts]] = values[firsts]
    return fixed


def _related(keys: Keys, nodes: np.ndarray, sizes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Whether one word of each pair mostly depends on the other, by one relation."""
    head, deprel = keys.corpus.column("head"), keys.corpus.column("deprel")
    count, distances = len(keys.corpus.vocabulary("deprel")), offsets.repeat(sizes)
    others = nodes + distances
    upward = np.where(head[nodes] == distances, deprel[nodes].astype(np.int64), 0)
    relations = np.where(
        head[others] == -distances, deprel[others].astype(np.int64) + count, upward
    )
    return _majority(relations, 2 * count, sizes) != 0


def _grown(
    keys: Keys,
    window: dict[int, np.ndarray],
    nodes: np.ndarray,
    lines: np.ndarray,
    sizes: np.ndarray,
    words: np.ndarray,
) -> Iterator[np.ndarray]:
    """The positions of the fixed words, in the lines that have them all."""
    offsets = np.arange(-REACH, REACH + 1)
    is_fixed = np.zeros((len(lines), len(offsets)), bool)
    complete = np.ones(len(lines), bool)
    for column, offset in enumerate(offsets):
        there = window[int(offset)][lines]
        usual = _majority(there, keys.size, sizes).repeat(sizes)
        is_fixed[:, column] = words[keys.value(usual)]
        complete &= ~is_fixed[:, column] | (there == usual)
    lengths = is_fixed.sum(axis=1)
    for length in np.unique(lengths[complete]):
        rows = complete & (lengths == length)
        columns = np.nonzero(is_fixed[rows])[1].reshape(-1, length)
        yield nodes[lines[rows], None] + offsets[columns]


def _distinct(matches: np.ndarray, corpus_size: int) -> np.ndarray:
    """Each word of a phrase can lead to it, but one set of positions counts once."""
    shapes = (1 << (matches - matches[:, :1])).sum(axis=1)
    order, sizes = group([(matches[:, 0], corpus_size), (shapes, 2 << 2 * REACH)])
    return matches[order[np.cumsum(sizes) - sizes]]

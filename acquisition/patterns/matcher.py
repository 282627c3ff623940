"""Finding the matches of patterns in a stretch of a corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from acquisition.corpus.arrays import changes, group
from acquisition.corpus.index import Corpus
from acquisition.patterns import syntax as s
from acquisition.patterns.budget import LEAST_WORDS, Budget
from acquisition.patterns.conditions import Positions, Tester
from acquisition.patterns.rows import Path, RowMatcher, union
from acquisition.patterns.trees import in_order, match_tree

# For each length n, an array of n rows and a column for each match: the positions of the kept
# words, in the expression's order.
Matches = dict[int, np.ndarray]

MODES = {
    "all": "Every match, nested and overlapping ones too",
    "longest": "Of a pattern's matches that start at one word, the longest",
    "shortest": "Of a pattern's matches that start at one word, the shortest",
}


def find_matches(
    corpus: Corpus,
    patterns: Sequence[s.Pattern],
    region: Positions,
    mode: str = "all",
    overlap: bool = True,
    least_words: int = LEAST_WORDS,
) -> Matches:
    """Match within `region`: a shard, or the sorted positions of some whole sentences.

    One set of positions counts once, however many patterns or paths lead to it.
    """
    tester = Tester.of(corpus)
    size = region.stop - region.start if isinstance(region, slice) else len(region)
    # Matches in text order are told apart by their gaps, and gathered by their first position.
    shapes: dict[tuple[int, ...], np.ndarray] = {}
    others: dict[int, list[np.ndarray]] = defaultdict(list)
    for pattern in patterns:
        budget = Budget(size, pattern.source, least_words)
        trees, rows = alternatives(pattern.root)
        for tree in trees:
            if found := match_tree(tree, pattern, tester, region, budget):
                budget.keep(len(found) * len(found[0]))
                others[len(found)].append(np.stack(found))
        if not rows:
            continue
        root = rows[0] if len(rows) == 1 else s.Either(tuple(rows))
        paths = RowMatcher(pattern, tester, budget).match(root, region)
        for path, starts in paths.items() if mode == "all" else _chosen(paths, mode, overlap):
            named = {name: list(range(first, end)) for name, first, end in path.labels}
            kept = in_order(list(path.kept), named, pattern.order)
            budget.keep(len(kept) * len(starts))
            if kept != sorted(kept):
                others[len(kept)].append(starts + np.array(kept)[:, None])
            elif kept:
                shape = tuple(offset - kept[0] for offset in kept)
                firsts = starts + kept[0] if kept[0] else starts
                shapes[shape] = union(shapes[shape], firsts) if shape in shapes else firsts
    unsure = set(others)
    for shape, firsts in shapes.items():
        others[len(shape)].append(firsts + np.array(shape)[:, None])
    matches = {length: _side_by_side(others[length]) for length in sorted(others)}
    return {n: _once(found) if n in unsure else found for n, found in matches.items() if found.size}


def alternatives(root: s.Node) -> tuple[list[s.Tree], list[s.Node]]:
    """A pattern's outermost alternatives: those with arrows, and those with words in a row."""
    if isinstance(root, s.Tree):
        return [root], []
    if not isinstance(root, s.Either):
        return [], [root]
    parts = [alternatives(option) for option in root.options]
    return [t for trees, _ in parts for t in trees], [r for _, rows in parts for r in rows]


def merge_matches(pieces: Iterable[Matches]) -> Matches:
    """Join the matches of separate stretches."""
    gathered = defaultdict(list)
    for piece in pieces:
        for length, found in piece.items():
            gathered[length].append(found)
    return {length: _side_by_side(gathered.pop(length)) for length in sorted(gathered)}


def _side_by_side(arrays: list[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays, axis=1)


def _once(found: np.ndarray) -> np.ndarray:
    """Keep the first match of each set of positions."""
    pair = len(found) == 2
    ordered = [np.minimum(*found), np.maximum(*found)] if pair else list(np.sort(found, axis=0))
    columns = [ordered[0] - ordered[0].min(), *(later - ordered[0] for later in ordered[1:])]
    rows, sizes = group([(column, int(column.max()) + 1) for column in columns])
    return found.take(rows[np.cumsum(sizes) - sizes], axis=1)


def _chosen(
    paths: dict[Path, np.ndarray], mode: str, overlap: bool
) -> Iterator[tuple[Path, np.ndarray]]:
    """One match for each start. Of equally long ones, that which keeps most and earliest words."""
    sign = -1 if mode == "longest" else 1
    ranked = sorted(paths, key=lambda path: (sign * path.length, -len(path.kept), path.kept))
    if not ranked:
        return
    coded = np.concatenate([paths[path] * len(ranked) + rank for rank, path in enumerate(ranked)])
    coded.sort()
    starts, ranks = np.divmod(coded[changes(coded // len(ranked))], len(ranked))
    if not len(starts):
        return
    if not overlap:
        taken = _apart(starts, starts + np.array([path.length for path in ranked])[ranks])
        starts, ranks = starts[taken], ranks[taken]
    rows, sizes = group([(ranks, len(ranked))])
    for piece in np.split(rows, np.cumsum(sizes)[:-1]):
        yield ranked[ranks[piece[0]]], starts[piece]


def _apart(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Take matches from left to right, each after the end of the last, in all clusters at once."""
    taken = np.ones(len(starts) + 1, bool)
    taken[1:-1] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
    following = np.searchsorted(starts, ends)
    front = np.flatnonzero(taken[:-1])
    while len(front := following[front][~taken[following[front]]]):
        taken[front] = True
    return taken[:-1]

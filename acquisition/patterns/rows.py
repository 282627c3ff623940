"""Matching words in a row.

A branch is one way through the pattern, taken from many starting positions at once. All of them
are the same number of words in, so each step is one gather and one test that narrows the starts.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import changes
from acquisition.patterns import syntax as s
from acquisition.patterns.budget import Budget
from acquisition.patterns.conditions import Positions, Tester, select


class Path(NamedTuple):
    """What a branch has matched, as distances from the start."""

    length: int = 0
    kept: tuple[int, ...] = ()
    labels: tuple[tuple[str, int, int], ...] = ()  # name, first word, end
    postponed: tuple[tuple[s.Condition, int], ...] = ()  # tests that name a later word


Branches = dict[Path, Positions]


def union(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    both = np.concatenate([first, second])
    both.sort()
    return both[changes(both)]


def _merged(branches: Iterable[tuple[Path, Positions]]) -> Branches:
    merged: Branches = {}
    for path, starts in branches:
        known = merged.get(path)
        if isinstance(starts, slice) or (known is None and len(starts)):
            merged[path] = starts
        elif isinstance(known, np.ndarray):
            merged[path] = union(known, starts)
    return merged


class RowMatcher:
    def __init__(self, pattern: s.Pattern, tester: Tester, budget: Budget) -> None:
        self.pattern, self.tester, self.budget = pattern, tester, budget
        self.useful_labels = s.labels_used(pattern) | set(pattern.order)

    def match(self, root: s.Node, region: Positions) -> dict[Path, np.ndarray]:
        """The sorted starts of each way in which the pattern matches and keeps a word."""
        found = {}
        for path, starts in self.advance(root, {Path(): self._seeds(root, region)}, True).items():
            if path.kept:
                for condition, offset in (*path.postponed, (self.pattern.condition, path.kept[0])):
                    if condition != s.ANY_WORD:
                        starts = self._narrow(starts, path, condition, offset)
                assert isinstance(starts, np.ndarray)
                found[path] = starts
        return found

    def _seeds(self, root: s.Node, region: Positions) -> Positions:
        """Scan for the rarest of the opening words, where that is much rarer than the first."""
        opening = []
        for item in root.items if isinstance(root, s.Series) else ():
            while isinstance(item, s.Labelled | s.Ignored):
                item = item.item
            if not isinstance(item, s.Word) or s.labels_used(item):
                break
            opening.append(item.condition)
        counts = [self.tester.frequency(condition) for condition in opening]
        if not counts or 3 * min(counts) >= counts[0]:
            return region
        offset = counts.index(min(counts))
        starts = select(region, np.flatnonzero(self.tester.words(opening[offset], region))) - offset
        return starts[starts > 0]

    def advance(self, node: s.Node, branches: Branches, keep: bool) -> Branches:
        if not branches:
            return branches
        match node:
            case s.Word(condition):
                named = s.labels_used(condition)
                return _merged(
                    self._word(condition, named, *each, keep) for each in branches.items()
                )
            case s.Series(items):
                for item in items:
                    branches = self.advance(item, branches, keep)
                return branches
            case s.Either(options):
                taken = (self.advance(option, branches, keep) for option in options)
                return _merged(branch for each in taken for branch in each.items())
            case s.Repeat():
                return self._repeat(node, branches, keep)
            case s.Ignored(item):
                return self.advance(item, branches, False)
            case s.Labelled(name, item) if name not in self.useful_labels:
                return self.advance(item, branches, keep)
            case s.Labelled(name, item):
                return _merged(
                    (_labelled(after, name, before.length), found)
                    for before, starts in branches.items()
                    for after, found in self.advance(item, {before: starts}, keep).items()
                )
            case s.Again(label):
                return _merged(self._again(label, *each, keep) for each in branches.items())
            case s.Edge(start):
                return _merged(self._edge(start, *each) for each in branches.items())
        raise AssertionError(node)

    def _repeat(self, node: s.Repeat, branches: Branches, keep: bool) -> Branches:
        for _ in range(node.least):
            branches = self.advance(node.item, branches, keep)
        reached, count = dict(branches), node.least
        while branches and count != node.most:
            # Going on only from what is new also ends the repeat of something that may be empty.
            advanced, branches = self.advance(node.item, branches, keep), {}
            for path, starts in advanced.items():
                known = reached.get(path)
                if isinstance(known, slice):
                    continue
                if known is None or isinstance(starts, slice):
                    reached[path] = branches[path] = starts
                elif len(new := np.setdiff1d(starts, known, assume_unique=True)):
                    reached[path], branches[path] = union(known, new), new
            count += 1
        return reached

    def _word(
        self, condition: s.Condition, named: set[str], path: Path, starts: Positions, keep: bool
    ) -> tuple[Path, Positions]:
        if named and named - {name for name, _, _ in path.labels}:
            path = path._replace(postponed=(*path.postponed, (condition, path.length)))
            tests = condition.conditions if isinstance(condition, s.All) else ()
            condition = s.All(tuple(test for test in tests if not s.labels_used(test)))
        starts = self._narrow(starts, path, condition, path.length)
        kept = (*path.kept, path.length) if keep else path.kept
        return path._replace(length=path.length + 1, kept=kept), starts

    def _narrow(
        self, starts: Positions, path: Path, condition: s.Condition, offset: int
    ) -> np.ndarray:
        if isinstance(starts, slice):
            rows = np.flatnonzero(self.tester.words(condition, starts))
            self.budget.step(len(rows))
            return select(starts, rows)
        self.budget.step(len(starts) + len(path.kept))
        labels = {name: starts + first for name, first, end in path.labels if end > first}
        return starts.compress(self.tester.words(condition, starts + offset, labels))

    def _again(
        self, label: str, path: Path, starts: Positions, keep: bool
    ) -> tuple[Path, Positions]:
        extent = next(
            (range(first, end) for name, first, end in path.labels if name == label), None
        )
        if extent is None:
            return path, np.zeros(0, np.int64)
        forms = self.tester.corpus.column("word")
        for offset in extent:
            assert isinstance(starts, np.ndarray)
            starts = starts[forms[starts + offset] == forms[starts + path.length]]
            path, starts = self._word(s.ANY_WORD, set(), path, starts, keep)
        return path, starts

    def _edge(self, start: bool, path: Path, starts: Positions) -> tuple[Path, Positions]:
        if isinstance(starts, slice):
            starts = np.arange(starts.start, starts.stop)
        self.budget.step(len(starts))
        beside = self.tester.corpus.any_layer[starts + (path.length - start)]
        return path, starts[beside == layout.BOUNDARY]


def _labelled(path: Path, name: str, first: int) -> Path:
    others = (label for label in path.labels if label[0] != name)
    return path._replace(labels=(*others, (name, first, path.length)))

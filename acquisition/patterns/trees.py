"""Matching words that are linked by dependencies, in any order and at any distance."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from acquisition.patterns import syntax as s
from acquisition.patterns.budget import Budget
from acquisition.patterns.conditions import Positions, Tester, select


@dataclass
class _Slot:
    """One word of the pattern."""

    tree: s.Tree
    tests: list[s.Condition]


def _slots(tree: s.Tree) -> tuple[list[_Slot], list[tuple[int, int]]]:
    """The words in written order, and each link as (head, dependent)."""
    slots: list[_Slot] = []
    links: list[tuple[int, int]] = []

    def add(tree: s.Tree) -> int:
        number, condition = len(slots), tree.word.condition
        tests = condition.conditions if isinstance(condition, s.All) else [condition]
        slots.append(_Slot(tree, list(tests)))
        for link in tree.links:
            other = add(link.target)
            links.append((number, other) if link.down else (other, number))
            if link.relation != s.ANY_WORD:
                slots[links[-1][1]].tests.append(link.relation)
        return number

    add(tree)
    return slots, links


def _outwards(
    links: list[tuple[int, int]], bound: dict[int, np.ndarray]
) -> Iterator[tuple[int, int]]:
    """The links as they come within reach, those up to a head first: they cost one gather."""
    waiting = list(links)
    while waiting:
        up = (link for link in waiting if link[1] in bound)
        link = next(up, None) or next(link for link in waiting if link[0] in bound)
        waiting.remove(link)
        yield link


def match_tree(
    tree: s.Tree, pattern: s.Pattern, tester: Tester, region: Positions, budget: Budget
) -> list[np.ndarray]:
    """The positions of the kept words of each match, in output order."""
    slots, links = _slots(tree)
    plain = [s.all_of([test for test in slot.tests if not s.labels_used(test)]) for slot in slots]
    heads = {head for head, _ in links}
    leaves = [number for number in range(len(slots)) if number not in heads]
    seed = min(leaves, key=lambda number: tester.frequency(plain[number]))
    bound = {seed: select(region, np.flatnonzero(tester.words(plain[seed], region)))}
    for head, dependent in _outwards(links, bound):
        if dependent in bound:
            distances = tester.corpus.column("head").take(bound[dependent])
            found = bound[dependent] + distances
            rows = np.flatnonzero((distances != 0) & tester.words(plain[head], found))
            new, found = head, found.take(rows)
        else:
            new, (rows, found) = dependent, tester.children(bound[head], plain[dependent])
        budget.step(len(rows) * len(bound) * 8)
        for number, positions in bound.items():
            bound[number] = positions.take(rows)
        bound[new] = found

    labels = {slot.tree.name: bound[n] for n, slot in enumerate(slots) if slot.tree.name}
    passed = tester.words(pattern.condition, bound[seed], labels)
    for first, second in combinations(bound.values(), 2):
        passed &= first != second
    for number, slot in enumerate(slots):
        for test in filter(s.labels_used, slot.tests):
            passed &= tester.words(test, bound[number], labels)
    kept = [number for number, slot in enumerate(slots) if not slot.tree.ignored]
    named = {slot.tree.name: [n] for n, slot in enumerate(slots) if slot.tree.name}
    return [bound[number].compress(passed) for number in in_order(kept, named, pattern.order)]


def in_order(kept: list[int], named: dict[str, list[int]], order: tuple[str, ...]) -> list[int]:
    """Arrange a match's words by their labels. REST stands for those that no listed label has."""
    if not order:
        return kept
    listed = {word for name in order for word in named.get(name, ())}
    named = named | {s.REST: [word for word in kept if word not in listed]}
    return list(dict.fromkeys(w for name in order for w in named.get(name, ()) if w in kept))

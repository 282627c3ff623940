"""Finding given expressions in a corpus, thousands at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from acquisition.corpus.arrays import Lookup, among, changes, extend, fingerprint, ranges
from acquisition.corpus.keys import Keys
from acquisition.extraction.methods import METHODS
from acquisition.extraction.plan import Plan
from acquisition.patterns.conditions import Positions, select
from acquisition.patterns.matcher import Matches, find_matches
from acquisition.threads import in_threads
from workspace.progress import unreported

# For each length n, an array of n rows of keys, a column for each expression, no two equal.
Wanted = Mapping[int, np.ndarray]
# For each length: which expression each occurrence is of, and the positions of its words.
Located = dict[int, tuple[np.ndarray, np.ndarray]]

# A word is rare enough to be worth searching around if it is less than one word in so many.
_RARE = 150


class WordSet:
    """Some keys, looked for by the codes that spell them."""

    def __init__(self, keys: Keys, members: Iterable[np.ndarray]) -> None:
        self.column = keys.corpus.column(keys.layer)
        self.table = keys.codes(keys.value(np.concatenate([np.zeros(0, np.int64), *members])))
        self.passing = np.flatnonzero(self.table)
        self.frequency = keys.corpus.counts(keys.layer)[self.passing].sum()

    def at(self, positions: Positions) -> np.ndarray:
        return among(self.column[positions], self.table, self.passing)


class Regions:
    """Narrows a shard to the sentences in which the expressions could occur."""

    def __init__(self, keys: Keys, wanted: Wanted) -> None:
        self.corpus = keys.corpus
        rarest = (
            each[keys.counts[each].argmin(axis=0), np.arange(each.shape[1])]
            for each in wanted.values()
        )
        self.anchors = WordSet(keys, rarest)

    def within(self, shard: slice) -> Positions:
        if self.anchors.frequency * _RARE > self.corpus.words:
            return shard
        sentences = self.corpus.sentence_of(np.flatnonzero(self.anchors.at(shard)) + shard.start)
        return ranges(*self.corpus.extent(sentences[changes(sentences)]))


class RowFinder:
    """Finds expressions whose words stand in a row, by walking all their prefixes together."""

    def __init__(self, keys: Keys, wanted: Wanted) -> None:
        self.keys, self.depths = keys, range(1, max(wanted, default=0) + 1)
        self.words = {
            depth: WordSet(keys, (each[depth - 1] for n, each in wanted.items() if n >= depth))
            for depth in self.depths[:2]
        }
        self.whole = {n: Lookup(fingerprint(each)) for n, each in wanted.items()}
        self.prefixes = {
            depth: Lookup(
                np.concatenate(
                    [fingerprint(each[:depth]) for n, each in wanted.items() if n > depth]
                )
            )
            for depth in self.depths[:-1]
        }

    def find(self, region: Positions) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each length: which expression each occurrence is of, and where it starts."""
        return self.find_at(self.starts(region))

    def starts(self, region: Positions) -> np.ndarray:
        """Where the first word of any expression stands."""
        if not self.depths:
            return np.zeros(0, np.int64)
        return select(region, np.flatnonzero(self.words[1].at(region)))

    def find_at(self, starts: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        prints = None
        if self.depths and 1 not in self.whole:
            starts = starts.compress(self.words[2].at(starts + 1))
        for depth in self.depths:
            prints = extend(prints, self.keys.at(starts + (depth - 1)))
            if depth in self.whole:
                rows = self.whole[depth].find(prints)
                found = np.flatnonzero(rows >= 0)
                yield depth, rows[found], starts[found]
            if depth in self.prefixes and depth > 1:
                going = np.flatnonzero(self.prefixes[depth].find(prints) >= 0)
                starts, prints = starts[going], prints[going]


def count_rows(keys: Keys, wanted: Wanted, shards: Sequence[slice]) -> dict[int, np.ndarray]:
    """How often each expression's words stand in a row. Expressions may be repeated here."""
    finder = RowFinder(keys, wanted)
    counts = {n: np.zeros(each.shape[1], np.int64) for n, each in wanted.items()}
    for found in in_threads(lambda shard: list(finder.find(shard)), shards):
        for n, rows, _ in found:
            counts[n] += np.bincount(rows, minlength=len(counts[n]))
    return {n: counts[n][finder.whole[n].find(fingerprint(wanted[n]))] for n in wanted}


def locate(plan: Plan, wanted: Wanted) -> Iterator[Located]:
    """The occurrences that a run counted for these candidates, a stretch of corpus at a time."""
    corpus, keys, spec = plan.corpus, plan.keys, plan.spec
    regions = Regions(keys, wanted)
    if spec.ngrams:
        finder = RowFinder(keys, wanted)

        def search(shard: slice) -> Located:
            found = finder.find(regions.within(shard))
            return {n: (rows, starts + np.arange(n)[:, None]) for n, rows, starts in found}

        return in_threads(search, corpus.shards)

    lookups = {n: Lookup(fingerprint(each)) for n, each in wanted.items()}

    def pick(matches: Matches) -> Located:
        located = {}
        for n in matches.keys() & lookups.keys():
            rows = lookups[n].find(fingerprint(keys.at(each) for each in matches[n]))
            located[n] = rows[rows >= 0], matches[n][:, rows >= 0]
        return located

    def match(shard: slice) -> Located:
        region, allowance = regions.within(shard), shard.stop - shard.start
        return pick(find_matches(corpus, plan.patterns, region, spec.mode, spec.overlap, allowance))

    if spec.method:
        find = METHODS[spec.method].find
        return iter([pick(corpus.keep_last("method", spec, lambda: find(plan, unreported)))])
    return in_threads(match, corpus.shards)

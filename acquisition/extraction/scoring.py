"""The measures of a run's candidates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from acquisition.corpus import layout
from acquisition.corpus.arrays import Lookup, fingerprint, tally
from acquisition.corpus.keys import Keys
from acquisition.extraction.locate import Wanted, count_rows, locate
from acquisition.extraction.nesting import Nesting
from acquisition.extraction.plan import Plan
from acquisition.extraction.tally import Found
from acquisition.measures import MEASURES, associate, contrast
from acquisition.measures.counts import Counts, Cuts
from acquisition.patterns.checks import layers_used

REFERENCE_FREQ = "freq_reference"


class Scorer:
    """Every array that it gives runs through all the lengths, shortest first."""

    def __init__(self, plan: Plan, found: Mapping[int, Found]) -> None:
        self.plan, self.found, self.keys = plan, found, plan.keys
        self.words = {
            n: np.stack([self.keys.at(row) for row in each.written]) for n, each in found.items()
        }
        self.freq = self.figure("freq")

    def figure(self, name: str) -> np.ndarray:
        return _end_to_end(each.figures[name] for each in self.found.values())

    @cached_property
    def nesting(self) -> Nesting:
        return Nesting(self.words, self.freq)

    def columns(self) -> dict[str, np.ndarray]:
        """The counts in each source, and the measures. NaN is undefined."""
        plan, corpus = self.plan, self.plan.corpus
        members = corpus.members if len(corpus.members) > 1 else []
        columns = {f"freq_{name}": self.figure(f"freq_{name}") for name, _ in members}
        scores = self._associations("freq", self.keys.counts, corpus.shards)
        if plan.reference:
            there = columns[REFERENCE_FREQ] = self._reference_freq()
            for name in (name for name in plan.measures if MEASURES[name].contrast):
                scores[name] = contrast(name, self.freq, corpus.words, there, plan.reference.words)
        if {"c_value", "nc_value"} & set(plan.measures):
            scores["c_value"] = self.nesting.c_value()
        if "nc_value" in plan.measures:
            scores["nc_value"] = self._nc_value(scores["c_value"])
        for name in plan.measures:
            values = scores[name] if name in scores else self.figure(name)
            columns[name] = values.astype(np.int64 if name == "documents" else float, copy=False)
        for number, (member, _) in enumerate(members if plan.spec.per_corpus else []):
            shards = [s for s in corpus.shards if corpus.member_of(np.array(s.start)) == number]
            counts = np.sum([tally(self.keys.at(s), self.keys.size) for s in shards], axis=0)
            counts[layout.BOUNDARY] = 0
            for name, values in self._associations(f"freq_{member}", counts, shards).items():
                columns[f"{name}_{member}"] = values
        return columns

    def _associations(
        self, freq: str, word_counts: np.ndarray, shards: Sequence[slice]
    ) -> dict[str, np.ndarray]:
        parts = _Parts(self, freq, word_counts, shards)
        counts = [
            Counts(
                self.found[n].figures[freq],
                word_counts[words],
                word_counts.sum(),
                partial(parts.cuts, n),
            )
            for n, words in self.words.items()
        ]
        return {
            name: _end_to_end(associate(name, each) for each in counts).astype(float, copy=False)
            for name in self.plan.measures
            if MEASURES[name].association
        }

    def _reference_freq(self) -> np.ndarray:
        """Counted by the run's patterns if the reference can serve them, else as words in a row."""
        plan, reference = self.plan, self.plan.reference
        assert reference
        spec = replace(plan.spec, by_pos=plan.spec.by_pos and plan.spec.tags in reference.layers)
        other = replace(plan, corpus=reference, spec=spec)
        wanted = {n: _translated(words, self.keys, other.keys) for n, words in self.words.items()}
        if not plan.patterns or layers_used(plan.patterns) & plan.corpus.layers - reference.layers:
            return _end_to_end(count_rows(other.keys, wanted, reference.shards).values())
        counts = {n: np.zeros(words.shape[1], np.int64) for n, words in wanted.items()}
        for located in locate(other, wanted):
            for n, (rows, _) in located.items():
                counts[n] += np.bincount(rows, minlength=len(counts[n]))
        return _end_to_end(counts.values())

    def _nc_value(self, c_values: np.ndarray) -> np.ndarray:
        from acquisition.collocations.ncvalue import nc_value

        candidates, firsts, lasts = [], [], []
        for located in locate(self.plan, self.words):
            for n, (rows, positions) in located.items():
                candidates.append(rows + np.searchsorted(self.nesting.lengths, n))
                firsts.append(positions.min(axis=0))
                lasts.append(positions.max(axis=0))
        ends = _end_to_end(firsts), _end_to_end(lasts)
        return nc_value(self.plan.corpus, c_values, _end_to_end(candidates), *ends)


class _Parts:
    """How often the beginnings and the ends of the longer candidates occur in one source."""

    def __init__(
        self, scorer: Scorer, freq: str, word_counts: np.ndarray, shards: Sequence[slice]
    ) -> None:
        self.scorer, self.freq, self.word_counts, self.shards = scorer, freq, word_counts, shards

    def cuts(self, n: int) -> Cuts:
        gapped = self.scorer.found[n].figures.get("gapped", False)
        return [
            (np.where(gapped, np.nan, self._counts[n, 0, cut]), self._counts[n, cut, n])
            for cut in range(1, n)
        ]

    @cached_property
    def _counts(self) -> dict[tuple[int, int, int], np.ndarray]:
        """By the candidates' length, and the part's start and end."""
        scorer, counts = self.scorer, dict[tuple[int, int, int], np.ndarray]()
        asked = defaultdict(list)
        for n in (n for n in scorer.words if n > 2):
            for start, end in (part for cut in range(1, n) for part in ((0, cut), (cut, n))):
                asked[end - start].append((n, start, end))
        words = {
            length: np.concatenate([scorer.words[n][start:end] for n, start, end in parts], axis=1)
            for length, parts in asked.items()
        }
        for length, values in self._count(words).items():
            sizes = [scorer.words[n].shape[1] for n, _, _ in asked[length]]
            counts.update(zip(asked[length], np.split(values, np.cumsum(sizes)), strict=False))
        return counts

    def _count(self, wanted: Wanted) -> dict[int, np.ndarray]:
        scorer = self.scorer
        counts = {1: self.word_counts[wanted[1][0]]}
        # A run on n-grams has usually counted them already.
        for n in wanted.keys() & scorer.words.keys() - {1} if scorer.plan.spec.ngrams else ():
            rows = Lookup(fingerprint(scorer.words[n])).find(fingerprint(wanted[n]))
            if (rows >= 0).all():
                counts[n] = scorer.found[n].figures[self.freq][rows]
        rest = {n: words for n, words in wanted.items() if n not in counts}
        return counts | (count_rows(scorer.keys, rest, self.shards) if rest else {})


def _translated(words: np.ndarray, source: Keys, target: Keys) -> np.ndarray:
    """One corpus's keys as another's."""
    used, places = np.unique(words, return_inverse=True)
    keys = target.find(source.text(used)).astype(np.int64) * target.tags
    if source.tag_layer and target.tag_layer:
        tags = source.corpus.vocabulary(source.tag_layer).gather(used % source.tags)
        keys += target.corpus.keys(target.tag_layer, keep_case=True).find(tags)
    return keys[places]


def _end_to_end(arrays: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate(list(arrays) or [np.zeros(0, np.int64)])

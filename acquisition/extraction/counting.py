"""Counting a run's candidates, in parts that need nothing of each other.

A part is a range of first words, sought in every shard. It sees all the occurrences of its
candidates, so it can drop the rare ones at once, and parts are merged by putting them end to end.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from acquisition.extraction.methods import METHODS
from acquisition.extraction.ngrams import ngram_levels, part_count
from acquisition.extraction.plan import Plan
from acquisition.extraction.tally import Found, describe, tally_matches
from acquisition.patterns.budget import explosion
from acquisition.patterns.matcher import Matches, find_matches, merge_matches
from acquisition.threads import in_threads
from workspace.progress import Progress, stage, unreported

# The words of all a run's matches, which one worker may have to hold at once.
MAX_MATCHED_WORDS = 120_000_000

Counted = dict[int, Found]  # by length


def parts_for(plan: Plan, workers: int) -> int:
    if plan.patterns:
        return workers  # each part matches the whole corpus, so more would repeat work
    return 1 if plan.spec.method else part_count(plan.corpus)


def count_part(plan: Plan, part: int, parts: int, progress: Progress = unreported) -> Counted:
    spec = plan.spec
    if spec.method:
        matches = METHODS[spec.method].find(plan, progress)
    elif spec.ngrams:
        return {
            n: describe(plan, [first, *(first + i for i in range(1, n))], rows, sizes)
            for n, first, rows, sizes in ngram_levels(
                plan.keys, spec.ngrams, plan.min_freq, part, parts
            )
            if len(sizes)
        }
    else:
        matches = merge_matches(_own(plan, _matches(plan, stage(progress, 0, 0.5)), part, parts))
    lengths = sorted(matches)
    counted = in_threads(lambda n: tally_matches(plan, matches.pop(n)), lengths)
    return {n: found for n, found in zip(lengths, counted, strict=True) if found}


def _matches(plan: Plan, progress: Progress) -> Iterator[Matches]:
    """A pattern's matches, shard by shard."""
    corpus, spec, total = plan.corpus, plan.spec, 0

    def match(shard: slice) -> Matches:
        found = find_matches(corpus, plan.patterns, shard, spec.mode, spec.overlap)
        return {n: positions.astype(np.uint32) for n, positions in found.items()}

    for done, matches in enumerate(in_threads(match, corpus.shards), 1):
        words = sum(each.size for each in matches.values())
        total += words
        # If one shard's share is far too large, the others need not be tried.
        if total > MAX_MATCHED_WORDS or words * len(corpus.shards) > 2 * MAX_MATCHED_WORDS:
            raise explosion()
        progress(done / len(corpus.shards))
        yield matches


def _own(plan: Plan, shards: Iterator[Matches], part: int, parts: int) -> Iterator[Matches]:
    """One part's matches. The first shard shows which ranges of words make the parts even."""
    if parts == 1:
        yield from shards
        return
    keys, first = plan.keys, next(shards)
    sample = np.concatenate([[0, keys.size], *(keys.at(each[0]) for each in first.values())])
    low, high = np.quantile(sample, [part / parts, (part + 1) / parts]).astype(np.int64)
    for matches in chain([first], shards):
        words = {n: keys.at(each[0]) for n, each in matches.items()}
        own = {n: np.flatnonzero((low <= each) & (each < high)) for n, each in words.items()}
        yield {n: matches[n].take(rows, axis=1) for n, rows in own.items() if len(rows)}


def merge_parts(parts: Iterable[Counted]) -> Counted:
    """Give the parts in their order."""
    pieces: dict[int, list[Found]] = {}
    for part in parts:
        for n, found in part.items():
            pieces.setdefault(n, []).append(found)
    return {n: Found.joined(pieces.pop(n)) for n in sorted(pieces)}


def save_part(counted: Counted, folder: Path) -> None:
    folder.mkdir()
    for n, found in counted.items():
        columns = {"written": found.written.T, "tagged": found.tagged.T, **found.figures}
        pl.DataFrame(columns).write_ipc(folder / f"{n}.arrow")


def load_part(folder: Path) -> Counted:
    counted = {}
    for file in folder.iterdir():
        columns = {column.name: column.to_numpy() for column in pl.read_ipc(file.read_bytes())}
        counted[int(file.stem)] = Found(columns.pop("written").T, columns.pop("tagged").T, columns)
    return counted

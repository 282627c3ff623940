"""Concordances: the matches of a pattern or an expression, a page at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import group
from acquisition.corpus.display import render
from acquisition.corpus.index import Corpus
from acquisition.evidence.examples import examples_at
from acquisition.evidence.occurrences import of_candidates
from acquisition.evidence.shapes import Example
from acquisition.extraction.plan import Plan
from acquisition.patterns.checks import prepare, unmatched_values
from acquisition.patterns.matcher import MODES, find_matches, merge_matches
from acquisition.patterns.notations import parse_patterns
from acquisition.patterns.syntax import Pattern
from acquisition.threads import in_threads
from workspace.errors import InputError
from workspace.wording import gettext as _

SORTS = {
    "corpus": "Corpus order",
    "left": "Left context",
    "right": "Right context",
    "match": "Match",
}
SORT_WORDS = 3
# A page in corpus order stops searching after this many words, once it has its lines.
QUICK_WORDS = 12_000_000


class Line(Example):
    """`match` runs from the first marked word to the last; the three make up `text`."""

    left: str
    match: str
    right: str


class Page(TypedDict):
    total: int  # after sampling
    exact: bool  # false if `total` is projected from the start of a large corpus
    lines: list[Line]
    notes: list[str]  # why there may be no match


class Context(TypedDict):
    document: str
    before: list[str]  # sentences of the same document
    text: str
    after: list[str]


@dataclass(frozen=True)
class View:
    """Which lines to show. `sample` draws that many matches, the same ones for the same `seed`."""

    offset: int = 0
    limit: int = 50
    sort: str = "corpus"
    sample: int | None = None
    seed: int = 0

    @property
    def in_corpus_order(self) -> bool:
        return self.sort == "corpus" and not self.sample

    def __post_init__(self) -> None:
        if self.sort not in SORTS:
            raise InputError(_("sort by one of {names}", names=", ".join(SORTS)), field="sort")
        for name in ("offset", "limit", "sample", "seed"):
            if (getattr(self, name) or 0) < 0:
                raise InputError(_("{name} cannot be negative", name=name), field=name)


class Concordance:
    """Matches of any lengths, in the order of a view."""

    def __init__(self, corpus: Corpus, matches: Iterable[np.ndarray], view: View) -> None:
        self.corpus, self.view, self._matches = corpus, view, list(matches)
        self._bounds = np.cumsum([0, *(each.shape[1] for each in self._matches)])
        self._rows = np.zeros(0, np.int64)
        if self._bounds[-1]:
            self._rows = self._ordered()
        self.total = len(self._rows)

    def _ordered(self) -> np.ndarray:
        corpus, view = self.corpus, self.view
        firsts = np.concatenate([each.min(axis=0) for each in self._matches])
        lasts = np.concatenate([each.max(axis=0) for each in self._matches])
        spans = lasts - firsts
        rows, _sizes = group([(firsts, corpus.size), (spans, spans.max() + 1)])
        if view.sample and view.sample < len(rows):
            drawn = np.random.default_rng(view.seed).choice(len(rows), view.sample, replace=False)
            rows = rows[np.sort(drawn)]
        if view.sort == "corpus":
            return rows
        keys = corpus.keys("word")
        at = {"left": firsts - 1, "right": lasts + 1, "match": firsts}[view.sort][rows]
        columns = []
        for _step in range(SORT_WORDS):
            words = keys.at(at)
            columns.append((_alphabet(corpus, words)[words], keys.size + 1))
            at = at + (words != layout.BOUNDARY) * (-1 if view.sort == "left" else 1)
        return rows[group(columns)[0]]

    def lines(self, offset: int, limit: int) -> list[Line]:
        rows = self._rows[offset : offset + limit]
        arrays = np.searchsorted(self._bounds, rows, "right") - 1
        matches = [
            self._matches[array][:, column].tolist()
            for array, column in zip(arrays, rows - self._bounds[arrays], strict=True)
        ]
        return list(map(_line, examples_at(self.corpus, matches)))

    def page(self) -> Page:
        lines = self.lines(self.view.offset, self.view.limit)
        return Page(total=self.total, exact=True, lines=lines, notes=[])


def _alphabet(corpus: Corpus, words: np.ndarray) -> np.ndarray:
    """The alphabetical rank of each of these keys, with accents counting last."""
    values = corpus.keys("word").values
    used = np.zeros(len(values), bool)
    used[words] = True
    ranks = np.zeros(len(values), np.uint32)
    ranks[used] = values.filter(used).str.normalize("NFD").rank("ordinal").to_numpy()
    return ranks


def _line(example: Example) -> Line:
    text, start, end = example["text"], example["spans"][0][0], example["spans"][-1][1]
    return Line(**example, left=text[:start], match=text[start:end], right=text[end:])


def _parsed(corpus: Corpus, texts: Sequence[str], mode: str) -> list[Pattern]:
    return prepare(corpus, [pattern for text in texts for pattern in parse_patterns(text)], mode)


def search(
    corpus: Corpus,
    patterns: Sequence[str],
    view: View,
    mode: str = "all",
    overlap: bool = True,
) -> tuple[Concordance, int]:
    """The matches, and how many positions were searched: all, unless the view needs fewer."""
    if mode not in MODES or (mode == "all" and not overlap):
        cause = _(
            "the match mode is all, longest or shortest; only the last two can avoid overlaps"
        )
        raise InputError(cause, field="mode")
    parsed = _parsed(corpus, patterns, mode)
    pieces, found, searched = [], 0, 0
    needed = view.offset + view.limit if view.in_corpus_order else math.inf
    results: Iterator[dict[int, np.ndarray]] = in_threads(
        lambda shard: find_matches(corpus, parsed, shard, mode, overlap), corpus.shards
    )
    for shard, matches in zip(corpus.shards, results, strict=True):
        if found < needed:
            pieces.append(matches)
        found, searched = found + sum(each.shape[1] for each in matches.values()), shard.stop
        if found >= needed and searched > QUICK_WORDS:
            break
    concordance = Concordance(corpus, merge_matches(pieces).values(), view)
    if view.in_corpus_order:
        concordance.total = found
    return concordance, searched


def pattern_concordance(
    corpus: Corpus, patterns: Sequence[str], view: View, mode: str = "all", overlap: bool = True
) -> Page:
    """A page of matches. With a small limit it is also a pattern editor's preview."""
    concordance, searched = search(corpus, patterns, view, mode, overlap)
    page = concordance.page()
    if searched < corpus.size:
        page["total"], page["exact"] = round(page["total"] * corpus.size / searched), False
    if not page["total"]:
        page["notes"] = unmatched_values(corpus, _parsed(corpus, patterns, mode))
    return page


def candidate_concordance(
    plan: Plan, expression: str, pos: str, view: View, freq: int | None = None
) -> Page:
    """The occurrences that a run counted for one of its candidates.

    Given the candidate's `freq`, a page in corpus order stops searching once it has its lines.
    """
    enough = view.offset + view.limit if freq and view.in_corpus_order else None
    found = of_candidates(plan, pl.Series([expression]), pl.Series([pos]), enough)
    page = Concordance(plan.corpus, (each.positions for each in found), view).page()
    if freq and enough is not None:
        page["total"] = freq
    return page


def context(corpus: Corpus, sentence: int, around: int = 3) -> Context:
    """The wider text of an example's sentence, in the corpus that the example names."""
    if not 0 <= sentence < corpus.sentence_count:
        raise InputError(
            _("{name} has no sentence {sentence}", name=corpus.name, sentence=sentence),
            field="sentence",
        )
    numbers = np.arange(
        max(sentence - around, 0), min(sentence + around + 1, corpus.sentence_count)
    )
    document = int(corpus.document_of(np.array([sentence]))[0])
    numbers = numbers[corpus.document_of(numbers) == document]
    texts, middle = render(corpus, numbers).texts, sentence - int(numbers[0])
    return Context(
        document=corpus.documents["name"][document],
        before=texts[:middle],
        text=texts[middle],
        after=texts[middle + 1 :],
    )

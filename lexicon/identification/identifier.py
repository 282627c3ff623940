"""Marking a corpus: matches from the lexicon or from a model, settled sentence by sentence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from acquisition.corpus.arrays import ranges
from acquisition.corpus.index import Corpus
from acquisition.languages import Language
from acquisition.threads import in_threads
from annotation.spans.span import ANY_CATEGORY, Annotations, Span, spans_of
from lexicon.entries.shape import Entry
from lexicon.identification.matches import NO_ENTRY, Matches
from lexicon.identification.patterns import Bound, Patterns
from lexicon.identification.rules import lexicon_matches
from lexicon.identification.senses import Reading, readings_of, signatures, words_of
from lexicon.identification.settling import Settlement, settle
from lexicon.identification.text import BATCH_WORDS, Text, batches
from workspace.errors import InputError
from workspace.progress import Progress, unreported

if TYPE_CHECKING:
    from lexicon.identification.model import Model

# A model keeps some sixty features of every possible occurrence in a batch.
MODEL_BATCH_WORDS = 150_000


@dataclass
class Outcome:
    text: Text
    matches: Matches
    readings: dict[int, list[Reading]]
    settlement: Settlement
    entries: Sequence[Entry]
    categories: Sequence[str]

    def taken(self) -> np.ndarray:
        """The matches that won, in the text's order."""
        taken = np.flatnonzero(self.settlement.taken)
        return taken[np.lexsort((self.matches.last[taken], self.matches.first[taken]))]

    def entry(self, match: int) -> Entry | None:
        number = self.matches.entry[match]
        return None if number == NO_ENTRY else self.entries[number]

    def row(self, match: int) -> int:
        return self._rows[match]

    @cached_property
    def _rows(self) -> list[int]:
        return list(self.text.rows(self.matches.first).tolist())

    def spans_at(self, matches: np.ndarray) -> list[Span]:
        found, sizes = self.matches, self.matches.sizes[matches]
        starts = self.text.starts[self.text.rows(found.first[matches])]
        positions = found.words[ranges(found.starts[matches], sizes)]
        words = iter((positions - starts.repeat(sizes)).tolist())
        kinds = zip(found.category[matches].tolist(), found.entry[matches].tolist(), strict=True)
        return [
            Span(tuple(islice(words, size)), self._category(*kind))
            for size, kind in zip(sizes.tolist(), kinds, strict=True)
        ]

    def _category(self, learned: int, number: int) -> str:
        if learned >= 0:
            return self.categories[learned]
        entry = None if number == NO_ENTRY else self.entries[number]
        return (entry and (entry.subtype or entry.type)) or ANY_CATEGORY

    def spans(self) -> list[list[Span]]:
        """Those of each sentence."""
        spans: list[list[Span]] = [[] for _ in self.text.sentences]
        taken = self.taken()
        for match, span in zip(taken.tolist(), self.spans_at(taken), strict=True):
            spans[self.row(match)].append(span)
        return spans


class Identifier:
    """A lexicon made ready for marking. Its entries must have components."""

    def __init__(self, entries: Sequence[Entry], language: Language) -> None:
        self.entries, self.language = entries, language
        self.patterns = Patterns(entries, language)
        self._bound: WeakKeyDictionary[Corpus, Bound] = WeakKeyDictionary()
        # One further place, which stands for NO_ENTRY.
        self._framed = np.array([any(s.frame for s in e.senses) for e in entries] + [False])
        self._ambiguous = np.array([len(entry.senses) > 1 for entry in entries] + [False])
        self._places = {entry.id: place for place, entry in enumerate(entries)}

    def bound(self, corpus: Corpus) -> Bound:
        if corpus not in self._bound:
            self._bound[corpus] = Bound(self.patterns, corpus)
        return self._bound[corpus]

    def listed(
        self, text: Text, records: Mapping[str, tuple[int, int]] | None = None
    ) -> Iterable[Matches]:
        """`records` says, by entry id, how many occurrences were confirmed and how many judged."""
        if not self.entries:
            return ()
        priors = np.full(len(self.entries), 0.5)
        for entry, (confirmed, judged) in (records or {}).items():
            if entry in self._places:
                priors[self._places[entry]] = (confirmed + 1) / (judged + 2)
        return lexicon_matches(text, self.patterns, self.bound(text.corpus), priors)

    def learn(
        self,
        corpus: Corpus,
        spans: Annotations,
        target: Corpus,
        encoder: str | None = None,
        progress: Progress = unreported,
    ) -> "Model":
        """A model that relies only on layers that `target` has too."""
        from lexicon.identification.model import Model  # scikit-learn is slow to load

        return Model(corpus, spans, target.layers, self.listed, encoder, progress)

    def identify(
        self,
        text: Text,
        model: "Model | None" = None,
        records: Mapping[str, tuple[int, int]] | None = None,
        senses: bool = False,
    ) -> Outcome:
        """Without `senses`, only those are weighed whose frames bear on which match wins."""
        matches = Matches.joined(list(model.matches(text) if model else self.listed(text, records)))
        wanted = self._framed | self._ambiguous if senses else self._framed
        sentence = cache(lambda row: words_of(text, row))
        stems = cache(lambda number: signatures(self.entries[number], self.language))
        readings = {}
        for match in np.flatnonzero(wanted[matches.entry]).tolist():
            row, number = int(text.rows(matches.first[match])), int(matches.entry[match])
            own = (matches.positions(match) - text.starts[row]).tolist()
            readings[match] = readings_of(self.entries[number], stems(number), sentence(row), own)
        settlement = settle(text, matches, readings)
        categories = model.categories if model else ()
        return Outcome(text, matches, readings, settlement, self.entries, categories)

    def outcomes(
        self,
        corpus: Corpus,
        model: "Model | None" = None,
        records: Mapping[str, tuple[int, int]] | None = None,
        senses: bool = False,
        progress: Progress = unreported,
    ) -> Iterator[Outcome]:
        """The whole corpus, a batch of sentences at a time."""
        self.bound(corpus)
        texts = batches(corpus, MODEL_BATCH_WORDS if model else BATCH_WORDS)
        # A model has threads of its own, and one batch needs none.
        each = map if model or corpus.size <= BATCH_WORDS else in_threads
        for outcome in each(lambda text: self.identify(text, model, records, senses), texts):
            yield outcome
            progress((outcome.text.sentences[-1] + 1) / corpus.sentence_count)


def annotations_in(corpus: Corpus) -> dict[int, list[Span]]:
    """What a corpus that was read from cupt files has marked."""
    annotations = {}
    for text in batches(corpus) if "mwe" in corpus.layers else ():
        cells = text.values("mwe", np.arange(text.size)).replace("", "_").to_list()
        places = zip(text.sentences.tolist(), text.starts, text.lengths, strict=True)
        for sentence, start, length in places:
            try:
                spans = spans_of(cells[start : start + length])
            except InputError as error:
                document = corpus.documents["name"][int(corpus.document_of(np.array(sentence)))]
                line = (corpus.sentence_lines[sentence] or 0) + (error.line or 0)
                raise InputError(error.cause, document, line) from None
            if spans is not None:
                annotations[sentence] = spans
    return annotations

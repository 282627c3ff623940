"""An aligned parallel corpus, and the translations of an expression in it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np

from acquisition.analysis.headwords import analyse_headwords
from acquisition.corpus import display
from acquisition.corpus.index import Corpus
from annotation.learning.interface import Passage, Suggestion
from annotation.learning.occurrences import MAX_GAP, marked, occurrences_of, passages, positions_of

LINKS = "links.npy"
MAX_READ = 300  # of an expression's occurrences, evenly spaced
MAX_EXTRA_WORDS = 4
MAX_INNER_GAP = 2
SHOWN = 5
GRAMMATICAL = {"DET", "ADP", "CCONJ", "SCONJ", "PRON", "AUX", "PART", "PUNCT"}


class Line(TypedDict):
    sentence: int
    source: Passage
    target: Passage


@dataclass(frozen=True)
class Parallel:
    source: Corpus
    target: Corpus
    links: np.ndarray  # rows of a source and a target position, in order

    @classmethod
    def open(cls, folder: Path) -> "Parallel":
        links = np.load(folder / LINKS, mmap_mode="r")
        return cls(Corpus.open(folder / "source"), Corpus.open(folder / "target"), links)

    def find(self, text: str, typed: bool = True) -> np.ndarray:
        """An expression's positions as [occurrence, word]. `text` is a key, or freely `typed`."""
        language = self.source.language
        readings = [(layer, language.key(text.split())) for layer in ("lemma", "word")]
        if typed and not len(occurrences_of(self.source.keys(), readings[0][1])):
            (words,) = analyse_headwords([text], language)
            readings.insert(0, ("lemma", language.key(word.lemma for word in words)))
            readings.append(("word", language.key(word.form for word in words)))
        for gap in (0, MAX_GAP):
            for layer, key in readings:
                if len(found := occurrences_of(self.source.keys(layer), key, gap)):
                    return found
        return found

    def counterpart(self, positions: Sequence[int]) -> list[int]:
        """The stretch of target words to which these are linked, without stray links."""
        bounds = np.searchsorted(self.links[:, 0], [positions[0], positions[-1] + 1])
        near = self.links[bounds[0] : bounds[1]]
        linked = np.unique(near[np.isin(near[:, 0], positions), 1])
        if not len(linked):
            return []
        clusters = np.split(linked, np.flatnonzero(np.diff(linked) > MAX_INNER_GAP + 1) + 1)
        best = max(clusters, key=lambda each: (~grammatical(self.target, each)).sum())
        stretch = np.arange(best[0], best[-1] + 1)
        content = np.flatnonzero(~grammatical(self.target, stretch))
        if len(content):
            opens, closes = grammatical(self.source, np.array([positions[0], positions[-1]]))
            stretch = stretch[0 if opens else content[0] : None if closes else content[-1] + 1]
        return stretch.tolist() if len(stretch) <= len(positions) + MAX_EXTRA_WORDS else []

    def concordance(self, found: np.ndarray) -> list[Line]:
        sentences, matches = self.source.sentence_of(found[:, 0]), found.tolist()
        sources = marked(self.source, sentences, matches)
        targets = marked(self.target, sentences, [self.counterpart(each) for each in matches])
        return [
            Line(sentence=number, source=source, target=target)
            for number, source, target in zip(sentences.tolist(), sources, targets, strict=True)
        ]

    def translations(self, found: np.ndarray) -> list[Suggestion]:
        """What the links propose, ranked by its Dice coefficient with the expression."""
        keys, proposed = self.target.keys(), defaultdict(list)
        for positions in found[:: len(found) // MAX_READ + 1].tolist():
            if stretch := self.counterpart(positions):
                proposed[tuple(keys.at(np.array(stretch)).tolist())].append(stretch)
        commonest = sorted(proposed, key=lambda each: -len(proposed[each]))[: 3 * SHOWN]
        ours, ranked = np.unique(self.source.sentence_of(found[:, 0])), []
        for codes in commonest:
            stretches = np.array(proposed[codes])
            theirs = np.unique(self.target.sentence_of(positions_of(keys, codes)[:, 0]))
            both = len(np.intersect1d(ours, theirs))
            dice = 2 * both / (len(ours) + len(theirs))
            spellings = display.spell(self.target, list(stretches.T)).to_list()
            suggestion = Suggestion(
                "translation",
                _citation_form(spellings, set(keys.text(np.array(codes)))),
                score=round(dice, 4),
                count=both,
                language=self.target.language.code,
                examples=passages(self.target, stretches[:1].tolist()),
            )
            # A part of a translation may be as well associated as the whole, so links count too.
            ranked.append((dice * len(stretches) ** 0.5, suggestion))
        return [each for _, each in sorted(ranked, key=lambda each: -each[0])[:SHOWN]]


def grammatical(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    """Whether each word is a function word or punctuation."""
    if "upos" in corpus.layers:
        tags = corpus.keep(
            "grammatical", lambda: corpus.vocabulary("upos").is_in(GRAMMATICAL).to_numpy()
        )
        return tags[corpus.column("upos")[positions]]

    def by_spelling() -> np.ndarray:
        words = corpus.keys("word").values
        return (
            words.is_in(list(corpus.language.stop_words)) | ~words.str.contains(r"\w")
        ).to_numpy()

    return corpus.keep("grammatical", by_spelling)[corpus.keys("word").at(positions)]


def _citation_form(spellings: list[str], lemmas: set[str]) -> str:
    """The attested spelling that is nearest to the lemmas, then the commonest."""
    counts = Counter(spellings)
    return max(counts, key=lambda each: (len(lemmas & set(each.split())), counts[each]))

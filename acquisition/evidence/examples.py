"""Choosing the sentences that would serve best in a dictionary."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from acquisition.corpus.arrays import changes, fingerprint, ranges
from acquisition.corpus.display import render, values
from acquisition.corpus.index import Corpus
from acquisition.evidence.shapes import Example
from acquisition.patterns import syntax as s
from acquisition.patterns.conditions import Tester

# How many of an expression's occurrences are scored, spread evenly over the corpus.
CONSIDERED, CONSIDERED_FOR_EACH = 80, 20
IDEAL_WORDS = (10, 24)
# Two sentences that share this much of their words are near-duplicates.
SIMILAR = 0.6

_OPENS_WELL = r"""^(\p{Lu}|\p{Lo}|[¿¡«“"])"""
_CLOSES_WELL = r"""[.!?。！？؟।;…]$|^[»”"]$"""
_CLUTTER = r"[\d@#*_=<>|\\/~\[\]{}()]|\p{So}|^\p{Lu}{4,}$|\.\.|--|[!?]{2}"
_THIRD_PERSON = s.Value("feats", ".*(Person=3|PronType=Dem).*")


def examples_at(corpus: Corpus, matches: Sequence[Sequence[int]]) -> list[Example]:
    """The sentence of each match, given the positions of its words."""
    if not matches:
        return []
    firsts = np.array([match[0] for match in matches])
    numbers = corpus.sentence_of(firsts)
    shown, starts = render(corpus, numbers), corpus.sentence_starts[numbers].tolist()
    documents = corpus.documents["name"].gather(corpus.document_of(numbers))
    members = corpus.member_of(firsts)
    before = np.searchsorted(corpus.sentence_starts, [start for _, start in corpus.members])
    examples = []
    for row, (match, document) in enumerate(zip(matches, documents, strict=True)):
        words = [position - starts[row] for position in match]
        examples.append(
            Example(
                text=shown.texts[row],
                spans=shown.spans(row, words),
                corpus=corpus.members[members[row]][0],
                document=document,
                sentence=int(numbers[row] - before[members[row]]),
                words=words,
            )
        )
    return examples


def faults(corpus: Corpus, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How badly each sentence would serve as an example, and a fingerprint of its words."""
    starts, lengths = corpus.extent(sentences)
    positions, firsts = ranges(starts, lengths), np.cumsum(lengths) - lengths

    def count(marks: np.ndarray) -> np.ndarray:
        return np.add.reduceat(marks, firsts, dtype=np.int64)

    def is_spelled(regex: str, at: np.ndarray) -> np.ndarray:
        return values(corpus, "word", at).str.contains(regex).to_numpy()

    short, long = IDEAL_WORDS
    penalty = 0.5 * np.maximum(short - lengths, 0) + 0.15 * np.maximum(lengths - long, 0)
    penalty += 1.5 * ~is_spelled(_OPENS_WELL, starts)
    penalty += 2.5 * ~is_spelled(_CLOSES_WELL, starts + lengths - 1)
    forms = corpus.column("word")[positions]
    used = np.zeros(len(corpus.vocabulary("word")), bool)
    used[forms] = True
    used[used] = corpus.vocabulary("word").filter(used).str.contains(_CLUTTER).to_numpy()
    penalty += 0.6 * count(used[forms])
    keys = corpus.keys()
    penalty += 0.3 * count(keys.counts[keys.at(positions)] < max(3, corpus.words / 200_000))
    if "upos" in corpus.layers:
        tester = Tester.of(corpus)
        penalty += 2 * (count(tester.words(s.Value("upos", "VERB|AUX"), positions)) == 0)
        penalty += tester.words(s.Value("upos", "CCONJ"), starts)
        # A pronoun dangles if no noun before it could be what it stands for.
        pronoun: s.Condition = s.Value("upos", "PRON")
        if "feats" in corpus.layers:
            pronoun = s.All((pronoun, _THIRD_PERSON))
        is_noun = tester.words(s.Value("upos", "NOUN|PROPN"), positions)
        nouns = np.cumsum(is_noun) - is_noun
        unprepared = nouns == nouns[firsts].repeat(lengths)
        penalty += 1.2 * (count(tester.words(pronoun, positions) & unprepared) > 0)
    return penalty, np.add.reduceat(fingerprint([forms]), firsts)


def best_examples(
    corpus: Corpus, sizes: np.ndarray, positions: np.ndarray, limit: int
) -> list[list[Example]]:
    """For occurrences that come expression by expression, each expression's best sentences."""
    taken = np.minimum(sizes, max(min(CONSIDERED_FOR_EACH * limit, CONSIDERED), 3 * limit))
    owners = np.arange(len(sizes)).repeat(taken)
    steps = ranges(np.zeros_like(taken), taken) * sizes[owners] // taken[owners]
    columns = (np.cumsum(sizes) - sizes)[owners] + steps
    sentences, places = np.unique(corpus.sentence_of(positions[0, columns]), return_inverse=True)
    penalty, prints = (each[places] for each in faults(corpus, sentences))
    spare = limit + 2 if limit > 1 else 0  # to replace near-duplicates
    shortlist = (
        pl.DataFrame({"owner": owners, "penalty": penalty, "print": prints, "column": columns})
        .sort("owner", "penalty", "column")
        .unique(["owner", "print"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("owner") < limit + spare)
    )
    examples = examples_at(corpus, positions[:, shortlist["column"]].T.tolist())
    bounds = [*np.flatnonzero(changes(shortlist["owner"].to_numpy())).tolist(), len(examples)]
    return [_varied(examples[start:end], limit) for start, end in pairwise(bounds)]


def _varied(ranked: list[Example], limit: int) -> list[Example]:
    chosen: list[tuple[Example, set[str]]] = []
    for example in ranked:
        text = example["text"].lower()
        words = set(text.split() if " " in text else text)
        if all(len(words & other) < SIMILAR * len(words | other) for _, other in chosen):
            chosen.append((example, words))
    return [example for example, _ in chosen[:limit]]

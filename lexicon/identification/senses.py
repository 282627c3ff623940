"""The senses of a match and the fillers of their frames, as variables to be settled with it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from acquisition.languages import Language
from lexicon.entries.shape import Entry, Role, Sense
from lexicon.identification.text import Text

FITTING_FILLER = 0.6
MISSING_FILLER = -0.3
PER_SHARED_WORD = 0.25
# Support, and not only a head start, for a start is forgotten after enough steps.
FREQUENCY = 0.5
# A filler about whose semantic class nothing is known.
UNKNOWN_FIT = 0.3
NEARBY_WORDS = 6
CONTEXT_WORDS = 40
# Inflected forms in definitions and examples meet lemmas by their beginnings.
STEM_LETTERS = 5

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "")
_MODIFIERS = ("DET", "ADJ", "NUM")
_PEOPLE = {"human", "person", "people", "animate"}


class Word(NamedTuple):
    number: int
    lemma: str
    tag: str
    relation: str
    head: int  # -1 if none


@dataclass
class Slot:
    """A role, and how well each word that could fill it fits, from -1 to 1."""

    role: Role
    fits: dict[int, float]
    labels: dict[int, int] = field(default_factory=dict)


@dataclass
class Reading:
    """One sense of one match."""

    sense: Sense
    share: float  # of the entry's confirmed occurrences, with one added to each sense
    shared: list[str]  # words of the sentence that only this sense's texts have
    slots: list[Slot]
    label: int = -1

    @property
    def support(self) -> float:
        missing = sum(not slot.fits and not slot.role.optional for slot in self.slots)
        shared = PER_SHARED_WORD * min(len(self.shared), 3)
        return FREQUENCY * self.share + shared + MISSING_FILLER * missing


def words_of(text: Text, row: int) -> list[Word]:
    positions = text.positions(row)
    heads = (text.heads(positions) - positions[0]).clip(-1).tolist()
    lemmas = text.corpus.keys().values.gather(text.keys[positions])
    layers = (text.values(layer, positions) for layer in ("upos", "deprel"))
    return [Word(n, *rest) for n, rest in enumerate(zip(lemmas, *layers, heads, strict=True))]


def signatures(entry: Entry, language: Language) -> list[set[str]]:
    """For each sense, the stems in its definition, paraphrases and examples and in no other's."""
    stems = []
    for sense in entry.senses:
        examples = [each.text for each in entry.examples if each.sense == sense.id]
        texts = " ".join([sense.definition, sense.domain, *sense.paraphrases, *examples])
        words = set(re.findall(r"\w{3,}", language.fold(texts))) - language.stop_words
        stems.append({word[:STEM_LETTERS] for word in words})
    uses = Counter(stem for each in stems for stem in each)
    return [{stem for stem in each if uses[stem] == 1} for each in stems]


def readings_of(
    entry: Entry, stems: list[set[str]], sentence: list[Word], own: list[int]
) -> list[Reading]:
    sentence = sentence[max(own[0] - CONTEXT_WORDS, 0) : own[-1] + CONTEXT_WORDS]
    others = [word for word in sentence if word.number not in own]
    total = sum(sense.count + 1 for sense in entry.senses)
    return [
        Reading(
            sense,
            (sense.count + 1) / total,
            sorted({word.lemma for word in others if word.lemma[:STEM_LETTERS] in telling}),
            [Slot(role, _fillers(role, n, sentence, own)) for n, role in enumerate(sense.frame)],
        )
        for sense, telling in zip(entry.senses, stems, strict=True)
    ]


def _fillers(role: Role, place: int, sentence: list[Word], own: list[int]) -> dict[int, float]:
    """Category and preposition decide who may fill a role; the semantic class, how well."""
    prepositions = set(re.findall(r"\w+", role.preposition.lower()))
    clausal = role.category.upper() in ("VP", "S", "CP", "CLAUSE", "INF")
    name = role.name.lower()
    subject = name.startswith(("subj", "agent")) or (place == 0 and not name.startswith("obj"))
    subject &= not prepositions and not clausal
    parsed = any(word.head >= 0 for word in sentence)
    fits = {}
    for word in sentence:
        if word.number in own or word.tag not in (("VERB",) if clausal else _NOMINAL):
            continue
        if parsed:
            marks = [w for w in sentence if w.head == word.number and w.relation[:4] == "case"]
            is_subject = word.relation in ("nsubj", "csubj")
            attached = word.head in own or any(mark.number in own for mark in marks)
        else:
            before = [w for w in sentence if w.number < word.number and w.tag not in _MODIFIERS]
            marks = [w for w in before[-1:] if w.tag == "ADP" or w.lemma in prepositions]
            is_subject = word.number < own[0]
            attached = own[0] - 3 <= word.number <= own[-1] + NEARBY_WORDS
        unmarked = all(mark.number in own for mark in marks)
        marked = any(mark.lemma in prepositions for mark in marks) if prepositions else unmarked
        if attached and marked and is_subject == subject:
            fits[word.number] = _fit(role, word)
    return fits


def _fit(role: Role, word: Word) -> float:
    """A class is the word "human", or lemmas that are typical of the role."""
    named = set(re.findall(r"\w+", role.semantic_class.lower()))
    if word.lemma in named or (named & _PEOPLE and word.tag in ("PRON", "PROPN")):
        return 1.0
    return UNKNOWN_FIT if named else 2 * UNKNOWN_FIT

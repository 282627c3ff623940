"""Entries as sequences of words to look for, and those words as one corpus's codes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.index import Corpus
from acquisition.languages import Language
from lexicon.entries.shape import Component, Entry
from lexicon.identification.trie import Trie

MAX_WORDS = 20
MAX_GAP = 10
VERBAL_GAP = 4
SLOT_GAP = 3
# Where neither the entry nor the text has parts of speech.
UNTAGGED_GAP = 2
# A lemma that is tagged as a verb this often may make an entry of unknown type verbal.
LEAST_VERB_SHARE = 0.1
SAMPLE_WORDS = 200_000

UNKNOWN, VERBAL, NOMINAL, OTHER = range(4)
UNSTATED = -1

_KINDS = {"": UNKNOWN, "VERB": VERBAL, "NOUN": NOMINAL, "PROPN": NOMINAL}
_TYPES = {"verbal": "VERB", "nominal": "NOUN", "adverbial": "ADV", "adjectival": "ADJ"}
_PREPOSITIONAL = ("prepositional verb", "IAV")
# "Make a decision" is also in "made the decision"; "kick the bucket" keeps its article.
_INDEFINITE = {
    "en": "a an",
    "fr": "un une",
    "de": "ein eine einen",
    "es": "un una",
    "pt": "um uma",
    "it": "un uno una",
    "nl": "een",
}


class Pattern(NamedTuple):
    entry: int
    size: int
    kind: int
    gap: int  # as the entry states it, or UNSTATED
    slots: int
    reorders: bool
    prepositional: bool
    begins_with_verb: bool  # in the headword, where the entry has no part of speech


class Patterns:
    """A lexicon made ready for any corpus. The entries must have components."""

    def __init__(self, entries: Sequence[Entry], language: Language) -> None:
        rows, words = [], []
        articles = _INDEFINITE.get(language.base, "").split()
        for number, entry in enumerate(entries):
            kind = _KINDS.get(entry.pos or _TYPES.get(entry.type, ""), OTHER)
            stated = entry.flexibility
            gap, reorders = (min(stated.gap, MAX_GAP), stated.reorders) if stated else (-1, False)
            slots = sum(each.slot for each in entry.components[1:-1])
            verb_first = kind == UNKNOWN and any(
                each.pos == "VERB" for each in entry.components[:1]
            )
            rest = (kind, gap, slots, reorders, entry.subtype in _PREPOSITIONAL, verb_first)
            for spelling in _spellings(entry, articles if kind in (VERBAL, UNKNOWN) else []):
                if 0 < len(spelling) <= MAX_WORDS:
                    rows.append(Pattern(number, len(spelling), *rest))
                    words += [(c.lemma or c.form, c.form, c.inflects) for c in spelling]
        table = np.array(rows, np.int64).reshape(-1, len(Pattern._fields)).T.copy()
        self.entry, self.sizes = table[:2]
        # Every match looks these up, so they are kept small enough for the processor's cache.
        self.kind, self.gap, self.slots = table[2:5].clip(max=MAX_WORDS).astype(np.int8)
        self.reorders, self.prepositional, self.begins_with_verb = table[5:] > 0
        self.starts = np.cumsum(self.sizes) - self.sizes
        schema = {"lemma": pl.String, "form": pl.String, "inflects": pl.Boolean}
        frame = pl.DataFrame(words, schema, orient="row")
        frame = frame.with_columns(language.fold_column(pl.col("lemma", "form")))
        both = pl.concat([frame["lemma"], frame["form"]])
        self.vocabulary = both.unique().sort()
        places = both.rank("dense").to_numpy().astype(np.int64) - 1
        self.lemmas, self.forms = places.reshape(2, -1)
        # "United States" and "spill the beans" hold a form that is more than its lemma.
        self.frozen = (self.lemmas != self.forms) & ~frame["inflects"].to_numpy()


def _spellings(entry: Entry, articles: list[str]) -> Iterator[list[Component]]:
    words = [each for each in entry.components if not each.slot]
    yield words
    if len(words) == 3 and words[1].form.lower() in articles:
        yield words[::2]
    for alias in entry.aliases:
        yield [Component(form=lemma) for lemma in alias.split()]


class Bound:
    """The patterns whose words all occur in one corpus."""

    def __init__(self, patterns: Patterns, corpus: Corpus) -> None:
        keys, forms = corpus.keys(), corpus.keys("word")
        as_key, as_form = keys.find(patterns.vocabulary), forms.find(patterns.vocabulary)
        self.forms, self.forms_as_lemmas = as_form[patterns.forms], as_key[patterns.forms]
        # Lemmatisers differ, so a word also stands for the lemma that its form has in the corpus.
        by_form = corpus.keep("usual lemmas", lambda: _usual_lemmas(corpus))[self.forms]
        choices = np.array([as_key[patterns.lemmas], self.forms_as_lemmas, by_form], np.int64)
        choices[choices < layout.FIRST_VALUE] = 0
        choices[2, (choices[2] == choices[0]) | (choices[2] == choices[1])] = 0
        choices[1, choices[1] == choices[0]] = 0
        owner = np.arange(len(patterns.sizes)).repeat(patterns.sizes)
        usable = np.ones(len(patterns.sizes), bool)
        usable[owner[~choices.any(axis=0)]] = False

        verbal, unknown = patterns.kind == VERBAL, patterns.kind == UNKNOWN
        tagged, parsed = "upos" in corpus.layers, "head" in corpus.layers
        if tagged and unknown.any():
            verbs = corpus.keep("verb lemmas", lambda: _verb_lemmas(corpus))
            verbal[owner[verbs[choices].any(axis=0) & unknown[owner]]] = True
        usual = np.where(verbal, VERBAL_GAP, unknown * (0 if tagged else UNTAGGED_GAP))
        unstated = patterns.gap == UNSTATED
        gaps = np.maximum(np.where(unstated, usual, patterns.gap), SLOT_GAP * patterns.slots)
        self.gaps = gaps = np.minimum(gaps, MAX_GAP).astype(np.int8)
        reorders = patterns.reorders | (unstated & verbal & tagged)
        self.pattern = kept = np.flatnonzero(usable)
        words = choices[:, usable[owner]].T
        self.trie = Trie(patterns.sizes[kept], words, gaps[kept], reorders[kept], keys.size, parsed)


def _usual_lemmas(corpus: Corpus) -> np.ndarray:
    """A lemma for each folded form: its commonest in a sample, or any for a form outside it."""
    keys, forms = corpus.keys(), corpus.keys("word")
    some = np.zeros(len(forms.value_of), corpus.column("lemma").dtype)
    for shard in corpus.shards:
        some[corpus.column("word")[shard]] = corpus.column("lemma")[shard]
    lemmas = np.zeros(forms.size, np.int64)
    lemmas[forms.value_of] = keys.value_of[some]
    sample = slice(0, None, corpus.size // SAMPLE_WORDS + 1)
    pairs = forms.at(sample).astype(np.int64) * keys.size + keys.at(sample)
    pairs, counts = np.unique(pairs, return_counts=True)
    pairs = pairs[np.argsort(counts, kind="stable")]
    lemmas[pairs // keys.size] = pairs % keys.size
    lemmas[: layout.FIRST_VALUE] = 0
    return lemmas


def _verb_lemmas(corpus: Corpus) -> np.ndarray:
    keys = corpus.keys()
    is_verb = corpus.vocabulary("upos").is_in(["VERB", "AUX"]).to_numpy()
    counts = np.zeros(keys.size)
    for shard in corpus.shards:
        verbs = np.flatnonzero(is_verb.take(corpus.column("upos")[shard])) + shard.start
        counts += np.bincount(keys.at(verbs), minlength=keys.size)
    return counts > LEAST_VERB_SHARE * keys.counts

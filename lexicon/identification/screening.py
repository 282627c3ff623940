"""Analysing headwords takes far longer than matching them, so hopeless ones are dropped first."""

import re
from collections.abc import Iterable
from functools import cache

from acquisition.analysis.dictionary import dictionary_for
from acquisition.corpus.index import Corpus
from acquisition.languages import Language
from lexicon.entries.headwords import PLACEHOLDERS
from lexicon.entries.shape import Entry

# Shorter words may be articles, which an occurrence can do without, or contractions.
LEAST_LETTERS = 7


def possible_in(corpus: Corpus, entries: Iterable[Entry], language: Language) -> list[Entry]:
    """Without the unanalysed entries that hold a long word which the corpus has in no form."""
    known = {value for layer in ("word", "lemma") for value in corpus.keys(layer).values}
    dictionary = dictionary_for(language)
    slot = re.compile(rf"[\[<{{]|{PLACEHOLDERS.get(language.base, '<')}", re.IGNORECASE)

    @cache
    def absent(word: str) -> bool:
        if len(word) < LEAST_LETTERS or not word.isalpha() or language.fold(word) in known:
            return False
        return language.fold(dictionary.lemma(word)) not in known

    return [
        entry
        for entry in entries
        if entry.key
        or entry.components
        or not language.spaced
        or slot.search(entry.headword)
        or not any(map(absent, entry.headword.split()))
    ]

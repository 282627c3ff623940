"""What simplemma's word lists know of a language: its words and their lemmas."""

import re
from functools import cache, lru_cache

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from acquisition.languages import Language

_LIST_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}


class Dictionary:
    def __init__(self, language: Language) -> None:
        self.language = language
        code = _LIST_CODES.get(language.base, language.base)
        self.code = code if code in SUPPORTED_LANGUAGES else None
        self.knows = lru_cache(maxsize=2**18)(self._knows)
        self.lemma = lru_cache(maxsize=2**18)(self._lemma)

    def _knows(self, word: str) -> bool:
        return bool(self.code and word and simplemma.is_known(word, self.code))

    def _lemma(self, word: str) -> str:
        if word[0] == "-" and word.lower() in self.language.clitics:
            word = word.rpartition("-")[2]
        if listed := self.language.lemmas.get(self.language.fold(word)):
            return listed
        if self.code is None or not word[0].isalpha():
            return word
        plain = self._without_mutation(word.replace("’", "'"))
        return keep_case(word, simplemma.lemmatize(plain, self.code), self.language)

    def _without_mutation(self, word: str) -> str:
        """Irish *bhfear* as *fear*. The rules overreach, so only towards a word that exists."""
        if word.lower() in self.language.unmutated:
            return word
        for pattern, replacement in self.language.mutations:
            plain, changed = re.subn(pattern, replacement, word, count=1)
            if changed:
                return plain if self.knows(plain) or self.knows(plain.lower()) else word
        return word


def keep_case(word: str, lemma: str, language: Language) -> str:
    """The lemma in the word's own capitals where they are part of its spelling: NaCl, US, CDs."""
    if word[1:].islower() or word[1:] == word[1:].lower():
        return lemma
    return word[: len(lemma)] if language.fold(word).startswith(language.fold(lemma)) else lemma


@cache
def dictionary_for(language: Language) -> Dictionary:
    return Dictionary(language)

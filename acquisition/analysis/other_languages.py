"""Telling which language a passage is in, by its function words and its script."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import stopwordsiso

from acquisition.analysis.dictionary import dictionary_for
from acquisition.languages import Language, get_language

# A shorter passage is more likely a name, a title or a borrowed phrase.
MIN_WORDS = 6
OTHER_SCRIPT = "in another script"
_SCRIPT_LANGUAGES = {"HIRAGANA": "ja", "KATAKANA": "ja", "CJK": "zh", "THAI": "th", "HANGUL": "ko"}


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for code in sorted(stopwordsiso.langs()):
        for word in get_language(code).stop_words:
            if len(word) > 1:
                index.setdefault(word, []).append(code)
    return index


@lru_cache(maxsize=2**12)
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _votes(words: Iterable[str]) -> Counter[str]:
    index = _languages_by_stop_word()
    return Counter([code for word in words if word in index for code in index[word]])


def _likeliest(votes: Counter[str]) -> str:
    """A long list collects votes by chance, so each of its votes counts for less."""
    weights = {code: 1 / math.log(len(get_language(code).stop_words)) for code in sorted(votes)}
    return max(weights, key=lambda code: votes[code] * weights[code], default="en")


def recognise_language(text: str) -> Language:
    """The language of a text that came without one. English unless another clearly leads."""
    scripts = Counter(_script(letter) for letter in text if letter.isalpha())
    for script, code in _SCRIPT_LANGUAGES.items():
        if scripts[script] > scripts.total() / 10 and scripts["LATIN"] < scripts.total() / 2:
            return get_language(code)
    words = get_language(None).fold(text).split()
    votes, variety = _votes(words), _votes(set(words))
    best = _likeliest(votes)
    leads = votes[best] > max(1.5 * votes["en"], 0.1 * len(words)) and variety[best] >= 3
    return get_language(best if leads else "en")


class Stranger:
    """Finds the passages that are not in the corpus's language."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._dictionary = dictionary_for(language)
        self._scripts = {_script(word[0]) for word in language.stop_words if word[0].isalpha()}
        self._fold = lru_cache(maxsize=2**18)(language.fold)

    def language_of(self, tokens: Sequence[str]) -> str | None:
        """The name of the other language that these words are in, if they clearly are."""
        stop_words = self.language.stop_words
        written = [token for token in tokens if token.isalpha()]
        if not stop_words or not self.language.spaced or sum(map(len, written)) < 3 * MIN_WORDS:
            return None
        words = list(map(self._fold, written))
        others = [word for word in words if word not in stop_words]
        own = len(words) - len(others)
        if own >= 0.45 * len(words):
            return None
        votes = _votes(set(others))
        votes.pop(self.language.base, None)
        code = _likeliest(votes)
        count = votes[code]
        strange = sum(len(word) for word in others if _script(word[0]) not in self._scripts)
        if not own and strange > 0.7 * sum(map(len, words)):
            return get_language(code).name if count > 1 else OTHER_SCRIPT
        if len(words) < MIN_WORDS or count < 2:
            return None
        theirs = get_language(code).stop_words
        for_them = sum(word in theirs for word in others)
        for_us = sum(word in stop_words and word not in theirs for word in words)
        if for_them <= for_us or for_them < 0.12 * len(words):
            return None
        if self._dictionary.code is None:
            is_other = count >= 3 and for_them > 3 * for_us
        else:
            # Names are in no dictionary, so they are no evidence.
            plain = [w for w in written if w.islower() and self._fold(w) not in stop_words]
            unknown = sum(not self._dictionary.knows(word) for word in plain)
            is_other = unknown >= 3 and unknown > 0.4 * len(plain)
        return get_language(code).name if is_other else None

    def is_at_home(self, tokens: Sequence[str]) -> bool:
        """Whether nearly all these words are the language's own."""
        words = [token for token in tokens if token.isalpha()]
        known = sum(
            self._fold(word) in self.language.stop_words or self._dictionary.knows(word)
            for word in words
        )
        return known >= 0.85 * len(words) > 2

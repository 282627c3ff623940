"""Undoing the capitals that come from a word's position, and keeping those of NaCl and US.

The thresholds are mwetoolkit's.
"""

from collections import defaultdict

import polars as pl

from acquisition.corpus.tokens import Block
from acquisition.languages import Language

_MOSTLY_INITIAL = 0.8
_WORD = pl.col("word")
_HAS_LETTER = _WORD.str.contains(r"\p{L}")
# The first word of a sentence, of a quotation, or after a colon.
_IS_INITIAL = _HAS_LETTER & (
    (_HAS_LETTER.cum_sum().over("sentence") == 1) | _WORD.shift(1).is_in(['"', "“", "‘", "«", ":"])
)
_IS_LOWER = _WORD.str.contains(r"\p{Ll}")
# Short, in capitals, and in running text. Counts alone would lose US to a much commoner "us".
_IS_ACRONYM = _WORD.str.contains(r"^\p{Lu}{2,4}$") & _IS_LOWER.shift(1) & ~_IS_INITIAL


class Spellings:
    """Counts the spellings in a whole corpus, then gives each word its normal one."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        self._acronyms: set[str] = set()
        self._normal: tuple[dict[str, str], dict[str, str]] | None = None

    def count(self, block: Block) -> None:
        self._acronyms.update(block.filter(_IS_ACRONYM)["word"].unique())
        words = block.select("word", initial=_IS_INITIAL.fill_null(False)).filter(_HAS_LETTER)
        for word, total, initial in words.group_by("word").agg(pl.len(), pl.sum("initial")).rows():
            self._counts[word][0] += total
            self._counts[word][1] += initial

    def normalise(self, block: Block) -> pl.Series:
        self._normal = self._normal or self._decide()
        anywhere, initially = self._normal
        normal = (
            pl.when(_IS_INITIAL).then(_WORD.replace(initially)).otherwise(_WORD.replace(anywhere))
        )
        return block.select(normal).to_series()

    def _decide(self) -> tuple[dict[str, str], dict[str, str]]:
        groups: dict[str, list[str]] = defaultdict(list)
        for word in self._counts:
            groups[self._lower(word)].append(word)
        anywhere, initially = {}, {}
        for lower, spellings in groups.items():
            commonest = max(spellings, key=lambda word: (self._counts[word][0], word))
            share = self._counts[commonest][0] / sum(self._counts[word][0] for word in spellings)
            preferred = share > 0.5 and share >= (9 - len(spellings)) / 10
            for word in spellings:
                total, initial = self._counts[word]
                if word == lower or word in self._acronyms:
                    continue
                if preferred and word != commonest:
                    anywhere[word] = initially[word] = commonest
                if word[1:] == lower[1:] and initial >= _MOSTLY_INITIAL * total:
                    initially[word] = lower
        return anywhere, initially

    def _lower(self, word: str) -> str:
        for old, new in self.language.before_lowering.items():
            word = word.replace(old, new)
        return word.lower()

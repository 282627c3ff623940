"""Language profiles. Each is an entry of `profiles.toml`; any other code gets the defaults."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workspace.errors import InputError
from workspace.wording import gettext as _

if TYPE_CHECKING:
    import polars as pl

UNDETERMINED = "und"

_FOLDER = Path(__file__).parent
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")
_RIGHT_TO_LEFT_SCRIPTS = {"arab", "hebr", "thaa", "syrc", "nkoo", "adlm"}
# Applied after lower-casing, in every language: what case folding adds to it, and typography.
_FOLDS = {
    "ς": "σ",
    "ſ": "s",
    "i\u0307": "i",
    "’": "'",
    "ʼ": "'",
    "\u2010": "-",
    "\u2011": "-",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
}
_FINAL_SIGMA = r"([ΐά-ώ])σ([ .,\-]|$)"


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    direction: str = "ltr"
    spaced: bool = True  # words are written with spaces between them
    compounding: bool = False  # compounds are written as one word
    capitalises_nouns: bool = False
    code_page: str | None = None  # what Windows saves its plain text in
    before_lowering: dict[str, str] = field(default_factory=dict)
    abbreviations: list[str] = field(default_factory=list)
    ordinal_point: bool = False  # "3." is a word, as in German
    elisions: list[str] = field(default_factory=list)  # split from the next word: l', d'
    clitics: list[str] = field(default_factory=list)  # split from the word before: n't, -il
    unsplit: list[str] = field(default_factory=list)  # exceptions to those two
    contractions: dict[str, list[str]] = field(default_factory=dict)  # du: de, le
    lemmas: dict[str, str] = field(default_factory=dict)  # where the dictionary's is the rarer
    mutations: list[list[str]] = field(default_factory=list)  # (pattern, replacement)
    unmutated: list[str] = field(default_factory=list)
    linking_elements: list[str] = field(default_factory=list)  # between a compound's parts

    @property
    def base(self) -> str:
        """The code without script or region: "pt" for "pt-BR"."""
        return self.code.partition("-")[0]

    def fold(self, text: str) -> str:
        """Text as it stands in an expression's key: NFC, lower case, plain apostrophes."""
        text = unicodedata.normalize("NFC", text)
        for old, new in self.before_lowering.items():
            text = text.replace(old, new)
        text = text.lower()
        if text.isascii():
            return text
        for old, new in _FOLDS.items():
            text = text.replace(old, new)
        return re.sub(_FINAL_SIGMA, r"\1ς\2", unicodedata.normalize("NFC", text))

    def fold_column(self, column: "pl.Expr") -> "pl.Expr":
        """`fold` for a whole column of strings."""
        column = column.str.normalize("NFC")
        if self.before_lowering:
            column = column.str.replace_many(self.before_lowering)
        column = column.str.to_lowercase().str.replace_many(_FOLDS).str.normalize("NFC")
        return column.str.replace_all(_FINAL_SIGMA, "${1}ς${2}")

    def key(self, words: Iterable[str]) -> str:
        """The identity of the expression with these lemmas."""
        return self.fold(" ".join(words))

    def join(self, words: Iterable[str]) -> str:
        """Words as a reader expects them, where the corpus does not record their spacing."""
        text = ""
        for word in words:
            if text and self._space_between(text, word):
                text += " "
            text += word
        return text

    def _space_between(self, text: str, word: str) -> bool:
        if not self.spaced:
            pair = text[-1] + word[:1]
            return pair.isascii() and pair.isalnum()
        before = text.rpartition(" ")[2]
        return not (
            (word and not word.strip(".,;:!?)]}…%،؛؟"))
            or word == "-"
            or text[-1] in "([{¿¡"
            or text.endswith("-")
            or self.fold(word) in self.clitics
            or self.fold(before) in self.elisions
        )

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Folded function words; empty for a language that has no list."""
        words = _load("stop_words.toml").get(self.base, "").split()
        if not words:
            import stopwordsiso  # its lists hold content words too, so ours come first

            words = stopwordsiso.stopwords({"nb": "no", "nn": "no"}.get(self.base, self.base))
        return frozenset(map(self.fold, words))


@cache
def get_language(code: str | None) -> Language:
    """The profile for a BCP 47 code such as "en" or "pt-BR", or for a language's English name."""
    profiles = _load("profiles.toml")
    tag = (code or UNDETERMINED).strip().replace("_", "-").lower()
    tag = next((key for key, entry in profiles.items() if entry["name"].lower() == tag), tag)
    if not _TAG.fullmatch(tag):
        raise InputError(
            _("“{code}” is not a language code such as en or pt-BR", code=code), field="language"
        )
    base, *subtags = tag.split("-")
    profile = {"name": tag, **profiles.get(base, {})}
    if scripts := {subtag for subtag in subtags if len(subtag) == 4 and subtag.isalpha()}:
        profile["direction"] = "rtl" if scripts & _RIGHT_TO_LEFT_SCRIPTS else "ltr"
    cased = [{2: part.upper(), 4: part.title()}.get(len(part), part) for part in subtags]
    return Language("-".join([base, *cased]), **profile)


def language_choices() -> list[tuple[str, str]]:
    """The code and name of each language with a profile, by name."""
    names = {code: entry["name"] for code, entry in _load("profiles.toml").items()}
    return sorted((item for item in names.items() if item[0] != UNDETERMINED), key=lambda i: i[1])


@cache
def _load(file: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / file).read_text(encoding="utf-8"))

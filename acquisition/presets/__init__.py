"""Ready-made runs. Each is an entry of `presets.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from acquisition.corpus.index import Corpus
from acquisition.languages import UNDETERMINED, Language, get_language, language_choices
from acquisition.patterns.checks import LAYER_NAMES, layers_used
from acquisition.patterns.cql import parse_cql
from workspace.errors import InputError
from workspace.wording import gettext as _

# A language is recognised if its stop words cover this much of the commonest words' occurrences.
_COMMONEST, _LEAST_COVER = 40, 0.6

_DATA = tomllib.loads((Path(__file__).parent / "presets.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    sort: str  # the default ranking
    # Settings of a run, and the `languages` that they are for. The first to fit is used.
    recipes: list[dict[str, Any]]

    @property
    def languages(self) -> list[str]:
        """Those that it serves; empty for any."""
        if any("languages" not in recipe for recipe in self.recipes):
            return []
        return sorted({code for recipe in self.recipes for code in recipe["languages"]})

    def patterns(self) -> list[str]:
        return [text for recipe in self.recipes for text in _patterns(recipe)]

    def settings(self, corpus: Corpus) -> dict[str, Any]:
        """A specification for this corpus's language and layers, as JSON."""
        language, lacking = likely_language(corpus), None
        for recipe in self.recipes:
            if language.base not in recipe.get("languages", [language.base]):
                continue
            patterns = _patterns(recipe)
            if "lemma" not in corpus.layers:
                patterns = [text.replace("lemma", "word") for text in patterns]
            if lacking := layers_used(map(parse_cql, patterns)) - corpus.layers:
                continue
            settings = {"sort": self.sort, "skip_punctuation": True, **recipe, "patterns": patterns}
            settings.pop("languages", None)
            if settings.pop("compounds", None) and language.compounding:
                settings["patterns"] = [*patterns, _DATA["words"]["N"]]
                # Association is not defined for one word.
                settings |= {"only_compounds": True, "sort": "c_value"}
            if settings.get("stop_words") is True and not language.stop_words:
                settings["stop_words"] = _commonest(corpus)[0] if corpus.words > 5_000 else False
            return settings
        if lacking:
            layer = LAYER_NAMES["upos" if "upos" in lacking else min(lacking, key=len)]
            cause = _(
                "the preset “{title}” cannot run, since {name} has no {layer}",
                title=self.title,
                name=corpus.name,
                layer=layer,
            )
            raise InputError(
                _("{cause}. The presets ngrams and localmaxs need none", cause=cause),
                field="preset",
            )
        names = ", ".join(get_language(code).name for code in self.languages)
        raise InputError(
            _(
                "the preset “{title}” is for {names}; set the language",
                title=self.title,
                names=names,
            ),
            field="preset",
        )


def _patterns(recipe: dict[str, Any]) -> list[str]:
    return [Template(text).substitute(_DATA["words"]) for text in recipe.get("patterns", [])]


PRESETS = {name: Preset(**entry) for name, entry in _DATA["presets"].items()}


def scaled_min_freq(words: int) -> int:
    """1 below 2,000 words, then 2; 3 at 250,000, 5 at a million and 14 at a hundred million."""
    return 1 if words < 2_000 else max(2, round(words**0.25 / 7))


def _commonest(corpus: Corpus) -> tuple[list[str], list[int]]:
    keys = corpus.keys("lemma" if corpus.stores("lemma") else "word")
    top = np.argsort(-keys.counts, kind="stable")[: 2 * _COMMONEST]
    words = [(keys.values[int(key)], int(keys.counts[key])) for key in top]
    words = [(word, count) for word, count in words if word.isalpha()][:_COMMONEST]
    return [word for word, _ in words], [count for _, count in words]


def likely_language(corpus: Corpus) -> Language:
    """The corpus's language or, if nobody named it, the one whose function words it is full of."""

    def recognise() -> Language:
        words, counts = _commonest(corpus)

        def cover(language: Language) -> int:
            return sum(
                n for word, n in zip(words, counts, strict=True) if word in language.stop_words
            )

        best = max((get_language(code) for code, _ in language_choices()), key=cover)
        return best if cover(best) > _LEAST_COVER * sum(counts) else corpus.language

    if corpus.language.code != UNDETERMINED:
        return corpus.language
    return corpus.keep("likely language", recognise)

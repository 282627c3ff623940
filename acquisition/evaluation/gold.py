"""Which candidates meet which entries of a gold list."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import polars as pl

from acquisition.analysis.dictionary import dictionary_for
from acquisition.analysis.headwords import analyse_headwords
from acquisition.languages import Language

# Tokenisers disagree on whether a hyphen or an apostrophe stands apart, and lists on gaps.
_LOOSE = ((r" ?- ?", "-"), (r" ?' ?", "'"), (r" (…|\.\.\.) ", " "))


@dataclass(frozen=True)
class Gold:
    entries: list[str]  # distinct, as they were written
    keys: pl.DataFrame  # each `key` under which an `entry`, by its number, can be met
    language: Language

    def meetings(self, candidates: pl.DataFrame, lemmatise: bool = False) -> pl.DataFrame:
        """Each `row` of the candidates with each `entry` that its key or its form spells."""
        texts = [candidates[name] for name in ("expression", "form") if name in candidates]
        if lemmatise:
            texts.append(_dictionary_lemmas(texts[0], self.language))
        rows = pl.concat(
            comparable(text, self.language).to_frame("key").with_row_index("row") for text in texts
        )
        return rows.join(self.keys, on="key").select("row", "entry").unique()

    def fragments(self, candidates: pl.DataFrame) -> pl.Series:
        """Whether each candidate is two or more neighbouring words of a longer entry."""
        parts = {
            " ".join(words[start:end])
            for words in map(str.split, self.keys["key"])
            for start in range(min(len(words), 20))
            for end in range(start + 2, min(len(words), 20) + bool(start))
        }
        return comparable(candidates["expression"], self.language).is_in(list(parts))


def comparable(texts: pl.Series, language: Language) -> pl.Series:
    key = language.fold_column(pl.first())
    keys = texts.to_frame().select(key).to_series()
    if not language.spaced:
        return keys.str.replace_all(" ", "", literal=True)
    loose = keys.str.contains_any(["-", "'", "…", "..."]).fill_null(False).arg_true()
    tightened = keys.gather(loose)
    for pattern, replacement in _LOOSE:
        tightened = tightened.str.replace_all(pattern, replacement)
    return keys.scatter(loose, tightened) if len(loose) else keys


def listed_gold(texts: Iterable[str], language: Language) -> Gold:
    """Entries as people write them. Each is met as written, as tokenised and by its lemmas."""
    written = pl.Series([re.sub(r"\s+", " ", text).strip() for text in texts], dtype=pl.String)
    entries = written.filter(comparable(written, language).is_first_distinct()).to_list()
    spellings = list(enumerate(entries))
    if language.spaced:
        # Capitals would make the tagger take "Human Rights" for a name, and leave it plural.
        typed = spellings + [(n, text.lower()) for n, text in spellings if text != text.lower()]
        analysed = analyse_headwords([text for _, text in typed], language)
        for (number, _), words in zip(typed, analysed, strict=True):
            spellings.append((number, " ".join(word.form for word in words)))
            spellings.append((number, " ".join(word.lemma for word in words)))
    return _gold(entries, spellings, language)


def keyed_gold(keys: Collection[str], language: Language) -> Gold:
    """Expressions whose keys are known, as those of decisions are."""
    entries = sorted(keys)
    return _gold(entries, list(enumerate(entries)), language)


def _gold(entries: list[str], spellings: list[tuple[int, str]], language: Language) -> Gold:
    keys = pl.DataFrame(spellings, schema={"entry": pl.UInt32, "key": pl.String}, orient="row")
    return Gold(entries, keys.with_columns(comparable(keys["key"], language)).unique(), language)


def _dictionary_lemmas(texts: pl.Series, language: Language) -> pl.Series:
    words, lemma = texts.str.split(" "), dictionary_for(language).lemma
    lemmas = {word: lemma(word) for word in words.explode().unique() if word}
    return words.list.eval(pl.element().replace(lemmas)).list.join(" ")

"""Which candidates meet which entries of a gold list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from acquisition.analysis.dictionary import dictionary_for
from acquisition.analysis.headwords import analyse_headwords
from acquisition.corpus.index import Corpus
from acquisition.extraction.locate import count_rows
from acquisition.languages import Language
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_WORDS_SPLIT = 20
# Tokenisers disagree on whether a hyphen or an apostrophe stands apart, and lists on gaps.
_LOOSE = ((r" ?- ?", "-"), (r" ?' ?", "'"), (r" (…|\.\.\.) ", " "))


@dataclass(frozen=True)
class Gold:
    entries: list[str]  # distinct, as they were written
    spellings: pl.DataFrame  # each folded `text` by which an `entry`, by its number, is met
    language: Language
    unattested: int = 0  # entries left out because the corpus lacks them

    @cached_property
    def keys(self) -> pl.DataFrame:
        key = comparable(self.spellings["text"], self.language)
        return self.spellings.select("entry", key=key).unique()

    def meetings(self, candidates: pl.DataFrame, lemmatise: bool = False) -> pl.DataFrame:
        """Each `row` of the candidates with each `entry` that its key or its form spells."""
        texts = [candidates[name] for name in ("expression", "form") if name in candidates]
        if lemmatise:
            texts.append(_dictionary_lemmas(texts[0], self.language))
        rows = pl.concat(
            comparable(text, self.language).to_frame("key").with_row_index("row") for text in texts
        )
        return rows.join(self.keys, on="key").select("row", "entry").unique()

    def fragments(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """Each `row` that is two or more neighbouring words of a longer `entry`."""
        rows = comparable(candidates["expression"], self.language).to_frame("key")
        return rows.with_row_index("row").join(self._parts, on="key").select("row", "entry")

    @cached_property
    def _parts(self) -> pl.DataFrame:
        words = pl.col("key").str.split(" ").list.head(MAX_WORDS_SPLIT)
        longer, parts = self.keys.with_columns(words), [self.keys.clear()]
        size = pl.col("key").list.len()
        for length in range(2, MAX_WORDS_SPLIT):
            longer = longer.filter(size > length)
            parts += [
                longer.filter(size >= start + length).with_columns(
                    pl.col("key").list.slice(start, length).list.join(" ")
                )
                for start in range((longer.select(size.max()).item() or 0) - length + 1)
            ]
        return pl.concat(parts)


def attested_gold(gold: Gold, corpus: Corpus, at_least: int, met: pl.Series) -> Gold:
    """The entries whose words stand in a row so often, and those `met` by a candidate."""
    if not gold.language.spaced:
        raise InputError(
            _("entries cannot be counted in a language without spaces"), field="attested"
        )
    words = gold.spellings.with_columns(pl.col("text").str.split(" "))
    words = words.with_columns(length=pl.col("text").list.len())
    by_length, kept = words.partition_by("length", as_dict=True), [met]
    for keys in (corpus.keys(), corpus.keys("word")):
        wanted = {
            n: keys.find(each["text"].explode()).reshape(-1, n).T
            for (n,), each in by_length.items()
        }
        for n, counts in count_rows(keys, wanted, corpus.shards).items():
            kept.append(by_length[n,]["entry"].filter(counts >= at_least))
    numbers = pl.concat(kept).unique().sort().to_frame("old").with_row_index("entry")
    renumbered = gold.spellings.rename({"entry": "old"}).join(numbers, on="old").drop("old")
    entries = [gold.entries[number] for number in numbers["old"]]
    return Gold(entries, renumbered, gold.language, len(gold.entries) - len(entries))


def comparable(texts: pl.Series, language: Language) -> pl.Series:
    # Folding is slow, and ASCII needs only lowering unless the language has rules of its own.
    keys = texts.str.to_lowercase()
    special = (texts.str.len_bytes() > texts.str.len_chars()) | bool(language.before_lowering)
    if len(rows := special.arg_true()):
        folded = texts.gather(rows).to_frame().select(language.fold_column(pl.first()))
        keys = keys.scatter(rows, folded.to_series())
    if not language.spaced:
        return keys.str.replace_all(" ", "", literal=True)
    loose = keys.str.contains_any(["-", "'", "…", "..."]).fill_null(False).arg_true()
    tightened = keys.gather(loose)
    for pattern, replacement in _LOOSE:
        tightened = tightened.str.replace_all(pattern, replacement)
    return keys.scatter(loose, tightened) if len(loose) else keys


def listed_gold(
    texts: Iterable[str], language: Language, known_keys: Mapping[str, str] | None = None
) -> Gold:
    """Entries as people write them. Each is met as written, as tokenised and by its lemmas.

    `known_keys` saves analysing again the texts that were analysed when their list was imported.
    """
    written = pl.Series([" ".join(text.split()) for text in texts], dtype=pl.String)
    entries = written.filter(comparable(written, language).is_first_distinct()).to_list()
    spellings = list(enumerate(entries))
    if not language.spaced:
        return _gold(entries, spellings, language)
    # Capitals would make the tagger take "Human Rights" for a name, and leave it plural.
    typed = spellings + [(n, text.lower()) for n, text in spellings if text != text.lower()]
    keys = dict(known_keys or {})
    unknown = [text for _, text in typed if text not in keys]
    for text, words in zip(unknown, analyse_headwords(unknown, language), strict=True):
        keys[text] = " ".join(word.lemma for word in words)
    punctuated = [(n, text) for n, text in spellings if not text.replace(" ", "").isalnum()]
    tokenised = analyse_headwords([text for _, text in punctuated], language, "lemmas")
    for (number, _text), words in zip(punctuated, tokenised, strict=True):
        spellings.append((number, " ".join(word.form for word in words)))
    return _gold(entries, spellings + [(n, keys[text]) for n, text in typed], language)


def keyed_gold(entries: list[str], language: Language) -> Gold:
    """Expressions whose keys are known, as those of decisions are."""
    return _gold(entries, list(enumerate(entries)), language)


def _gold(entries: list[str], spellings: list[tuple[int, str]], language: Language) -> Gold:
    rows = pl.DataFrame(spellings, schema={"entry": pl.UInt32, "text": pl.String}, orient="row")
    return Gold(entries, rows.with_columns(language.fold_column(pl.col("text"))).unique(), language)


def _dictionary_lemmas(texts: pl.Series, language: Language) -> pl.Series:
    words, lemma = texts.str.split(" "), dictionary_for(language).lemma
    lemmas = {word: lemma(word) for word in words.explode().unique() if word}
    return words.list.eval(pl.element().replace(lemmas)).list.join(" ")

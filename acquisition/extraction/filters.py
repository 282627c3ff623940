"""Leaving candidates out by their words."""

from collections.abc import Callable

import numpy as np
import polars as pl

from acquisition.corpus.index import Corpus
from acquisition.extraction.plan import Plan
from acquisition.presets import likely_language

SHORTEST_COMPOUND_PART = 3
_ADDRESS = r"^[@#]\w|://|^www\.|\w@\w+\.\w"
_EMOTICON = r"^[:;=]-?\w$"


def _test(values: pl.Series, places: np.ndarray, test: Callable[[pl.Expr], pl.Expr]) -> np.ndarray:
    """Apply a test to the texts at these places, once for each distinct text."""
    table = np.zeros(len(values), bool)
    table[places] = True
    used = values.filter(table).to_frame("text")
    table[table] = used.select(test(pl.col("text"))).to_series().to_numpy()
    return table[places]


def passing(plan: Plan, positions: np.ndarray) -> np.ndarray:
    """Which candidates pass the filters on words, given one occurrence of each."""
    spec, keys, length = plan.spec, plan.keys, len(positions)
    kept = np.full(
        positions.shape[1], (spec.min_length or 1) <= length <= (spec.max_length or length)
    )
    if not kept.any() or not (spec.stop_words or spec.skip_punctuation or spec.only_compounds):
        return kept
    words = np.stack([keys.value(keys.at(each)) for each in positions])
    edges, fold = words[[0, -1]], plan.corpus.language.fold_column
    if spec.stop_words:
        own = spec.stop_words
        listed = likely_language(plan.corpus).stop_words if own is True else own
        stop = pl.select(fold(pl.lit(pl.Series(list(listed))))).to_series().implode()
        kept &= ~_test(keys.values, edges, lambda text: fold(text).is_in(stop)).any(axis=0)
    if spec.skip_punctuation:
        odd = f"{_ADDRESS}|{_EMOTICON}"
        kept &= _test(keys.values, edges, lambda text: text.str.contains(r"\p{L}")).all(axis=0)
        kept &= _test(
            keys.values,
            words,
            lambda text: text.str.contains(r"[\p{L}\p{N}]|^-$") & ~text.str.contains(odd),
        ).all(axis=0)
    if spec.only_compounds and length == 1:
        kept &= _test(keys.values, words[0], lambda text: _is_compound(plan.corpus, fold(text)))
    return kept


def _is_compound(corpus: Corpus, text: pl.Expr) -> pl.Expr:
    """Whether a word ends in a noun of the corpus, after another content word of it."""

    def words(*tags: str) -> pl.Series:
        keys = corpus.keys(by_pos=True)
        counts = keys.counts.reshape(-1, keys.tags)
        if keys.tag_layer == "upos":
            counts = counts[:, corpus.vocabulary("upos").is_in(tags).to_numpy()]
        known = keys.values.filter(pl.Series(counts.sum(axis=1) > 0))
        return known.filter(known.str.len_chars() >= SHORTEST_COMPOUND_PART)

    heads, others = words("NOUN"), words("NOUN", "PROPN", "ADJ", "VERB")
    # A verb enters a compound as its stem: wasch(en) + maschine.
    stems = words("VERB").str.replace(r"(\w{4})(en|n|a|e)$", "${1}")
    links = ["", "-", *likely_language(corpus).linking_elements]
    modifiers = pl.concat([stems, *(others + link for link in links)])
    cuts = pl.int_ranges(SHORTEST_COMPOUND_PART, text.str.len_chars().clip(upper_bound=60))

    def splits(texts: pl.Series) -> pl.Series:
        word, cut = pl.col("text"), pl.col("cut")
        found = (
            texts.to_frame("text")
            .with_columns(cut=cuts)
            .explode("cut")
            .filter(word.str.slice(cut).is_in(heads.implode()))
            .filter(word.str.slice(0, cut).is_in(modifiers.implode()))
        )
        return texts.is_in(found["text"].implode())

    return text.map_batches(splits, pl.Boolean)

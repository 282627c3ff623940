"""Telling words that carry meaning from function words and punctuation."""

from collections.abc import Collection

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
_SAMPLE_WORDS = 1_000_000


def is_word(keys: Keys) -> np.ndarray:
    """For each of `keys.values`, whether it has a letter or a digit."""
    words = keys.values.str.contains(r"[\p{L}\p{N}]").fill_null(False).to_numpy(writable=True)
    words[: layout.FIRST_VALUE] = False
    return words


def is_content(keys: Keys) -> np.ndarray:
    """For each of `keys.values`, whether it has a letter and is no stop word."""
    language = keys.corpus.language
    text = language.fold_column(pl.first()) if keys.keep_case else pl.first()
    test = text.str.contains(r"\p{L}") & ~text.is_in(list(language.stop_words))
    content = keys.values.to_frame().select(test.fill_null(False)).to_series().to_numpy()
    if not language.stop_words and "upos" in keys.corpus.layers:
        content = content & ~_mostly_closed_class(keys)
    return content & (np.arange(len(content)) >= layout.FIRST_VALUE)


def _mostly_closed_class(keys: Keys) -> np.ndarray:
    """The stop list of a language that has none. Function words all occur early in a corpus."""
    sample = np.arange(min(keys.corpus.size, _SAMPLE_WORDS))
    votes = np.where(has_value(keys.corpus, "upos", _CLOSED_CLASSES, sample), 1, -1)
    return np.bincount(keys.value(keys.at(sample)), votes, len(keys.values)) > 0


def has_value(
    corpus: Corpus, layer: str, values: Collection[str], positions: np.ndarray
) -> np.ndarray:
    """Whether the word at each position has one of these tags or relations."""
    wanted = corpus.keep(
        ("has value", layer, *values),
        lambda: corpus.vocabulary(layer).is_in(list(values)).fill_null(False).to_numpy(),
    )
    return wanted.take(corpus.column(layer).take(positions, mode="clip"))

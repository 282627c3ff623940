"""Telling words that carry meaning from function words and punctuation."""

from collections.abc import Collection

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys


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
    return content & (np.arange(len(content)) >= layout.FIRST_VALUE)


def has_value(
    corpus: Corpus, layer: str, values: Collection[str], positions: np.ndarray
) -> np.ndarray:
    """Whether the word at each position has one of these tags or relations."""
    wanted = corpus.vocabulary(layer).is_in(list(values)).fill_null(False).to_numpy()
    return wanted[corpus.column(layer).take(positions, mode="clip")]

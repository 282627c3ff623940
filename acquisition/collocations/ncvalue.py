"""NC-value (Frantzi, Ananiadou and Mima 2000): C-value, plus the company that terms keep."""

import numpy as np

from acquisition.collocations.content_words import has_value, is_content
from acquisition.corpus.index import Corpus

TOP_TERMS = 200
C_SHARE, CONTEXT_SHARE = 0.8, 0.2
_CONTEXT_TAGS = ("NOUN", "PROPN", "ADJ", "VERB")


def nc_value(
    corpus: Corpus,
    c_values: np.ndarray,
    candidates: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    top: int = TOP_TERMS,
) -> np.ndarray:
    """Each candidate's score. The other arrays give each match's candidate and its two ends."""
    keys = corpus.keys()
    beside = np.concatenate([firsts - 1, lasts + 1])
    owners, words = np.tile(candidates, 2).astype(np.int64), keys.at(beside)
    if "upos" in corpus.layers:
        counted = has_value(corpus, "upos", _CONTEXT_TAGS, beside)
    else:
        counted = is_content(keys)[words]
    owners, words = owners[counted], words[counted]

    known = np.nan_to_num(c_values, nan=-np.inf)
    if not len(known):
        return c_values
    # Terms that tie with the last are all taken, so that no order among them matters.
    is_top = known >= np.sort(known)[-min(top, len(known))]
    of_top = is_top[owners]
    pairs = np.unique(owners[of_top] * keys.size + words[of_top])
    weights = np.bincount(pairs % keys.size, minlength=keys.size) / is_top.sum()
    context = np.bincount(owners, weights[words], minlength=len(c_values))
    return C_SHARE * c_values + CONTEXT_SHARE * context

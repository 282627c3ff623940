"""A compound is compositional if it means the same as a plain phrase: olive oil, oil of olive."""

import numpy as np
import polars as pl

from acquisition.languages import Language
from annotation.learning.encoder import Encoder, unit
from annotation.learning.meaning.composition import cosine
from workspace.progress import Progress

# The words that turn a compound round, for languages in which its head comes last.
LINKERS = {"en": ("for", "of")}
# Chosen on half of the Farahmand compounds; see docs/benchmarks.md.
SWAPPED, MODIFIER = -0.5, 0.15
AT_ONCE = 2_000


def reworded(
    encoder: Encoder,
    candidates: pl.DataFrame,
    language: Language,
    others: np.ndarray,
    progress: Progress,
) -> np.ndarray:
    """A candidate that is no compound keeps its score in `others`, moved to the same scale."""
    phrases = candidates["expression"].str.split(" ").to_list()
    compound = np.array([language.stop_words.isdisjoint(words) for words in phrases])
    if "pos" in candidates:
        # An adjective cannot be turned round: "job for great".
        nominal = candidates["pos"].str.contains(r"^((NOUN|PROPN) )+(NOUN|PROPN)$")
        tagged = candidates["pos"].fill_null("") != ""
        compound = np.where(tagged.to_numpy(), nominal.fill_null(False).to_numpy(), compound)
    rows, scores = np.flatnonzero(compound), others.astype(float)
    for start in range(0, len(rows), AT_ONCE):
        some = rows[start : start + AT_ONCE]
        scores[some] = _scores(encoder, [phrases[row] for row in some], LINKERS[language.base])
        progress((start + len(some)) / len(rows))
    if len(rows) > 1 and np.nanstd(others[rows]) > 0:
        # The compounds have both scores, which gives the exchange rate.
        standard = (others[~compound] - np.nanmean(others[rows])) / np.nanstd(others[rows])
        scores[~compound] = scores[rows].mean() + scores[rows].std() * standard
    return scores


def _scores(encoder: Encoder, compounds: list[list[str]], linkers: tuple[str, ...]) -> np.ndarray:
    def read(sentences: list[list[str]], head: int) -> np.ndarray:
        """The vectors of the whole, the modifier and the head, which is first or last."""
        spans = []
        for words, compound in zip(sentences, compounds, strict=True):
            places = range(len(words))
            modifier = places[:-1] if head else places[1 - len(compound) :]
            spans.append([places, modifier, [places[head]]])
        return unit(encoder.spans(sentences, spans))

    own = read(compounds, -1)
    turned = (read([[c[-1], linker, *c[:-1]] for c in compounds], 0) for linker in linkers)
    kept = np.mean([cosine(own, each) for each in turned], axis=0) @ [0.5, 0.25, 0.25]
    # Some phrases hardly change however they are worded, which a bare swap reveals.
    swapped = cosine(own[:, 0], encoder.texts([" ".join([c[-1], *c[:-1]]) for c in compounds]))
    modifier = cosine(own[:, 0], encoder.texts([" ".join(c[:-1]) for c in compounds]))
    return (kept + SWAPPED * swapped + MODIFIER * modifier) / (1 + SWAPPED + MODIFIER)

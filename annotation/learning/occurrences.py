"""Where many expressions stand in a corpus, found in one pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from acquisition.corpus import display, layout
from acquisition.corpus.arrays import Lookup, extend
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys
from annotation.learning.interface import Passage

MAX_GAP = 3
MAX_LENGTH = 12
# Of a larger corpus, evenly spaced shards are read.
MAX_WORDS_READ = 20_000_000


@dataclass(frozen=True)
class Occurrences:
    """Those of the expressions of one length."""

    rows: np.ndarray  # each occurrence's expression
    positions: np.ndarray  # [occurrence, word]


def sampled_shards(corpus: Corpus) -> list[slice]:
    return corpus.shards[:: -(-corpus.size // MAX_WORDS_READ)]


def share_read(corpus: Corpus) -> float:
    return len(sampled_shards(corpus)) / len(corpus.shards)


def keys_for(corpus: Corpus, expressions: pl.Series) -> Keys:
    """Lemmas, unless the expressions are evidently made of word forms."""
    words = _folded_words(corpus, expressions.head(2_000)).explode().drop_nulls()
    choices = [corpus.keys("lemma"), corpus.keys("word")]
    return max(choices, key=lambda keys: (keys.counts[keys.find(words)] > 0).sum())


def word_codes(keys: Keys, expressions: pl.Series) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each length, the rows of that length and their words' keys as [row, word]."""
    words = _folded_words(keys.corpus, expressions)
    lengths = words.list.len().to_numpy()
    for length in np.unique(lengths[(lengths > 0) & (lengths <= MAX_LENGTH)]):
        rows = np.flatnonzero(lengths == length)
        yield rows, keys.find(words.gather(rows).explode()).reshape(len(rows), length)


def find_occurrences(keys: Keys, candidates: pl.DataFrame) -> list[Occurrences]:
    """Each candidate's words side by side or, if that is not how it mostly stands, with gaps."""
    corpus, found = keys.corpus, []
    shards = sampled_shards(corpus)
    for rows, codes in word_codes(keys, candidates["expression"]):
        known = (codes >= layout.FIRST_VALUE).all(axis=1)
        rows, codes = rows[known], codes[known]
        places, positions = _search(keys, shards, codes, 0)
        if "freq" in candidates and candidates["freq"].dtype.is_numeric():
            expected = candidates["freq"].gather(rows).fill_null(0).to_numpy() * share_read(corpus)
            apart = np.bincount(places, minlength=len(rows)) * 2 < np.floor(expected)
            more, spread = _search(keys, shards, codes[apart], MAX_GAP)
            positions = np.vstack([positions[~apart[places]], spread])
            places = np.concatenate([places[~apart[places]], np.flatnonzero(apart)[more]])
        if len(places):
            found.append(Occurrences(rows[places], positions))
    return found


def occurrences_of(keys: Keys, key: str, gap: int = 0) -> np.ndarray:
    """One expression's positions as [occurrence, word], in the corpus's order."""
    return positions_of(keys, keys.find(pl.Series(key.split(" ")[: MAX_LENGTH + 1])).tolist(), gap)


def positions_of(keys: Keys, codes: Sequence[int], gap: int = 0) -> np.ndarray:
    """`occurrences_of` for words whose keys are known."""
    if min(codes) < layout.FIRST_VALUE or len(codes) > MAX_LENGTH:
        return np.zeros((0, len(codes)), np.int64)
    column, spellings = keys.corpus.column(keys.layer), np.flatnonzero(keys.value_of == codes[0])
    starts = [
        np.flatnonzero(column[shard] == spelling) + shard.start
        for shard in sampled_shards(keys.corpus)
        for spelling in spellings.tolist()
    ]
    positions = np.sort(np.concatenate(starts))[:, None]
    for code in codes[1:]:
        nearest, alive = np.zeros(len(positions), np.int64), np.arange(len(positions))
        for step in range(1, gap + 2):
            found = keys.at(following := positions[alive, -1] + step)
            nearest[alive[found == code]] = following[found == code]
            alive = alive[(found != code) & (found != layout.BOUNDARY)]
        positions = np.column_stack([positions, nearest])[nearest > 0]
    return positions


def _search(
    keys: Keys, shards: list[slice], codes: np.ndarray, gap: int
) -> tuple[np.ndarray, np.ndarray]:
    """Grow matches a word at a time, keeping those that begin some expression."""
    places, matches = [np.zeros(0, np.int64)], [np.zeros((0, codes.shape[1]), np.int64)]
    if not len(codes):
        return places[0], matches[0]
    prefixes, prints = [], None
    for column in codes.T:
        prefixes.append(Lookup(prints := extend(prints, column)))
    opens = np.zeros(keys.size, bool)
    opens[codes[:, 0]] = True
    for shard in shards:
        text = np.append(keys.at(shard), layout.BOUNDARY)
        positions = np.flatnonzero(opens[text])[:, None]
        prints = extend(None, text[positions[:, 0]])
        for prefix in prefixes[1:]:
            alive, grown, grown_prints = np.arange(len(positions)), [], []
            for step in range(1, gap + 2):
                following = positions[alive, -1] + step
                longer = extend(prints[alive], text[following])
                hit = prefix.find(longer) >= 0
                grown.append(np.column_stack([positions[alive[hit]], following[hit]]))
                grown_prints.append(longer[hit])
                alive = alive[text[following] != layout.BOUNDARY]
            positions, prints = np.vstack(grown), np.concatenate(grown_prints)
        places.append(prefixes[-1].find(prints).astype(np.int64))
        matches.append(positions + shard.start)
    return np.concatenate(places), np.vstack(matches)


def distinct_candidates(
    corpus: Corpus, candidates: pl.DataFrame
) -> tuple[pl.DataFrame, np.ndarray]:
    """One row for each key, since a run may tell tags or cases apart; and each candidate's row."""
    key = corpus.language.fold_column(pl.col("expression"))
    keyed = candidates.select(key, *(name for name in ("freq", "form") if name in candidates))
    distinct = keyed.unique("expression", keep="first", maintain_order=True)
    numbered = distinct.select("expression").with_row_index()
    rows = keyed.join(numbered, on="expression", how="left", maintain_order="left")["index"]
    return distinct, rows.to_numpy()


def passages(corpus: Corpus, matches: Sequence[Sequence[int]]) -> list[Passage]:
    """The sentence of each match, with the words at its positions marked."""
    sentences = corpus.sentence_of(np.array([positions[0] for positions in matches], np.int64))
    return marked(corpus, sentences, matches)


def marked(
    corpus: Corpus, sentences: np.ndarray, matches: Sequence[Sequence[int]]
) -> list[Passage]:
    if not len(sentences):
        return []
    written, starts = display.render(corpus, sentences), corpus.sentence_starts[sentences].tolist()
    return [
        Passage(text=text, spans=written.spans(row, [at - starts[row] for at in matches[row]]))
        for row, text in enumerate(written.texts)
    ]


def _folded_words(corpus: Corpus, expressions: pl.Series) -> pl.Series:
    folded = expressions.to_frame().select(corpus.language.fold_column(pl.first()))
    return folded.to_series().str.split(" ")

"""Words and sentences as they were written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import ranges
from acquisition.corpus.index import Corpus

GAP = " … "


def flags(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    if corpus.stores("spacing"):
        return corpus.column("spacing").take(positions)
    return np.zeros(len(positions), np.uint8)


def values(corpus: Corpus, layer: str, positions: np.ndarray) -> pl.Series:
    return corpus.vocabulary(layer).gather(corpus.column(layer)[positions])


def is_capitalised(corpus: Corpus, layer: str) -> np.ndarray:
    """For each code, whether its text has a capital letter."""
    texts = corpus.vocabulary(layer)
    return corpus.keep(("capitals", layer), lambda: texts.str.contains(r"\p{Lu}").to_numpy())


def cited_forms(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    """The codes of these words' forms, without a capital that only opens the sentence."""

    def lowered() -> np.ndarray:
        texts, table = corpus.vocabulary("word"), np.arange(len(corpus.vocabulary("word")))
        codes = np.flatnonzero(texts.str.contains(r"^\p{Lu}\P{Lu}*$").to_numpy())
        twins = corpus.keys("word", keep_case=True).find(texts.gather(codes).str.to_lowercase())
        table[codes] = np.where(twins == layout.MISSING, codes, twins)
        return table

    column = corpus.column("word")
    forms = column.take(positions)
    if "lemma" in corpus.layers:
        rows = np.flatnonzero(column.take(positions - 1) == layout.BOUNDARY)
        rows = rows[~is_capitalised(corpus, "lemma")[corpus.column("lemma")[positions[rows]]]]
        rows = rows[~is_capitalised(corpus, "word")[column[positions[rows] + 1]]]
        if len(rows):
            forms[rows] = corpus.keep("lowered", lowered)[forms[rows]]
    return forms


def _spaces(corpus: Corpus, left: pl.Series, right: pl.Series) -> np.ndarray:
    """Whether the language puts a space between these neighbours."""
    if corpus.language.spaced:
        return np.ones(len(left), bool)
    latin = left.str.contains("[A-Za-z0-9]$") & right.str.contains("^[A-Za-z0-9]")
    return latin.fill_null(False).to_numpy()


@dataclass
class Sentences:
    """Some sentences' texts, and where in them each word stands, in code points."""

    texts: list[str]
    firsts: np.ndarray  # where each sentence's words begin in the arrays below
    starts: np.ndarray
    ends: np.ndarray  # the words of a multiword token all span the whole token

    def spans(self, row: int, words: Sequence[int]) -> list[list[int]]:
        """The stretches of one text that these words cover, with neighbours joined."""
        spans: list[list[int]] = []
        first, previous = int(self.firsts[row]), -2
        for word in sorted(words):
            start, end = int(self.starts[first + word]), int(self.ends[first + word])
            if spans and (word == previous + 1 or start < spans[-1][1]):
                spans[-1][1] = end
            else:
                spans.append([start, end])
            previous = word
        return spans


def render(corpus: Corpus, sentences: np.ndarray) -> Sentences:
    """Write out the sentences with these numbers."""
    starts, lengths = corpus.extent(sentences)
    positions = ranges(starts, lengths)
    firsts = np.cumsum(lengths) - lengths
    words, spacing = values(corpus, "word", positions), flags(corpus, positions)
    continues = (spacing & layout.CONTINUES_TOKEN).astype(bool)
    if corpus.stores("surface"):
        in_token = continues | (corpus.column("surface")[positions] != 0)
        words = values(corpus, "surface", positions).zip_with(pl.Series(in_token), words)
    spaced = (spacing & layout.NO_SPACE_AFTER) == 0
    if not corpus.stores("spacing") or not corpus.language.spaced:
        spaced &= _spaces(corpus, words, words.shift(-1))
    spaced[:-1] &= ~continues[1:]
    spaced[firsts + lengths - 1] = False
    widths = words.str.len_chars().to_numpy().astype(np.int64)
    offsets = np.cumsum(widths + spaced) - widths - spaced
    whole = (words + pl.Series(["", " "]).gather(spaced.astype(np.uint8))).str.join().item()
    bounds = [*offsets[firsts].tolist(), len(whole)]
    offsets -= offsets[firsts].repeat(lengths)
    token = np.maximum.accumulate(np.where(continues, 0, np.arange(len(positions))))
    texts = [whole[start:end] for start, end in pairwise(bounds)]
    return Sentences(texts, firsts, offsets[token], (offsets + widths)[token])


def spell(corpus: Corpus, positions: Sequence[np.ndarray], gap: str = " ") -> pl.Series:
    """Write out matches, given the positions of their first words, second words and so on.

    A multiword token is written whole if all its words are there in a row ("fim do mundo"), and
    as its words if not ("abrir mão de").
    """
    count = len(positions)
    words = [corpus.vocabulary("word").gather(cited_forms(corpus, each)) for each in positions]
    spacing = [flags(corpus, each) for each in positions]
    adjacent = [positions[i] + 1 == positions[i + 1] for i in range(count - 1)]
    nowhere = np.zeros(len(positions[0]), bool)
    fused = [nowhere] * (count + 1)  # whether each word is written as part of the one before
    inside = [(each & layout.CONTINUES_TOKEN) != 0 for each in spacing]
    unended = [(flags(corpus, each + 1) & layout.CONTINUES_TOKEN) != 0 for each in positions]
    if corpus.stores("surface"):
        completed = [~each for each in unended]
        for i in reversed(range(count - 1)):
            completed[i] = completed[i] | (adjacent[i] & completed[i + 1])
        for i in range(count):
            opens = unended[i] & ~inside[i] & completed[i]
            if (replaced := opens | fused[i]).any():
                surface = values(corpus, "surface", positions[i])
                words[i] = surface.zip_with(pl.Series(replaced), words[i])
            fused[i + 1] = unended[i] & replaced
    joiners = pl.Series(["", " ", gap])
    pieces = [words[0]]
    for i in range(1, count):
        spaced = _spaces(corpus, words[i - 1], words[i])
        tight = adjacent[i - 1] & (spacing[i - 1] & layout.NO_SPACE_AFTER != 0) & ~inside[i]
        joiner = (spaced & ~tight & ~fused[i]).astype(np.uint8)
        if gap != " ":
            joiner[~adjacent[i - 1]] = 2
        pieces += [joiners.gather(joiner), words[i]]
    return joined(pieces, "")


def joined(columns: Sequence[pl.Series], separator: str = " ") -> pl.Series:
    frame = pl.DataFrame({str(number): column for number, column in enumerate(columns)})
    return frame.select(pl.concat_str(pl.all(), separator=separator)).to_series()

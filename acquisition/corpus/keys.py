"""The words of which keys are made: lemmas or forms, with or without letter case and tag."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import gather, tally, translate
from acquisition.languages import Language

if TYPE_CHECKING:
    from acquisition.corpus.index import Corpus


def distinct(values: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct values in order of appearance, and the place of each value among them."""
    first = (
        values.to_frame("value")
        .with_row_index()
        .select(pl.col("index").first().over("value"))
        .to_series()
        .to_numpy()
    )
    is_first = first == np.arange(len(first))
    return values.filter(is_first), (np.cumsum(is_first, dtype=np.uint32) - 1)[first]


def normalised(vocabulary: pl.Series, language: Language) -> tuple[pl.Series, np.ndarray]:
    """A vocabulary with letter case folded away, and the new code for each old one."""
    values = vocabulary[layout.FIRST_VALUE :]
    # Most words are plain small letters, which folding leaves as they are.
    rows = values.str.contains("[^a-z]").arg_true()
    folded = pl.select(language.fold_column(pl.lit(values.gather(rows)))).to_series()
    keys, places = distinct(values.scatter(rows, folded))
    reserved = np.arange(layout.FIRST_VALUE, dtype=np.uint32)
    return (
        pl.concat([vocabulary[: layout.FIRST_VALUE], keys], rechunk=True),
        np.concatenate([reserved, places + layout.FIRST_VALUE]),
    )


class Keys:
    """One way of telling words apart. Each word of the corpus has a number below `size`."""

    def __init__(
        self,
        corpus: "Corpus",
        layer: str = "lemma",
        keep_case: bool = False,
        by_pos: bool | str = False,
    ) -> None:
        self.corpus, self.layer, self.keep_case = corpus, layer, keep_case
        if keep_case:
            self.values = corpus.vocabulary(layer)
            self.value_of = np.arange(len(self.values), dtype=np.uint32)
        else:
            self.values, self.value_of = corpus.folded(layer)
        self.tag_layer = corpus.tag_layer if by_pos is True else by_pos or None
        self.tags = len(corpus.vocabulary(self.tag_layer)) if self.tag_layer else 1
        self.size = len(self.values) * self.tags

    def at(self, positions: np.ndarray | slice) -> np.ndarray:
        """The keys of the words at these positions; 0 at a boundary."""
        keys = translate(self.value_of, gather(self.corpus.column(self.layer), positions))
        if self.tag_layer:
            return keys.astype(np.int64) * self.tags + self.corpus.column(self.tag_layer)[positions]
        return keys

    def value(self, keys: np.ndarray) -> np.ndarray:
        """Where each key's text stands in `values`."""
        return keys // self.tags if self.tag_layer else keys

    def text(self, keys: np.ndarray) -> pl.Series:
        return self.values.gather(self.value(keys))

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each key occurs in the corpus."""
        if not self.tag_layer:
            counts = self.corpus.counts(self.layer)
            return np.bincount(self.value_of, counts, self.size).astype(np.int64)
        total = np.zeros(self.size, np.int64)
        for shard in self.corpus.shards:
            total += tally(self.at(shard), self.size)
        total[layout.BOUNDARY] = 0
        return total

    def find(self, texts: pl.Series) -> np.ndarray:
        """Where each text stands in `values`; MISSING if the corpus lacks it."""
        known = self.values.to_frame("text").with_row_index()[layout.FIRST_VALUE :]
        wanted = texts.to_frame("text")
        if len(texts) < len(known) // 8:
            known = known.filter(pl.col("text").is_in(texts.implode()))
        found = wanted.join(known, on="text", how="left", maintain_order="left")
        return found["index"].fill_null(layout.MISSING).to_numpy()

    def codes(self, values: np.ndarray) -> np.ndarray:
        """For each code of the layer, whether it spells one of these places in `values`."""
        wanted = np.zeros(len(self.values), bool)
        wanted[values] = True
        wanted[: layout.FIRST_VALUE] = False
        return translate(wanted, self.value_of)

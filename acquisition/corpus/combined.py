"""Several corpora seen as one, with or without their repeated sentences."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import fingerprint, ranges, tally, translate
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import distinct
from acquisition.languages import UNDETERMINED, get_language
from workspace.errors import InputError
from workspace.wording import gettext as _


def combine(
    corpora: Sequence[Corpus], language: str | None = None, skip_duplicates: bool = False
) -> Corpus:
    """One corpus, with the layers that all of these have. A lone corpus costs nothing."""
    if not corpora:
        raise InputError(_("choose at least one corpus"), field="corpora")
    named = (corpus.language.code for corpus in corpora if corpus.language.code != UNDETERMINED)
    code = get_language(language or next(named, None)).code
    corpus = corpora[0]
    if len(corpora) > 1 or code != corpus.language.code:
        corpus = _Joined(corpora, code)
    return corpus.keep("unrepeated", lambda: _Unrepeated(corpus)) if skip_duplicates else corpus


class _Joined(Corpus):
    """The corpora end to end. A column is recoded to the union of vocabularies when first used."""

    def __init__(self, corpora: Sequence[Corpus], language: str) -> None:
        self.corpora = corpora
        *self.starts, size = accumulate((corpus.size for corpus in corpora), initial=0)
        layers = frozenset.intersection(*(corpus.layers for corpus in corpora))
        layers |= {"lemma" for corpus in corpora if "lemma" in corpus.layers}
        columns = {
            name: dtype
            for corpus in corpora
            for name, dtype in corpus.manifest["columns"].items()
            if name in layers | {"lemma", "spacing", "surface"}
        }
        placed = list(zip(corpora, self.starts, strict=True))
        manifest = layout.Manifest(
            version=layout.FORMAT_VERSION,
            language=language,
            words=sum(corpus.words for corpus in corpora),
            sentences=sum(corpus.sentence_count for corpus in corpora),
            documents=sum(corpus.document_count for corpus in corpora),
            layers=sorted(layers),
            columns=columns,
            shards=[*(at + shard.start for corpus, at in placed for shard in corpus.shards), size],
        )
        super().__init__(manifest, " + ".join(c.name for c in corpora), corpora[0].folder)
        self.members = []
        for corpus, start in placed:
            name, number = corpus.name, 1
            while name in dict(self.members):
                name = f"{corpus.name} ({(number := number + 1)})"
            self.members.append((name, start))

    def extent(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # Two boundaries stand where one corpus ends and the next begins.
        starts, lengths = super().extent(sentences)
        return starts, lengths - np.isin(starts + lengths, self.starts)

    def _union(self, layer: str) -> tuple[pl.Series, dict[int, np.ndarray]]:
        """The union of a layer's vocabularies, and each corpus's new codes."""
        own = {
            number: corpus.vocabulary(layer)[1:]
            for number, corpus in enumerate(self.corpora)
            if corpus.stores(layer)
        }
        values, places = distinct(pl.concat(own.values()))
        codes = (places + 1).astype(np.min_scalar_type(len(values)))
        pieces = np.split(codes, np.cumsum([len(each) for each in own.values()])[:-1])
        recodings = {n: np.insert(piece, 0, 0) for n, piece in zip(own, pieces, strict=True)}
        return pl.concat([pl.Series([""]), values], rechunk=True), recodings

    def _recodings(self, layer: str) -> tuple[pl.Series, dict[int, np.ndarray]]:
        return self.keep(("union", layer), lambda: self._union(layer))

    def _column(self, name: str) -> np.ndarray:
        if len(self.corpora) == 1:
            return self.corpora[0].column(name)
        coded = name not in ("head", "spacing")
        recodings = self._recodings(name)[1] if coded else {}
        dtype = next(iter(recodings.values())).dtype if coded else self.manifest["columns"][name]
        joined = np.zeros(self.size, dtype)
        for number, (corpus, start) in enumerate(zip(self.corpora, self.starts, strict=True)):
            if corpus.stores(name):
                own = corpus.column(name)
                joined[start : start + corpus.size] = (
                    translate(recodings[number], own) if coded else own
                )
        return joined

    def _read_table(self, name: str) -> pl.DataFrame:
        if name in ("sentences", "documents"):
            before = accumulate((corpus.sentence_count for corpus in self.corpora), initial=0)
            column, shifts = ("start", self.starts) if name == "sentences" else ("sentence", before)
            tables = (
                corpus._table(name).with_columns(pl.col(column) + shift)
                for corpus, shift in zip(self.corpora, shifts, strict=False)
            )
            return pl.concat(tables, rechunk=True)
        values, recodings = self._recodings(name)
        counts = np.zeros(len(values), np.int64)
        for number, codes in recodings.items():
            counts[codes] += self.corpora[number].counts(name)
        return pl.DataFrame({"value": values, "count": counts})


class _Unrepeated(Corpus):
    """A corpus in which every repeat of an earlier sentence has turned into boundaries."""

    def __init__(self, whole: Corpus) -> None:
        super().__init__(whole.manifest, whole.name, whole.folder)
        self.whole, self.members = whole, whole.members
        self.words -= len(self._repeated)

    @cached_property
    def _repeated(self) -> np.ndarray:
        """The positions of the repeats' words."""
        whole, prints = self.whole, []
        for shard in whole.shards:
            sentences = np.arange(
                *np.searchsorted(whole.sentence_starts, [shard.start, shard.stop])
            )
            starts, lengths = whole.extent(sentences)
            positions = ranges(starts, lengths)
            words = fingerprint(
                [whole.column("word")[positions], positions - starts.repeat(lengths)]
            )
            prints.append(np.add.reduceat(words, np.cumsum(lengths) - lengths))
        is_first = pl.Series(np.concatenate(prints)).is_first_distinct().to_numpy()
        return ranges(*whole.extent(np.flatnonzero(~is_first)))

    def extent(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.whole.extent(sentences)

    def _column(self, name: str) -> np.ndarray:
        if name in ("spacing", "surface"):
            return self.whole.column(name)
        column = self.whole.column(name).copy()
        column[self._repeated] = layout.BOUNDARY
        return column

    def _read_table(self, name: str) -> pl.DataFrame:
        table = self.whole._table(name)
        if "count" not in table:
            return table
        lost = tally(self.whole.column(name)[self._repeated], table.height)
        return table.with_columns(pl.col("count") - lost)

"""Building an index from blocks of words."""

import json
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import changes, run_lengths, tally
from acquisition.corpus.index import Corpus, is_index
from acquisition.corpus.keys import normalised
from acquisition.corpus.tokens import LAYERS, MAX_SENTENCE_WORDS, Block
from acquisition.corpus.vocabulary import Vocabulary
from acquisition.languages import get_language
from acquisition.threads import in_threads
from workspace.errors import InputError
from workspace.files import staged
from workspace.wording import gettext as _


def build_index(
    blocks: Iterable[Block],
    folder: Path,
    *,
    language: str | Callable[[], str | None] | None = None,
    columns: Collection[str] | None = None,
    shard_words: int = layout.SHARD_WORDS,
) -> Corpus:
    """Write an index, which appears whole or not at all, and open it.

    `columns` keeps only those block columns, for an index that serves one known job.
    `language` may be a function, asked after the last block: a reader may have recognised it.
    """
    if folder.exists() and not is_index(folder) and (folder.is_file() or any(folder.iterdir())):
        raise InputError(_("this exists and is not an index; choose a new folder"), str(folder))
    with staged(folder.resolve()) as draft:
        draft.mkdir(parents=True)
        builder = _Builder(draft, columns, shard_words)
        for block in blocks:
            if block.height:
                builder.add(block)
        builder.finish(get_language(language() if callable(language) else language).code)
    return Corpus.open(folder)


def _filled(column: pl.Series, default: int) -> np.ndarray:
    # Even with nothing to fill, `fill_null` waits for one of polars' threads.
    return (column.fill_null(default) if column.null_count() else column).to_numpy()


class _Column:
    """A column's file, kept in the narrowest type that holds its values."""

    def __init__(self, path: Path, dtype: type[np.integer]) -> None:
        self.path, self.dtype, self.length = path, np.dtype(dtype), 0

    def write(self, values: np.ndarray, is_word: np.ndarray, start: int) -> None:
        needed = np.min_scalar_type(values.max(initial=0))
        if self.dtype.kind == "u" and needed.itemsize > self.dtype.itemsize:
            if self.length:
                np.fromfile(self.path, self.dtype).astype(needed).tofile(self.path)
            self.dtype = needed
        laid_out = np.zeros(len(is_word), self.dtype)
        laid_out[is_word] = values.astype(self.dtype, copy=False)
        self.pad(start)
        with self.path.open("ab") as file:
            file.write(laid_out.data)
        self.length += len(laid_out)

    def pad(self, length: int) -> None:
        """Fill with zeros the stretch for which blocks gave nothing."""
        if self.length < length:
            with self.path.open("ab") as file:
                file.truncate(length * self.dtype.itemsize)
            self.length = length


class _Builder:
    def __init__(self, folder: Path, wanted: Collection[str] | None, shard_words: int) -> None:
        self.folder, self.shard_words = folder, shard_words
        self.wanted = {*LAYERS, "head", "space_after"} if wanted is None else {*wanted}
        self.vocabularies: dict[str, Vocabulary] = {}
        self.columns: dict[str, _Column] = {}
        self.sentences: list[pl.DataFrame] = []
        self.documents: list[tuple[str, int]] = []  # the name and first sentence of each
        self.size, self.count = 1, 0  # positions and sentences so far
        self.has_lemmas = self.has_heads = False

    def add(self, block: Block) -> None:
        firsts = np.flatnonzero(changes(block["sentence"].to_numpy()))
        lengths = run_lengths(firsts, block.height)
        self._note_documents(block, firsts)
        lines = _filled(block["line"], 0)[firsts] if "line" in block else 0 * firsts
        if lengths.max() > MAX_SENTENCE_WORDS:
            cause = _("a sentence has more than {most:,} words; split it", most=MAX_SENTENCE_WORDS)
            raise InputError(cause, self.documents[-1][0])
        starts = firsts + np.arange(len(firsts))
        is_word = np.ones(block.height + len(firsts), bool)
        is_word[starts + lengths] = False
        for name, values in self._values(block, firsts, lengths).items():
            if name not in self.columns:
                dtype = np.int16 if name == "head" else np.uint8
                self.columns[name] = _Column(self.folder / f"{name}.bin", dtype)
            self.columns[name].write(values, is_word, self.size)
        self.sentences.append(
            pl.DataFrame({"start": starts + self.size, "line": lines.astype(np.uint32)})
        )
        self.size, self.count = self.size + len(is_word), self.count + len(firsts)

    def _note_documents(self, block: Block, firsts: np.ndarray) -> None:
        names = block["document"] if "document" in block else pl.Series([""])
        if isinstance(names.dtype, pl.Categorical) and not names.null_count():
            new = np.flatnonzero(changes(names.to_physical().to_numpy()[firsts]))
        else:
            each = names.gather(firsts) if len(names) > 1 else names
            new = each.ne_missing(each.shift()).scatter(0, True).arg_true().to_numpy()
        texts = [name or "" for name in names.gather(firsts[new]).to_list()]
        for name, sentence in zip(texts, new.tolist(), strict=True):
            if sentence or not self.documents or name != self.documents[-1][0]:
                self.documents.append((name, self.count + sentence))

    def _values(
        self, block: Block, firsts: np.ndarray, lengths: np.ndarray
    ) -> dict[str, np.ndarray]:
        given = {name for name in block.columns if block[name].null_count() < block.height}
        if "upos" in self.wanted - given:
            self.wanted.add("xpos")  # it stands in as the tag layer
        values = {
            layer: self._encode(layer, block[layer])
            for layer in LAYERS
            if layer in self.wanted & given and layer != "lemma"
        }
        if "lemma" in self.wanted:
            self.has_lemmas |= "lemma" in given
            values["lemma"] = self._lemmas(block, "lemma" in given)
        if "head" in self.wanted & given:
            heads = _filled(block["head"], 0)
            numbers = np.arange(1, block.height + 1, dtype=np.int32)
            numbers -= firsts.astype(np.int32).repeat(lengths)
            inside = (heads > 0) & (heads <= lengths.astype(np.int32).repeat(lengths))
            values["head"] = (heads - numbers) * inside
            self.has_heads |= bool(values["head"].any())
        if "space_after" in self.wanted and given & {"space_after", "surface"}:
            spacing = np.zeros(block.height, np.uint8)
            if "space_after" in given:
                spacing[~_filled(block["space_after"], True)] = layout.NO_SPACE_AFTER
            if "surface" in given:
                rows = block["surface"].is_not_null().arg_true().to_numpy()
                codes = self._encode("surface", block["surface"].gather(rows))
                spacing[rows[codes == layout.MISSING]] |= layout.CONTINUES_TOKEN
                values["surface"] = np.zeros(block.height, np.uint32)
                values["surface"][rows] = codes * (codes != layout.MISSING)
            values["spacing"] = spacing
        return values

    def _encode(self, layer: str, values: pl.Series) -> np.ndarray:
        if layer not in self.vocabularies:
            self.vocabularies[layer] = Vocabulary(values)
        return self.vocabularies[layer].encode(values)

    def _lemmas(self, block: Block, given: bool) -> np.ndarray:
        if not given:
            return self._encode("lemma", block["word"])
        codes = self._encode("lemma", block["lemma"])
        if len(empty := np.flatnonzero(codes == layout.MISSING)):
            forms = block["word"].gather(empty).cast(pl.String).cast(block["lemma"].dtype)
            codes[empty] = self._encode("lemma", forms)
        return codes

    def finish(self, language: str) -> None:
        if not self.count:
            raise InputError(_("the corpus holds no sentences"))
        sentences = pl.concat(self.sentences, rechunk=True)
        sentences.write_ipc(self.folder / "sentences.arrow")
        pl.DataFrame(self.documents, ["name", "sentence"], orient="row").write_ipc(
            self.folder / "documents.arrow"
        )
        starts = sentences["start"].to_numpy()
        for column in self.columns.values():
            column.pad(self.size)
        values = {layer: vocabulary.values() for layer, vocabulary in self.vocabularies.items()}
        jobs = [partial(self._counts, layer, len(values[layer]), starts) for layer in values]
        jobs.insert(0, partial(self._keys, values.get("lemma"), language))
        keys, *counts = in_threads(lambda job: job(), jobs)
        for layer, count in zip(values, counts, strict=True):
            table = {"value": values[layer], "count": count}
            table |= {"key": keys} if layer == "lemma" else {}
            pl.DataFrame(table).write_ipc(self.folder / f"{layer}.arrow")
        layers = [name for name in LAYERS if name in self.columns]
        if not self.has_lemmas and "lemma" in layers:
            layers.remove("lemma")
        shards = round(self.size / self.shard_words) or 1
        cuts = np.searchsorted(starts, np.arange(shards) * (self.size / shards))
        manifest = layout.Manifest(
            version=layout.FORMAT_VERSION,
            language=language,
            words=self.size - self.count - 1,
            sentences=self.count,
            documents=len(self.documents),
            layers=[*layers, "head"] if self.has_heads else layers,
            columns={name: column.dtype.str for name, column in self.columns.items()},
            shards=np.unique(np.append(starts, self.size)[[*cuts, -1]]).tolist(),
        )
        (self.folder / layout.MANIFEST).write_text(json.dumps(manifest, indent=1))

    def _keys(self, lemmas: pl.Series | None, language: str) -> np.ndarray:
        if lemmas is None:
            return np.zeros(0)
        keys, key_of = normalised(lemmas, get_language(language))
        keys.to_frame("value").write_ipc(self.folder / "keys.arrow")
        return key_of

    def _counts(self, layer: str, size: int, starts: np.ndarray) -> np.ndarray:
        column = self.columns[layer]
        codes = np.memmap(column.path, column.dtype, "r+")
        counts = tally(codes, size)
        if layer != "surface" and (padded := counts[layout.BOUNDARY] - self.count - 1):
            # Some blocks lacked the layer, and their words must not pass for boundaries.
            codes[codes == layout.BOUNDARY] = layout.MISSING
            codes[starts - 1] = codes[-1] = layout.BOUNDARY
            counts[layout.MISSING] += padded
        counts[layout.BOUNDARY] = 0
        return counts

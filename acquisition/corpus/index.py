"""An index, opened for reading. Opening reads one small file; columns are mapped when used."""

import json
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.keys import Keys, normalised
from acquisition.languages import Language, get_language
from workspace.errors import InputError
from workspace.wording import gettext as _

Value = TypeVar("Value")


def is_index(path: Path) -> bool:
    return (path / layout.MANIFEST).is_file()


class Corpus:
    """Columns of integers and their vocabularies; see `layout`."""

    def __init__(self, manifest: layout.Manifest, name: str, folder: Path) -> None:
        self.manifest, self.name, self.folder = manifest, name, folder
        self.language: Language = get_language(manifest["language"])
        self.words = manifest["words"]
        self.sentence_count, self.document_count = manifest["sentences"], manifest["documents"]
        self.layers = frozenset(manifest["layers"])
        self.shards = [slice(*bounds) for bounds in pairwise(manifest["shards"])]
        self.size = manifest["shards"][-1]
        # The name and first position of each corpus that this one is made of.
        self.members = [(name, 0)]
        self._kept: dict[Hashable, Any] = {}
        self._lock, self._latest_lock = RLock(), RLock()

    @staticmethod
    def open(folder: Path, name: str | None = None) -> "Corpus":
        """`name` is what examples and columns call the corpus; by default, the folder's name."""
        try:
            manifest = json.loads((folder / layout.MANIFEST).read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise InputError(_("this is not an index, or it is damaged"), str(folder)) from None
        if manifest.get("version") != layout.FORMAT_VERSION:
            cause = _("this index was made by another version of Phrasewright; build it again")
            raise InputError(cause, str(folder))
        return Corpus(manifest, name or folder.resolve().name, folder)

    def keep(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Make something that derives from the corpus once, whichever thread asks first."""
        if key not in self._kept:
            with self._lock:
                if key not in self._kept:
                    self._kept[key] = make()
        return self._kept[key]

    def keep_last(self, purpose: str, key: object, make: Callable[[], Value]) -> Value:
        """Like `keep` for something large, of which only the latest is held."""
        with self._latest_lock:
            if self._kept.get(purpose, (None,))[0] != key:
                self._kept[purpose] = key, make()
            return self._kept[purpose][1]

    def stores(self, column: str) -> bool:
        """Unlike `layers`, this counts the forms that stand in for a corpus's missing lemmas."""
        return column in self.manifest["columns"]

    @property
    def tag_layer(self) -> str | None:
        """The layer that gives a candidate its `pos`."""
        return next((layer for layer in ("upos", "xpos") if layer in self.layers), None)

    def column(self, name: str) -> np.ndarray:
        return self.keep(("column", name), lambda: self._column(name))

    def vocabulary(self, layer: str) -> pl.Series:
        """The text of each code."""
        return self._table(layer)["value"]

    def counts(self, layer: str) -> np.ndarray:
        """The frequency of each code."""
        return self._table(layer)["count"].to_numpy()

    def folded(self, layer: str) -> tuple[pl.Series, np.ndarray]:
        """A layer's values as they stand in keys, and the place among them of each code."""
        return self.keep(("folded", layer), lambda: self._folded(layer))

    def keys(
        self, layer: str = "lemma", keep_case: bool = False, by_pos: bool | str = False
    ) -> Keys:
        """By default, the keys that give expressions their identity. `by_pos` may name a layer."""
        options = (layer, keep_case, by_pos)
        return self.keep(("keys", options), lambda: Keys(self, *options))

    @cached_property
    def any_layer(self) -> np.ndarray:
        """The narrowest column that tells words from boundaries."""
        columns = self.manifest["columns"]
        layers = columns.keys() - {"head", "spacing", "surface"}
        return self.column(min(layers, key=lambda name: (np.dtype(columns[name]).itemsize, name)))

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The position of each sentence's first word."""
        return self._table("sentences")["start"].to_numpy()

    @property
    def sentence_lines(self) -> pl.Series:
        """The line of its file on which each sentence's first word stands, or 0 if not known."""
        return self._table("sentences")["line"]

    @property
    def documents(self) -> pl.DataFrame:
        """The `name` and the first `sentence` of each document."""
        return self._table("documents")

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.sentence_starts, positions, "right") - 1

    def document_of(self, sentences: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.documents["sentence"].to_numpy(), sentences, "right") - 1

    def member_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted([start for _, start in self.members], positions, "right") - 1

    def extent(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first position and the number of words of each sentence."""
        starts = self.sentence_starts
        following = starts.take(sentences + 1, mode="clip")
        following[sentences + 1 == len(starts)] = self.size
        return starts[sentences], following - starts[sentences] - 1

    def _table(self, name: str) -> pl.DataFrame:
        return self.keep(("table", name), lambda: self._read_table(name))

    def _read_table(self, name: str) -> pl.DataFrame:
        with (self.folder / f"{name}.arrow").open("rb") as file:
            return pl.read_ipc(file).rechunk()

    def _column(self, name: str) -> np.ndarray:
        path, dtype = self.folder / f"{name}.bin", np.dtype(self.manifest["columns"][name])
        if path.stat().st_size != self.size * dtype.itemsize:
            raise InputError(_("this index is damaged; build it again"), str(self.folder))
        return np.asarray(np.memmap(path, dtype, "r"))

    def _folded(self, layer: str) -> tuple[pl.Series, np.ndarray]:
        if "key" in self._table(layer):
            return self._table("keys")["value"], self._table(layer)["key"].to_numpy()
        return normalised(self.vocabulary(layer), self.language)

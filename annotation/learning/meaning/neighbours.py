"""Nearest words and expressions, and whether the corpus lets one word stand for another."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from acquisition.corpus.keys import Keys
from annotation.learning.interface import Suggestion
from annotation.learning.occurrences import find_occurrences, sampled_shards
from workspace.wording import gettext as _

SUBSTITUTES_TRIED = 20
SHOWN_SUBSTITUTES = 4


@dataclass(frozen=True)
class Neighbours:
    texts: list[str]
    vectors: np.ndarray  # of length 1, or 0
    kinds: list[int]  # only those of one kind, such as a part of speech, are neighbours

    def nearest(self, text: str, count: int) -> list[tuple[str, float]]:
        if text not in self.texts:
            return []
        own = self.texts.index(text)
        cosines = self.vectors @ self.vectors[own] * (np.array(self.kinds) == self.kinds[own])
        cosines[own] = 0
        best = np.argsort(-cosines)[:count]
        return [(self.texts[n], round(float(cosines[n]), 4)) for n in best if cosines[n] > 0]

    def save(self, stem: Path) -> None:
        stem.with_suffix(".json").write_text(json.dumps([self.texts, self.kinds]))
        np.save(stem.with_suffix(".npy"), self.vectors.astype(np.float32))

    @classmethod
    def load(cls, stem: Path) -> "Neighbours":
        texts, kinds = json.loads(stem.with_suffix(".json").read_text())
        return cls(
            texts, np.load(stem.with_suffix(".npy"), mmap_mode="r" if texts else None), kinds
        )


def commonest_tags(keys: Keys, words: np.ndarray) -> list[int]:
    """The code of each word's usual part of speech; the same for all in an untagged corpus."""
    if "upos" not in keys.corpus.layers:
        return [0] * len(words)
    tags, shard = len(keys.corpus.vocabulary("upos")), sampled_shards(keys.corpus)[0]
    pairs = keys.at(shard).astype(np.int64) * tags + keys.corpus.column("upos")[shard]
    counts = np.bincount(pairs, minlength=keys.size * tags).reshape(-1, tags)
    return counts[words].argmax(axis=1).tolist()


def substitutes(keys: Keys, key: str, words: Neighbours) -> list[Suggestion]:
    """For each word, the share of uses in which a near word stands in its place."""
    own = key.split(" ")
    variants = [
        (place, " ".join([*own[:place], other, *own[place + 1 :]]))
        for place, word in enumerate(own)
        for other, _ in words.nearest(word, SUBSTITUTES_TRIED)
    ]
    texts = [text for _, text in variants]
    counts = np.zeros(len(texts) + 1, int)
    for found in find_occurrences(keys, pl.DataFrame({"expression": [*texts, key]})):
        counts += np.bincount(found.rows, minlength=len(counts))
    suggestions = []
    for place in sorted({place for place, _text in variants}) if counts[-1] else []:
        seen = [(int(counts[n]), texts[n]) for n, (at, _text) in enumerate(variants) if at == place]
        seen = sorted((each for each in seen if each[0]), key=lambda each: -each[0])
        total = sum(count for count, _ in seen)
        note = ", ".join(f"{text} ({count})" for count, text in seen[:SHOWN_SUBSTITUTES])
        share = round(total / (total + int(counts[-1])), 4)
        note = note or _("no similar word is seen in its place")
        suggestions.append(Suggestion("substitute", own[place], share, total, note))
    return suggestions

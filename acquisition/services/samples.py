"""Sentences that show how a corpus was analysed."""

from typing import Any

import numpy as np

from acquisition.corpus import display, index
from acquisition.models import Corpus
from acquisition.services.indexes import corpora_open

SAMPLE_SENTENCES = 5
_LOOKED_AT = 500


def corpus_samples(corpus: Corpus) -> list[dict[str, Any]]:
    """Sentences from across the corpus, of a readable length if it has such."""
    if not corpus.ready:
        return []
    opened = corpora_open([corpus])
    numbers = _spread(np.arange(opened.sentence_count), _LOOKED_AT)
    lengths = opened.extent(numbers)[1]
    readable = numbers[(lengths >= 6) & (lengths <= 25)]
    numbers = _spread(readable if len(readable) else numbers, SAMPLE_SENTENCES)
    documents = opened.documents["name"].gather(opened.document_of(numbers))
    texts = display.render(opened, numbers).texts
    return [
        {
            "document": document,
            "text": text,
            "words": _words(opened, np.arange(start, start + size)),
        }
        for document, text, start, size in zip(
            documents, texts, *opened.extent(numbers), strict=True
        )
    ]


def _spread(numbers: np.ndarray, count: int) -> np.ndarray:
    return np.array([part[len(part) // 2] for part in np.array_split(numbers, count) if len(part)])


def _words(opened: index.Corpus, positions: np.ndarray) -> list[dict[str, str | None]]:
    layers = {
        layer: display.values(opened, layer, positions).to_list()
        if layer in opened.layers
        else [None] * len(positions)
        for layer in ("word", "lemma", "upos")
    }
    return [dict(zip(layers, word, strict=True)) for word in zip(*layers.values(), strict=True)]

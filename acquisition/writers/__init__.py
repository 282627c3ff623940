"""From blocks of words to the file formats of other tools."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from acquisition.corpus.tokens import Block
from acquisition.writers import formats
from acquisition.writers.lines import completed


class Writer(NamedTuple):
    title: str
    write: Callable[[Iterable[Block]], Iterator[str]]


WRITERS = {
    "conllu": Writer("CoNLL-U", formats.conllu),
    "cupt": Writer("CoNLL-U Plus with PARSEME's column", formats.cupt),
    "conllx": Writer("CoNLL-X", formats.conllx),
    "vertical": Writer("CWB and Sketch Engine: word, lemma, upos, xpos", formats.vertical),
    "treetagger": Writer("TreeTagger", formats.treetagger),
    "moses": Writer("Moses factors", formats.moses),
    "mwetoolkit": Writer("mwetoolkit's XML corpus", formats.mwetoolkit),
    "text": Writer("a sentence a line, as written", formats.text),
}


def write_corpus(blocks: Iterable[Block], format: str) -> Iterator[bytes]:
    return (chunk.encode() for chunk in WRITERS[format].write(completed(blocks)))

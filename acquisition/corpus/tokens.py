"""What a reader hands to the index builder: blocks of words.

A block is a polars frame of whole sentences, one row a word (a syntactic word: Portuguese "do" is
two rows, "de" and "o"). Only `word` and `sentence` are required. Any other column may be absent
from a block, or null where it is not known. Text columns may be String or Categorical.

word         the form; never null or empty
lemma, upos, xpos, feats, deprel, mwe
             the other LAYERS; `mwe` is a cupt file's PARSEME:MWE column as written
head         integer: the number, from 1, of the word's head in its sentence; 0 for the root
space_after  boolean, true if absent: whether a space follows the word (or its multiword token)
surface      null but in multiword tokens: the token as written on its first word, "" on the others
sentence     integer that changes from one sentence to the next within the block
document     the name of the sentence's document; a new document starts where it changes
line         integer: where the word stands in its file

The builder applies NFC, and takes the form where a lemma is missing.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

Block = pl.DataFrame

LAYERS = ("word", "lemma", "upos", "xpos", "feats", "deprel", "mwe")
# The index stores a head as a 16-bit distance.
MAX_SENTENCE_WORDS = 30_000
MAX_WORD_CHARACTERS = 5_000
SENTENCES_A_BLOCK = 5_000


class Token(NamedTuple):
    """One row of a block, for readers that work a word at a time."""

    word: str
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: str | None = None
    deprel: str | None = None
    head: int | None = None
    space_after: bool = True
    surface: str | None = None


_TOKEN_SCHEMA = dict.fromkeys(Token._fields, pl.String()) | {
    "head": pl.Int32(),
    "space_after": pl.Boolean(),
}


def blocks_of(sentences: Iterable[Sequence[Token]], document: str) -> Iterator[Block]:
    """Gather one document's sentences into blocks."""
    remaining = filter(None, sentences)
    while batch := list(islice(remaining, SENTENCES_A_BLOCK)):
        columns = zip(*(token for sentence in batch for token in sentence), strict=True)
        numbers = [number for number, sentence in enumerate(batch) for _ in sentence]
        frame = pl.DataFrame(dict(zip(Token._fields, columns, strict=True)), schema=_TOKEN_SCHEMA)
        yield frame.with_columns(sentence=pl.Series(numbers), document=pl.lit(document))

"""Marked text in the forms that other tools read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import ranges
from acquisition.corpus.display import flags, render, values
from acquisition.corpus.index import Corpus
from acquisition.corpus.tokens import LAYERS, SENTENCES_A_BLOCK, Block
from acquisition.readers.formats import recognise
from acquisition.writers import write_corpus
from annotation.spans.cupt import BOM, lines_of, rewrite, sources_of
from annotation.spans.span import OUTSIDE, UNREAD, Span, codes_of
from workspace.errors import InputError

LINES_A_PIECE = 20_000


class Marked(NamedTuple):
    """One sentence's spans, or None if it is unread. JSON adds `details` to each span."""

    spans: Sequence[Span] | None
    details: Sequence[dict[str, Any]] = ()


class Origin(NamedTuple):
    """A corpus, and the CoNLL-U files that hold exactly its sentences, if there are such."""

    corpus: Corpus
    files: Sequence[Path] = ()


def conllu_files(paths: Sequence[Path], corpus: Corpus) -> list[Path]:
    """The paths if writing them again gives the corpus's own sentences, else none."""
    count, headers = 0, set()
    try:
        for source in chain.from_iterable(map(sources_of, paths)):
            if recognise(source) != "conllu":
                return []
            lines = lines_of(source)
            opening = list(islice(lines, 1000))
            headers.add(next(rewrite(opening, lambda: None), "").lstrip(BOM).strip())
            count += sum(line.startswith(("1\t", f"{BOM}1\t")) for line in chain(opening, lines))
    except InputError:
        return []
    return list(paths) if count == corpus.sentence_count and len(headers) == 1 else []


def cupt(origin: Origin, marked: Iterator[Marked]) -> Iterator[str]:
    """Source files keep every comment, column, range and empty node."""
    if not origin.files:
        blocks = _blocks(origin.corpus, marked)
        yield from (chunk.decode() for chunk in write_corpus(blocks, "cupt"))
    piece = "\n"
    for number, source in enumerate(chain.from_iterable(map(sources_of, origin.files))):
        if piece[-1000:].splitlines()[-1].strip():  # the last file ended without an empty line
            yield "\n" if piece.endswith("\n") else "\n\n"
        lines = rewrite(lines_of(source), lambda: next(marked).spans, header=not number)
        for piece in _in_pieces((line.lstrip(BOM) for line in lines) if number else lines):
            yield piece


def as_json(origin: Origin, marked: Iterator[Marked]) -> Iterator[str]:
    """Offsets count code points in the sentence's `text`."""
    yield '{"sentences": ['
    for numbers in _numbers(origin.corpus):
        encoded = map(msgspec.json.encode, described(origin.corpus, numbers, marked))
        yield ",\n" if numbers[0] else "\n"
        yield b",\n".join(msgspec.json.format(each, indent=0) for each in encoded).decode()
    yield "\n]}\n"


def described(
    corpus: Corpus, numbers: np.ndarray, marked: Iterable[Marked]
) -> Iterator[dict[str, Any]]:
    """Sentences as the JSON export and the API give them. Numbers count from 1, as in cupt."""
    written = render(corpus, numbers)
    documents = corpus.documents["name"].gather(corpus.document_of(numbers))
    rows = zip(numbers.tolist(), documents, written.texts, marked, strict=False)
    for row, (number, document, text, (spans, details)) in enumerate(rows):
        expressions = [
            {
                "words": [word + 1 for word in span.words],
                "spans": written.spans(row, span.words),
                "category": span.category,
                **(details[place] if details else {}),
            }
            for place, span in enumerate(spans or ())
        ]
        yield {
            "sentence": number + 1,
            "document": document,
            "text": text,
            "expressions": None if spans is None else expressions,
        }


def joined(origin: Origin, marked: Iterator[Marked]) -> Iterator[str]:
    """A sentence a line, each expression one token at its first word: "call_up him"."""
    for numbers in _numbers(origin.corpus):
        starts, lengths = origin.corpus.extent(numbers)
        forms = values(origin.corpus, "word", ranges(starts, lengths))
        lines, remaining = [], iter(forms.str.replace_all(r"\s+", "_").to_list())
        for length, (spans, _) in zip(lengths.tolist(), marked, strict=False):
            words, used = list(islice(remaining, length)), set[int]()
            # A word can be in one token only, so the longest of overlapping spans has it.
            for span in sorted(spans or (), key=lambda span: -len(span.words)):
                if used.isdisjoint(span.words):
                    used.update(span.words)
                    token = "_".join(words[word] for word in span.words)
                    for word in span.words:
                        words[word] = token if word == span.words[0] else ""
            lines.append(" ".join(filter(None, words)) + "\n")
        yield "".join(lines)


def flagged(origin: Origin, marked: Iterator[Marked]) -> Iterator[str]:
    """A line a sentence: 1 if it holds an expression, 0 if not, _ if it is unread."""
    return _in_pieces("_\n" if spans is None else f"{int(bool(spans))}\n" for spans, _ in marked)


class Form(NamedTuple):
    title: str
    extension: str
    media_type: str
    write: Callable[[Origin, Iterator[Marked]], Iterator[str]]


FORMS = {
    "cupt": Form("cupt (PARSEME)", "cupt", "text/plain", cupt),
    "json": Form("JSON with offsets", "json", "application/json", as_json),
    "joined": Form("Text with expressions joined", "txt", "text/plain", joined),
    "flags": Form("A flag for each sentence", "flags.txt", "text/plain", flagged),
}


def hand_over(origin: Origin, marked: Iterable[Marked], form: str) -> Iterator[bytes]:
    """`marked` has one item for every sentence of the corpus."""
    return (piece.encode() for piece in FORMS[form].write(origin, iter(marked)))


def _in_pieces(lines: Iterator[str]) -> Iterator[str]:
    while piece := list(islice(lines, LINES_A_PIECE)):
        yield "".join(piece)


def _numbers(corpus: Corpus) -> Iterator[np.ndarray]:
    for first in range(0, corpus.sentence_count, SENTENCES_A_BLOCK):
        yield np.arange(first, min(first + SENTENCES_A_BLOCK, corpus.sentence_count))


def _codes(lengths: np.ndarray, marked: Iterator[Marked]) -> pl.Series:
    """The PARSEME:MWE column of the next sentences."""
    column: list[str] = []
    for length, (spans, _details) in zip(lengths.tolist(), marked, strict=False):
        cells = [UNREAD if spans is None else OUTSIDE] * length
        for word, code in codes_of(spans or ()).items():
            cells[word] = code
        column += cells
    return pl.Series(column)


def _blocks(corpus: Corpus, marked: Iterator[Marked]) -> Iterator[Block]:
    """An index's words, as they were when it was built, with these spans."""
    for numbers in _numbers(corpus):
        starts, lengths = corpus.extent(numbers)
        positions, sentences = ranges(starts, lengths), numbers.repeat(lengths)
        spacing = flags(corpus, positions)
        columns = {
            layer: values(corpus, layer, positions).replace("", None)
            for layer in (*LAYERS, "surface")
            if layer in corpus.layers or (layer == "surface" and corpus.stores(layer))
        }
        if "surface" in columns:
            columns["surface"].scatter(np.flatnonzero(spacing & layout.CONTINUES_TOKEN), "")
        if "head" in corpus.layers:
            distances = corpus.column("head")[positions]
            heads = positions + distances - starts.repeat(lengths) + 1
            columns["head"] = pl.Series(heads * (distances != 0), dtype=pl.Int32)
        yield pl.DataFrame(columns).with_columns(
            mwe=_codes(lengths, marked),
            space_after=pl.Series(spacing & layout.NO_SPACE_AFTER == 0),
            sentence=pl.Series(sentences),
            document=corpus.documents["name"].gather(corpus.document_of(sentences)),
        )

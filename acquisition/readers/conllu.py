"""CoNLL-U, CoNLL-U Plus (cupt) and CoNLL-X.

The file is cut between sentences into chunks, which are parsed side by side.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np
import polars as pl

from acquisition.corpus.tokens import Block
from acquisition.readers.conllu_chunks import ChunkParser
from acquisition.readers.fields import PADDING
from acquisition.threads import in_threads
from workspace.errors import InputError
from workspace.wording import gettext as _

CHUNK_BYTES = 8 << 20
READ_BYTES = 1 << 19
MAX_SENTENCE_BYTES = 32 << 20
STANDARD_FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_GLOBAL_COLUMNS = re.compile(rb"(?:[ \t\r]*\n|#.*\n)*?#\s*global\.columns\s*=(.*)")
_WORD_OR_EMPTY_NODE = re.compile(rb"[1-9]\d*(\.\d+)?\t")


def read_conllu(
    stream: BinaryIO, name: str, columns: Collection[str] | None = None
) -> Iterator[Block]:
    """Read UTF-8 bytes. `name` names the file in errors, and the document until a `# newdoc`.

    If `columns` has "lemma" but not "word", the lemmas stand in for the forms.
    """
    opening = stream.read(READ_BYTES).removeprefix(BOM_UTF8)
    reads: Iterator[bytes] = chain([opening], iter(lambda: stream.read(READ_BYTES), b""))
    if b"\n" not in opening:
        opening, reads = opening.replace(b"\r", b"\n"), (r.replace(b"\r", b"\n") for r in reads)
    parser = ChunkParser(_fields(opening, name), columns)
    first_line, document = 1, name
    try:
        for chunk in in_threads(parser.parse, _chunks(reads)):
            names = [
                document,
                *(new or f"{name}, line {first_line + at}" for at, new in chunk.newdocs),
            ]
            if len(chunk.word_lines):
                documents = pl.Series(names).cast(pl.Categorical(pl.Categories.random()))
                starts = np.searchsorted(chunk.word_lines, [0, *(at for at, _ in chunk.newdocs)])
                sizes = np.diff(starts, append=len(chunk.word_lines))
                owners = np.arange(len(names), dtype=np.uint32).repeat(sizes)
                place = {
                    "line": chunk.word_lines + first_line,
                    "document": documents.gather(owners)
                    if chunk.newdocs
                    else documents.new_from_index(0, len(owners)),
                }
                yield pl.DataFrame(chunk.columns | place)
            first_line, document = first_line + chunk.lines, names[-1]
    except InputError as error:
        raise InputError(error.cause, name, error.line and first_line - 1 + error.line) from None


def _fields(opening: bytes, name: str) -> tuple[str, ...]:
    declared = _GLOBAL_COLUMNS.match(opening[:65_536])
    if not declared:
        return STANDARD_FIELDS
    fields = tuple(declared[1].decode(errors="replace").upper().split())
    if fields[:1] != ("ID",) or "FORM" not in fields or len(set(fields)) < len(fields):
        cause = _("global.columns must start with ID, include FORM and name each column once")
        raise InputError(cause, name, declared[0].count(b"\n") + 1)
    return fields


def _chunks(reads: Iterator[bytes]) -> Iterator[bytes]:
    """Whole sentences, framed for `Lines`."""
    held: list[bytes] = []
    for data in reads:
        size = sum(map(len, held), len(data))
        if size >= CHUNK_BYTES and (cut := _last_sentence(data)):
            yield b"".join([b"\n", *held, data[:cut], PADDING])
            held = [data[cut:]]
        elif size < CHUNK_BYTES + MAX_SENTENCE_BYTES:
            held.append(data)
        else:
            # Parsing what has piled up may well name a more useful cause.
            yield b"".join([b"\n", *held]).rpartition(b"\n")[0] + b"\n" + PADDING
            raise InputError(_("no sentence ends within {most} MB", most=MAX_SENTENCE_BYTES >> 20))
    yield b"".join([b"\n", *held, b"\n", PADDING])


def _last_sentence(data: bytes) -> int:
    """Where the lines that lead up to the last word numbered 1 begin; 0 if that is not in sight."""
    cut = data.rfind(b"\n1\t") + 1
    while cut:
        before = data.rfind(b"\n", 0, cut - 1) + 1
        if before and _WORD_OR_EMPTY_NODE.match(data, before):
            break
        cut = before
    return cut

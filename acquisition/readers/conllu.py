"""CoNLL-U, CoNLL-U Plus (cupt) and CoNLL-X.

The file is cut between sentences into chunks, which polars parses into a row for every line.
Whole columns are checked at once; only a line already found faulty is looked at by itself.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

import numpy as np
import polars as pl

from acquisition.corpus.tokens import LAYERS, MAX_SENTENCE_WORDS, Block
from acquisition.threads import in_threads
from workspace.errors import InputError

CHUNK_BYTES = 8 << 20
MAX_SENTENCE_BYTES = 32 << 20
STANDARD_FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_FIELD_OF = {layer: layer.upper() for layer in LAYERS} | {"word": "FORM", "mwe": "PARSEME:MWE"}
_SURPLUS = "surplus field"
_GLOBAL_COLUMNS = re.compile(rb"(?:[ \t\r]*\n|#.*\n)*?#\s*global\.columns\s*=(.*)")
_WORD_OR_EMPTY_NODE = re.compile(rb"[1-9]\d*(\.\d+)?\t")
_COMMENT = "^\ufeff?#"
_NEW_DOCUMENT = r"^\x{feff}?#\s*newdoc\b\s*(?:id\s*=)?(.*)"


def read_conllu(
    stream: BinaryIO, name: str, columns: Collection[str] | None = None
) -> Iterator[Block]:
    """Read UTF-8 bytes. `name` names the file in errors, and the document until a `# newdoc`."""
    opening = stream.read(CHUNK_BYTES).removeprefix(BOM_UTF8)
    reads: Iterator[bytes] = chain([opening], iter(lambda: stream.read(CHUNK_BYTES), b""))
    if b"\n" not in opening:
        opening, reads = opening.replace(b"\r", b"\n"), (r.replace(b"\r", b"\n") for r in reads)
    parser = _Parser(_fields(opening, name), columns)
    lines, document = 0, name
    try:
        for chunk in in_threads(parser.parse, _chunks(reads, parser.header)):
            names = [document, *(new or f"{name}, line {lines + at}" for at, new in chunk.newdocs)]
            if chunk.words.height:
                line = chunk.words["line"]
                documents = pl.Series([at for at, _ in chunk.newdocs], dtype=line.dtype)
                yield chunk.words.with_columns(
                    line=line + lines,
                    document=pl.Series(names).gather(documents.search_sorted(line))
                    if chunk.newdocs
                    else pl.lit(document),
                )
            lines, document = lines + chunk.lines, names[-1]
    except InputError as error:
        raise InputError(error.cause, name, error.line and lines + error.line) from None


def _fields(opening: bytes, name: str) -> tuple[str, ...]:
    declared = _GLOBAL_COLUMNS.match(opening[:65_536])
    if not declared:
        return STANDARD_FIELDS
    fields = tuple(declared[1].decode(errors="replace").upper().split())
    if fields[:1] != ("ID",) or "FORM" not in fields or len(set(fields)) < len(fields):
        cause = "global.columns must start with ID, include FORM and name each column once"
        raise InputError(cause, name, declared[0].count(b"\n") + 1)
    return fields


def _chunks(reads: Iterator[bytes], header: bytes) -> Iterator[bytes]:
    """Whole sentences, under a line that names the columns."""
    held: list[bytes | memoryview] = []
    for data in reads:
        if cut := _last_sentence(data):
            yield b"".join([header, *held, memoryview(data)[:cut]])
            held = [data[cut:]]
        elif sum(map(len, held)) < MAX_SENTENCE_BYTES:
            held.append(data)
        else:
            # Parsing what has piled up may well name a more useful cause.
            yield b"".join([header, *held]).rpartition(b"\n")[0]
            raise InputError(f"no sentence ends within {MAX_SENTENCE_BYTES >> 20} MB")
    yield b"".join([header, *held])


def _last_sentence(data: bytes) -> int:
    """Where the lines that lead up to the last word numbered 1 begin; 0 if that is not in sight."""
    cut = data.rfind(b"\n1\t") + 1
    while cut:
        before = data.rfind(b"\n", 0, cut - 1) + 1
        if before and _WORD_OR_EMPTY_NODE.match(data, before):
            break
        cut = before
    return cut


@dataclass
class _Chunk:
    words: Block
    lines: int
    newdocs: list[tuple[int, str]]  # the line and the id of each `# newdoc`


class _Parser:
    """Errors carry the number of the line within the chunk."""

    def __init__(self, fields: tuple[str, ...], columns: Collection[str] | None) -> None:
        self.fields = fields
        self.header = ("\t".join([*fields, _SURPLUS]) + "\n").encode()
        self.layers = {
            layer: field
            for layer, field in _FIELD_OF.items()
            if field in fields and (columns is None or layer in columns)
        }
        self.spacing = columns is None or "space_after" in columns
        self.heads = "HEAD" in fields and (columns is None or "head" in columns)
        self.schema: dict[str, pl.DataType] = dict.fromkeys([*fields, _SURPLUS], pl.String())
        for field in self.layers.values():
            self.schema[field] = pl.Categorical(pl.Categories.random())
        # HEAD is read even when unused, so that a file is sound for every job or for none.
        used = {"ID", "FORM", "HEAD", fields[-1], _SURPLUS, *self.layers.values()}
        self.used = [f for f in self.schema if f in used or (f == "MISC" and self.spacing)]
        # In PARSEME:MWE "_" is a value, and a word may be spelled so.
        self.nulls = dict.fromkeys({*self.layers.values(), "HEAD"} & set(fields[:-1]), "_")
        for field in ("FORM", "PARSEME:MWE"):
            self.nulls.pop(field, None)

    def parse(self, data: bytes) -> _Chunk:
        rows = self._rows(data).with_row_index("line", 1)
        number = rows["ID"].cast(pl.Int32, strict=False)
        is_word = number.is_not_null()
        others = rows.lazy().select("line", "ID", "FORM").filter(~is_word).collect()
        words = rows.drop("ID").with_columns(number=number).filter(is_word)
        numbers, lines = words["number"].to_numpy(), words["line"].to_numpy()

        label = pl.col("ID").fill_null("")
        kinds = others.with_columns(
            comment=label.str.contains(_COMMENT),
            blank=(label.str.strip_chars() == "") & pl.col("FORM").is_null(),
            range=label.str.contains(r"^[1-9][0-9]{0,5}-[1-9][0-9]{0,5}$"),
            node=label.str.contains(r"^[0-9]+\.[1-9][0-9]*$"),
        )
        misshapen = pl.any_horizontal(
            pl.col("FORM").is_null(),
            pl.col(self.fields[-1]).is_null(),
            pl.col(_SURPLUS).is_not_null(),
        )
        faulty = [
            *kinds.filter(~pl.any_horizontal("comment", "blank", "range", "node"))["line"][:1],
            *words.lazy().filter(misshapen).select("line").collect()["line"][:1],
        ]
        if faulty:
            raise InputError(self._diagnosis(data, min(faulty)), line=min(faulty))

        sentences, lengths = _sentences(numbers, lines, kinds["line"].filter(kinds["blank"]))
        block = words.select("line", **{"word": "FORM", **self.layers}, sentence=sentences)
        if "HEAD" in self.fields:
            heads = _heads(words["HEAD"], lengths, lines)
            block = block.with_columns(head=heads) if self.heads else block
        if self.spacing:
            ranges = rows[kinds["line"].filter(kinds["range"]) - 1]
            block = block.with_columns(**_spacing(words, ranges, lengths))
        newdocs = others.filter(label.str.contains("newdoc", literal=True)).select(
            "line", label.str.extract(_NEW_DOCUMENT).str.strip_chars()
        )
        return _Chunk(block, rows.height, newdocs.drop_nulls().rows())

    def _rows(self, data: bytes) -> pl.DataFrame:
        try:
            return pl.read_csv(
                data,
                separator="\t",
                quote_char=None,
                schema=self.schema,
                columns=self.used,
                null_values=self.nulls,
                truncate_ragged_lines=True,
            )
        except pl.exceptions.ComputeError:
            try:
                data.decode()
            except UnicodeDecodeError as error:
                cause = "this line is not UTF-8 text; save the file as UTF-8"
                raise InputError(cause, line=data.count(b"\n", 0, error.start)) from None
            raise

    def _diagnosis(self, data: bytes, line: int) -> str:
        text = data.split(b"\n", line + 1)[line].decode(errors="replace").rstrip("\r")
        values = text.split("\t")
        if len(values) != len(self.fields):
            cause = f"expected {len(self.fields)} columns separated by tabs, found {len(values)}"
            spaced = len(values) == 1 and len(text.split()) >= len(self.fields)
            return f"{cause}; this line has spaces where the tabs should be" if spaced else cause
        if "" in values:
            return f"the {self.fields[values.index('')]} column is empty; write _ for no value"
        return f"“{values[0][:40]}” is not an ID such as 3, 3-4 or 3.1"


def _sentences(
    numbers: np.ndarray, lines: np.ndarray, blanks: pl.Series
) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the number and the length of its sentence."""
    first = numbers == 1
    expected = np.ones_like(numbers)
    expected[1:] += numbers[:-1]
    after_blank = np.searchsorted(lines, blanks.to_numpy())
    expected[after_blank[after_blank < len(lines)]] = 1
    if (wrong := (numbers != expected) & ~first).any():
        at = wrong.argmax()
        cause = f"this word has ID {numbers[at]} where {expected[at]} was expected"
        raise InputError(cause, line=int(lines[at]))
    lengths = np.diff(np.flatnonzero(first), append=len(first)).astype(np.int32)
    if lengths.max(initial=0) > MAX_SENTENCE_WORDS:
        cause = f"this sentence has more than {MAX_SENTENCE_WORDS:,} words; split it"
        raise InputError(cause, line=int(lines[numbers.argmax()]))
    return np.arange(len(lengths), dtype=np.int32).repeat(lengths), lengths.repeat(lengths)


def _heads(written: pl.Series, lengths: np.ndarray, lines: np.ndarray) -> pl.Series:
    heads = written.cast(pl.Int32, strict=False)
    if heads.null_count() > written.null_count():
        wrong = (heads.is_null() & (written != "_") & (written != "-")).fill_null(False)
        for at in wrong.arg_true()[:1]:
            cause = f"HEAD is “{written[at][:40]}”; it must be a word's ID, 0 or _"
            raise InputError(cause, line=int(lines[at]))
    values = heads.fill_null(0).to_numpy()
    for at in np.flatnonzero((values < 0) | (values > lengths))[:1]:
        cause = f"HEAD is {values[at]}, but the sentence's words are numbered 1 to {lengths[at]}"
        raise InputError(cause, line=int(lines[at]))
    return heads


def _space_after(rows: pl.DataFrame) -> pl.Series:
    if "MISC" not in rows.columns:
        return pl.repeat(True, rows.height, eager=True)
    return ~rows["MISC"].str.contains("SpaceAfter=No", literal=True).fill_null(False)


def _spacing(
    words: pl.DataFrame, ranges: pl.DataFrame, lengths: np.ndarray
) -> dict[str, pl.Series]:
    """The `space_after` and `surface` columns, given the lines of the multiword tokens."""
    space_after = _space_after(words)
    if not ranges.height:
        return {"space_after": space_after}
    bounds = ranges["ID"].str.split_exact("-", 1).struct.unnest().cast(pl.Int64)
    low, high = (bound.to_numpy() for bound in bounds)
    first = words["line"].search_sorted(ranges["line"]).to_numpy().astype(np.int64)
    numbers, lengths = np.append(words["number"].to_numpy(), 0), np.append(lengths, 0)
    wrong = (numbers[first] != low) | (high < low) | (high > lengths[first])
    for at in np.flatnonzero(wrong | ranges["FORM"].is_null().to_numpy())[:1]:
        cause = f"the multiword token {low[at]}-{high[at]} must have a form, and its words after it"
        raise InputError(cause, line=ranges["line"][int(at)])
    forms = pl.concat([pl.Series([None, ""]), ranges["FORM"].cast(pl.String)])
    form = np.zeros(words.height, np.uint32)
    for step in range(1, int((high - low).max()) + 1):
        form[first[high - low >= step] + step] = 1
    form[first] = np.arange(2, len(forms))
    spaces = space_after.to_numpy(writable=True)
    spaces[first + high - low] &= _space_after(ranges).to_numpy()
    return {"space_after": pl.Series(spaces), "surface": forms.gather(form)}

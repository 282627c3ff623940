"""One chunk of a CoNLL-U file, checked and coded a column at a time.

Only a line already found faulty is looked at by itself.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from acquisition.corpus.arrays import ranges
from acquisition.corpus.tokens import LAYERS, MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from acquisition.readers.fields import Bounds, Lines, Values
from workspace.errors import InputError

MAX_LINE_BYTES = 100_000  # of a word; comments may be longer

_FIELD_OF = {layer: layer.upper() for layer in LAYERS} | {"word": "FORM", "mwe": "PARSEME:MWE"}
# In PARSEME:MWE "_" is a value, and a word may be spelled so. Elsewhere it marks the lack of one.
_UNSET_TEXTS: dict[str, Mapping[str, str | None]] = {"word": {}, "mwe": {"": "_"}}
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b\s*(?:id\s*=)?(.*)")
_NEW_DOCUMENT_OPENINGS = np.frombuffer(b"# newdoc#newdoc ", "<u8")
# What an ID or a HEAD stands for, if it is not a number. A range is below these; see `_number`.
_UNSET, _EMPTY_NODE, _MALFORMED = -1, -2, -3


@dataclass
class Chunk:
    columns: dict[str, pl.Series | np.ndarray]
    word_lines: np.ndarray  # from 1
    lines: int
    newdocs: list[tuple[int, str]]  # the line and the id of each `# newdoc`


def _number(text: str) -> int:
    """An ID or a HEAD. The range from a to b is -(a << 16 | b)."""
    if re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    if span := re.fullmatch(r"([1-9][0-9]{0,4})-([1-9][0-9]{0,4})", text):
        low, high = int(span[1]), int(span[2])
        return -(low << 16 | high) if max(low, high) <= MAX_SENTENCE_WORDS else _MALFORMED
    if re.fullmatch(r"[0-9]+\.[1-9][0-9]*", text):
        return _EMPTY_NODE
    return _UNSET if text in ("_", "-", "") else _MALFORMED


def _more_numbers(table: np.ndarray, texts: list[str]) -> np.ndarray:
    return np.append(table, np.array([*map(_number, texts)], np.int32))


def _more_texts(unset: Mapping[str, str | None], table: pl.Series, texts: list[Any]) -> pl.Series:
    for written in unset.keys() & texts:
        texts[texts.index(written)] = unset[written]
    new = pl.Series(texts, dtype=table.dtype)
    return pl.concat([table, new], rechunk=True)


class ChunkParser:
    """Errors carry the number of the line within the chunk."""

    def __init__(self, fields: tuple[str, ...], columns: Collection[str] | None) -> None:
        self.fields = fields
        self.layers = [
            layer
            for layer, field in _FIELD_OF.items()
            if field in fields and (columns is None or layer in columns)
        ]
        self.spacing = columns is None or "space_after" in columns
        self.heads = columns is None or "head" in columns
        self.numbers = Values(_more_numbers, np.zeros(0, np.int32), 14)
        self.texts = {
            layer: Values(
                partial(_more_texts, _UNSET_TEXTS.get(layer, {"": None, "_": None})),
                pl.Series(dtype=pl.Categorical(pl.Categories.random())),
                20 if layer in ("word", "lemma") else 14,
            )
            for layer in {"word", *self.layers}
        }

    def parse(self, data: bytes) -> Chunk:
        lines = Lines(_checked_text(data))
        openings = lines.bytes.take(lines.starts[:-1])
        comments, blanks = openings == ord("#"), openings == ord("\n")
        filled = (lines.widths == len(self.fields)) & ~comments
        for line in np.flatnonzero(~(filled | comments | blanks)).tolist():
            if not (text := lines.text(line)).strip():
                blanks[line] = True
            elif not text.startswith("\ufeff#"):  # which joining files leaves behind
                raise self._fault(lines, line)

        rows = np.flatnonzero(filled)
        ids = self._numbers(lines, lines.fields(rows)(0))
        for line in rows[(ids == _MALFORMED) | (ids == _UNSET)]:
            if lines.text(line).strip():
                raise self._fault(lines, line)
            blanks[line] = True
        is_range, is_word = ids < _MALFORMED, ids >= 0
        words, numbers = rows.compress(is_word), ids.compress(is_word)
        sentences, lengths = _sentences(numbers, words, np.flatnonzero(blanks))
        of_words = lines.fields(words)

        def field(name: str) -> Bounds:
            return of_words(self.fields.index(name))

        forms = field("FORM")
        self._check_sizes(lines, words, forms[1])
        columns: dict[str, pl.Series | np.ndarray] = {"sentence": sentences}
        for layer in self.layers:
            bounds = field(_FIELD_OF[layer])
            if layer == "lemma" and "word" not in self.layers:
                columns |= self._lemmas_only(lines, bounds, forms)
            else:
                columns[layer] = self._texts(layer, lines, bounds)
        if "word" not in columns:
            columns["word"] = self._texts("word", lines, forms)
        if "HEAD" in self.fields:
            # It is checked even when unused, so that a file is sound for every job or for none.
            heads = self._numbers(lines, field("HEAD"))
            for at in np.flatnonzero((heads < _UNSET) | (heads > lengths))[:1]:
                written = lines.text(words[at]).split("\t")[self.fields.index("HEAD")][:40]
                cause = f"HEAD is “{written}”; it must be a word's ID (1 to {lengths[at]}), 0 or _"
                raise InputError(cause, line=int(words[at]) + 1)
            if self.heads:
                columns["head"] = pl.Series(heads).scatter(np.flatnonzero(heads == _UNSET), None)
        tokens = _Tokens(rows[is_range], ids[is_range], words, numbers, lengths)
        if self.spacing:
            columns |= self._spacing(lines, words, tokens)
        return Chunk(columns, words + 1, len(lines.widths), _new_documents(lines, comments))

    def _numbers(self, lines: Lines, bounds: Bounds) -> np.ndarray:
        rows = self.numbers.rows(lines, bounds)
        return self.numbers.table.take(rows)

    def _texts(self, layer: str, lines: Lines, bounds: Bounds) -> pl.Series:
        rows = self.texts[layer].rows(lines, bounds)
        return self.texts[layer].table.gather(rows)

    def _lemmas_only(self, lines: Lines, lemmas: Bounds, forms: Bounds) -> dict[str, pl.Series]:
        starts, lengths = lemmas
        short = np.flatnonzero(lengths <= 1)
        unset = short[(lengths[short] == 0) | (lines.bytes[starts[short]] == ord("_"))]
        starts[unset], lengths[unset] = forms[0][unset], forms[1][unset]
        texts = self._texts("word", lines, lemmas)
        return {"word": texts} if len(unset) == len(starts) else {"word": texts, "lemma": texts}

    def _check_sizes(self, lines: Lines, words: np.ndarray, forms: np.ndarray) -> None:
        for line in words[forms == 0][:1]:
            raise self._fault(lines, line)
        if np.diff(lines.starts).max(initial=0) <= MAX_WORD_CHARACTERS:
            return
        for line in words[np.diff(lines.starts)[words] > MAX_WORD_CHARACTERS]:
            text = lines.text(line)
            if len(text.split("\t")[self.fields.index("FORM")]) > MAX_WORD_CHARACTERS:
                raise InputError(
                    f"a word has over {MAX_WORD_CHARACTERS:,} characters", line=int(line) + 1
                )
            if len(text.encode()) > MAX_LINE_BYTES:
                raise InputError(f"this line has over {MAX_LINE_BYTES:,} bytes", line=int(line) + 1)

    def _spacing(self, lines: Lines, words: np.ndarray, tokens: "_Tokens") -> dict[str, pl.Series]:
        """The `space_after` and `surface` columns."""
        tight = np.zeros(len(lines.widths), bool)
        if "MISC" in self.fields:
            found = lines.find(b"SpaceAfter=No")
            owners = np.searchsorted(lines.starts, found, "right") - 1
            starts, _ = lines.fields(owners)(self.fields.index("MISC"))
            tight[owners[found >= starts]] = True
        spaces = ~tight[words]
        if not len(tokens.lines):
            return {"space_after": pl.Series(spaces)}
        spaces[tokens.first + tokens.more] &= ~tight[tokens.lines]
        written = self._texts("word", lines, lines.fields(tokens.lines)(self.fields.index("FORM")))
        forms = pl.concat([pl.Series([None, ""], dtype=written.dtype), written], rechunk=True)
        form = np.zeros(len(words), np.uint32)
        form[ranges(tokens.first + 1, tokens.more)] = 1
        form[tokens.first] = np.arange(2, len(forms))
        return {"space_after": pl.Series(spaces), "surface": forms.gather(form)}

    def _fault(self, lines: Lines, line: int) -> InputError:
        text = lines.text(line)
        values = text.split("\t")
        cause = f"“{values[0][:40]}” is not an ID such as 3, 3-4 or 3.1"
        if len(values) != len(self.fields):
            cause = f"expected {len(self.fields)} columns separated by tabs, found {len(values)}"
            if len(values) == 1 and len(text.split()) >= len(self.fields):
                cause += "; this line has spaces where the tabs should be"
        elif not values[self.fields.index("FORM")]:
            cause = "the FORM column is empty"
        return InputError(cause, line=int(line) + 1)


class _Tokens:
    """The multiword tokens: each one's line, its first word's row, and how many more it has."""

    def __init__(
        self,
        lines: np.ndarray,
        ids: np.ndarray,
        words: np.ndarray,
        numbers: np.ndarray,
        lengths: np.ndarray,
    ) -> None:
        low, high = -ids >> 16, -ids & 0xFFFF
        self.lines, self.first, self.more = lines, np.searchsorted(words, lines), high - low
        sound = self.first < len(words)
        rows = self.first[sound]
        sound[sound] = (numbers[rows] == low[sound]) & (high[sound] <= lengths[rows])
        for at in np.flatnonzero(~sound | (high < low))[:1]:
            cause = f"the multiword token {low[at]}-{high[at]} must be followed by its words"
            raise InputError(cause, line=int(lines[at]) + 1)


def _checked_text(data: bytes) -> bytes:
    try:
        pl.Series([data]).cast(pl.String)  # the quickest check there is
    except pl.exceptions.PolarsError:
        try:
            data.decode()
        except UnicodeDecodeError as error:
            cause = "this line is not UTF-8 text; save the file as UTF-8"
            raise InputError(cause, line=data.count(b"\n", 0, error.start)) from None
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


def _new_documents(lines: Lines, comments: np.ndarray) -> list[tuple[int, str]]:
    rows = np.flatnonzero(comments)
    openings = lines.eight(lines.starts[rows])
    rows = rows[(openings == _NEW_DOCUMENT_OPENINGS[0]) | (openings == _NEW_DOCUMENT_OPENINGS[1])]
    found = ((line, _NEW_DOCUMENT.match(lines.text(line))) for line in rows.tolist())
    return [(line + 1, match[1].strip()) for line, match in found if match]


def _sentences(
    numbers: np.ndarray, lines: np.ndarray, blanks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the number and the length of its sentence."""
    first = numbers == 1
    expected = np.ones_like(numbers)
    expected[1:] += numbers[:-1]
    after_blank = np.searchsorted(lines, blanks)
    expected[after_blank[after_blank < len(lines)]] = 1
    for at in np.flatnonzero((numbers != expected) & ~first)[:1]:
        cause = f"this word has ID {numbers[at]} where {expected[at]} was expected"
        raise InputError(cause, line=int(lines[at]) + 1)
    lengths = np.diff(np.flatnonzero(first), append=len(first)).astype(np.int32)
    if lengths.max(initial=0) > MAX_SENTENCE_WORDS:
        cause = f"this sentence has more than {MAX_SENTENCE_WORDS:,} words; split it"
        raise InputError(cause, line=int(lines[numbers.argmax()]) + 1)
    return np.arange(len(lengths), dtype=np.int32).repeat(lengths), lengths.repeat(lengths)

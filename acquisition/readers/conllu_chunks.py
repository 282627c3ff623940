"""One chunk of a CoNLL-U file, checked and coded a column at a time.

Only a line already found faulty is looked at by itself.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from acquisition.corpus.arrays import ranges
from acquisition.corpus.tokens import LAYERS, MAX_WORD_CHARACTERS
from acquisition.readers.conllu_ids import MALFORMED, UNSET, Numbers, Sentences, Tokens
from acquisition.readers.fields import Field, Lines, Texts
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_LINE_BYTES = 100_000  # of a word; comments may be longer

_FIELD_OF = {layer: layer.upper() for layer in LAYERS} | {"word": "FORM", "mwe": "PARSEME:MWE"}
# In PARSEME:MWE "_" is a value, and a word may be spelled so. Elsewhere it marks the lack of one.
_UNSET_TEXTS: dict[str, Mapping[str, str | None]] = {"word": {}, "mwe": {"": "_"}}
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b\s*(?:id\s*=)?(.*)")
_NEW_DOCUMENT_OPENINGS = np.frombuffer(b"# newdoc#newdoc ", "<u8")


@dataclass
class Chunk:
    columns: dict[str, pl.Series | np.ndarray]
    word_lines: np.ndarray  # from 0
    lines: int
    newdocs: list[tuple[int, str]]  # the line and the id of each `# newdoc`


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
        self.numbers = Numbers()
        self.texts = {
            layer: Texts(
                _UNSET_TEXTS.get(layer, {"": None, "_": None}),
                20 if layer in ("word", "lemma") else 16,
            )
            for layer in {"word", *self.layers}
        }
        self.place = {name: number for number, name in enumerate(fields)}
        read = {"ID", "HEAD", *map(_FIELD_OF.get, self.layers)}
        read |= set() if "lemma" in self.layers else {"FORM"}
        self.read = [number for name, number in self.place.items() if name in read]
        self.spare = [self.place["FORM"]]
        if self.spacing and "MISC" in fields:
            self.spare.append(self.place["MISC"])

    def parse(self, data: bytes) -> Chunk:
        lines = self._lines(data)
        ids = self.numbers.of(lines, 0)
        is_word = ids >= 0
        not_words = np.flatnonzero(~is_word)
        unnumbered = not_words[(ids[not_words] == MALFORMED) | (ids[not_words] == UNSET)]
        blanks, comments = self._blanks_and_comments(lines, lines.rows[unnumbered])
        words, numbers = lines.rows[is_word], ids[is_word]
        sentences = Sentences(numbers, words, blanks)
        self._check_sizes(lines, is_word)
        columns: dict[str, pl.Series | np.ndarray] = {"sentence": sentences.of_words()}
        for layer in self.layers:
            if layer == "lemma" and "word" not in self.layers:
                columns |= self._lemmas_only(lines, is_word)
            else:
                columns[layer] = self._texts(layer, lines, is_word)
        if "word" not in columns:
            columns["word"] = self._texts("word", lines, is_word)
        if "HEAD" in self.fields:
            # It is checked even when unused, so that a file is sound for every job or for none.
            heads = self.numbers.of(lines, self.place["HEAD"])[is_word]
            sentences.check_heads(lines, words, heads, self.place["HEAD"])
            if self.heads:
                columns["head"] = pl.Series(heads).scatter(np.flatnonzero(heads == UNSET), None)
        tokens = self.numbers.tokens(lines, ids, not_words)
        tokens.check(lines, numbers)
        if self.spacing:
            columns |= self._spacing(lines, is_word, tokens)
        return Chunk(columns, words, len(lines.is_row), _new_documents(lines, comments))

    def _lines(self, data: bytes) -> Lines:
        data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
        try:
            return Lines(data, len(self.fields), self.read, self.spare)
        except UnicodeError:
            text = data.decode(errors="surrogateescape")
            sound, _rest = re.split("[\udc80-\udcff]", text, maxsplit=1)
            cause = _("this line is not UTF-8 text; save the file as UTF-8")
            raise InputError(cause, line=sound.count("\n")) from None

    def _blanks_and_comments(
        self, lines: Lines, unnumbered: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Any other line that is not a row with an ID is a fault."""
        others = np.flatnonzero(~lines.is_row)
        initials = lines.initials.take(others)
        is_blank, is_comment = initials == ord("\n"), initials == ord("#")
        blanks, spaces = others.compress(is_blank), []
        for line in sorted([*others[~is_blank & ~is_comment], *unnumbered]):
            if not (text := lines.text(line)).strip():
                spaces.append(line)
            elif not text.startswith("\ufeff#"):  # which joining files leaves behind
                raise self._fault(lines, line)
        return np.union1d(blanks, spaces) if spaces else blanks, others.compress(is_comment)

    def _texts(self, layer: str, lines: Lines, is_word: np.ndarray) -> pl.Series:
        return self.texts[layer].column(lines, lines.field(self.place[_FIELD_OF[layer]]), is_word)

    def _lemmas_only(self, lines: Lines, is_word: np.ndarray) -> dict[str, pl.Series]:
        lemmas = lines.field(self.place["LEMMA"])
        unset = np.flatnonzero(((lemmas.openings == ord("_")) | (lemmas.lengths == 0)) & is_word)
        if len(unset):
            lemmas = Field(*map(np.copy, lemmas))
            for own, of_form in zip(lemmas, lines.field(self.place["FORM"], unset), strict=True):
                own[unset] = of_form
        texts = self.texts["word"].column(lines, lemmas, is_word)
        return {"word": texts} if len(unset) == len(texts) else {"word": texts, "lemma": texts}

    def _check_sizes(self, lines: Lines, is_word: np.ndarray) -> None:
        _starts, forms = lines.bounds(self.place["FORM"])
        for line in lines.rows[(forms == 0) & is_word][:1]:
            raise self._fault(lines, line)
        is_long = np.diff(lines.starts, append=len(lines.data)) > MAX_WORD_CHARACTERS
        for line in lines.rows[is_long[lines.rows] & is_word] if is_long.any() else ():
            text = lines.text(line)
            if len(text.split("\t")[self.place["FORM"]]) > MAX_WORD_CHARACTERS:
                raise InputError(
                    _("a word has over {most:,} characters", most=MAX_WORD_CHARACTERS),
                    line=int(line) + 1,
                )
            if len(text.encode()) > MAX_LINE_BYTES:
                raise InputError(
                    _("this line has over {most:,} bytes", most=MAX_LINE_BYTES), line=int(line) + 1
                )

    def _spacing(self, lines: Lines, is_word: np.ndarray, tokens: Tokens) -> dict[str, pl.Series]:
        """The `space_after` and `surface` columns."""
        tight = np.zeros(len(is_word), bool)
        if "MISC" in self.fields:
            tight[lines.containing(self.place["MISC"], b"SpaceAfter=No")] = True
        spaces = ~tight[is_word]
        if not len(tokens.rows):
            return {"space_after": pl.Series(spaces)}
        spaces[tokens.first + tokens.more] &= ~tight[tokens.rows]
        written = self.texts["word"].column(lines, lines.field(self.place["FORM"], tokens.rows))
        forms = pl.concat([pl.Series([None, ""], dtype=written.dtype), written], rechunk=True)
        form = np.zeros(len(spaces), np.uint32)
        form[ranges(tokens.first + 1, tokens.more)] = 1
        form[tokens.first] = np.arange(2, len(forms))
        return {"space_after": pl.Series(spaces), "surface": forms.gather(form)}

    def _fault(self, lines: Lines, line: int) -> InputError:
        text = lines.text(line)
        values = text.split("\t")
        cause = _("“{text}” is not an ID such as 3, 3-4 or 3.1", text=values[0][:40])
        if len(values) != len(self.fields):
            cause = _(
                "expected {count} columns separated by tabs, found {found}",
                count=len(self.fields),
                found=len(values),
            )
            if len(values) == 1 and len(text.split()) >= len(self.fields):
                cause += _("; this line has spaces where the tabs should be")
        elif not values[self.fields.index("FORM")]:
            cause = _("the FORM column is empty")
        return InputError(cause, line=int(line) + 1)


def _new_documents(lines: Lines, comments: np.ndarray) -> list[tuple[int, str]]:
    openings = lines.eight(lines.starts[comments])
    likely = (openings == _NEW_DOCUMENT_OPENINGS[0]) | (openings == _NEW_DOCUMENT_OPENINGS[1])
    found = ((line, _NEW_DOCUMENT.match(lines.text(line))) for line in comments[likely].tolist())
    return [(line, match[1].strip()) for line, match in found if match]

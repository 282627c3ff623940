"""What the readers of annotated formats share."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import polars as pl

from acquisition.corpus.tokens import MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS, Block
from acquisition.readers.conllu import read_conllu
from acquisition.readers.options import ReadOptions, ReadReport
from acquisition.readers.sources import Source
from acquisition.readers.tagmaps import UNIVERSAL_TAGS, with_universal_tags
from workspace.errors import InputError
from workspace.text import decode
from workspace.wording import gettext as _

# mwetoolkit's text formats spell these characters out where they would be special.
ESCAPES = {
    "${dollar}": "$",
    "${hash}": "#",
    "${underscore}": "_",
    "${space}": " ",
    "${tab}": " ",
    "${newline}": " ",
    "${pipe}": "|",
    "${slash}": "/",
    "${semicolon}": ";",
}


def read_conll(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Block]:
    stream: BinaryIO = source.stream
    if source.head.startswith((b"\xff\xfe", b"\xfe\xff")):  # Notepad's and PowerShell's "Unicode"
        stream = io.BytesIO(decode(source.read(), source.name).encode())
    columns = options.columns
    if columns is not None and options.drop_duplicates:
        columns |= {"word"}
    tags = set(re.findall(rb"(?m)^\d+\t[^\t]*\t[^\t]*\t([^\t]*)", source.head[:8000]))
    universal = sum(tag.decode("latin-1") in UNIVERSAL_TAGS for tag in tags) > 0.7 * len(tags)
    if universal and not options.tags and not options.tag_map:
        return read_conllu(stream, source.name, columns)
    blocks = read_conllu(stream, source.name, columns and columns | {"lemma", "upos", "xpos"})
    return with_universal_tags(blocks, options, report)


def checked(blocks: Iterable[Block], name: str) -> Iterator[Block]:
    """Refuse a file with no words, or past the limits, while it can still be left out."""
    words = 0
    for block in blocks:
        words += block.height
        sentence, word = block["sentence"].to_numpy(), block["word"]
        overlong = sentence[MAX_SENTENCE_WORDS:] == sentence[:-MAX_SENTENCE_WORDS]
        if overlong.any():
            cause = _(
                "a sentence has over {most:,} words: mark where sentences end",
                most=MAX_SENTENCE_WORDS,
            )
            raise InputError(cause, name, _first_line(block, pl.Series(overlong)))
        # Categorical words would have to be spelled out again, which costs more than reading them.
        if (
            word.dtype == pl.String
            and (too_long := word.str.len_chars() > MAX_WORD_CHARACTERS).any()
        ):
            cause = _("a word has over {most:,} characters", most=MAX_WORD_CHARACTERS)
            raise InputError(cause, name, _first_line(block, too_long))
        yield block
    if not words:
        raise InputError(_("this file holds no words"), name)


def _first_line(block: Block, mask: pl.Series) -> int | None:
    return block["line"][mask.arg_true()[0]] if "line" in block.columns else None


def split_syntax(syntax: pl.Expr) -> list[pl.Expr]:
    """`deprel` and `head` from mwetoolkit's "rel:head". Of several joined by ";", the first."""
    first = syntax.str.extract(r"^([^;]*)")
    return [
        first.str.extract(r"^(.+):\d+$").alias("deprel"),
        first.str.extract(r":(\d+)$").cast(pl.Int32, strict=False).alias("head"),
    ]


def without_stray_heads(block: Block) -> Block:
    """Filtered corpora keep heads that point past their sentence; such a word has no head."""
    if "head" not in block.columns:
        return block
    head = pl.col("head")
    return block.with_columns(pl.when(head.is_between(0, pl.len().over("sentence"))).then(head))


def without_empty_layers(block: Block) -> Block:
    return block.drop(column.name for column in block if column.null_count() == block.height > 0)

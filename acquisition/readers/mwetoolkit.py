"""mwetoolkit's XML corpus."""

from collections.abc import Iterator
from itertools import islice

import polars as pl

from acquisition.corpus.tokens import SENTENCES_A_BLOCK, Block
from acquisition.readers.annotated import split_syntax, without_empty_layers, without_stray_heads
from acquisition.readers.options import ReadOptions, ReadReport
from acquisition.readers.sources import Source
from acquisition.readers.tagmaps import with_universal_tags
from workspace.errors import InputError
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml

_SCHEMA = {
    **dict.fromkeys(("word", "lemma", "xpos", "syntax", "mwe"), pl.String),
    **dict.fromkeys(("sentence", "line"), pl.Int64),
}


def read_mwetoolkit(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Block]:
    return with_universal_tags(_blocks(source), options, report)


def _blocks(source: Source) -> Iterator[Block]:
    sentences = (
        _rows(element, number, source.name)
        for number, element in enumerate(iter_xml(source.stream, source.name, ["s"]))
    )
    filled = filter(None, sentences)
    while rows := [row for sentence in islice(filled, SENTENCES_A_BLOCK) for row in sentence]:
        block = pl.DataFrame(rows, schema=_SCHEMA, orient="row")
        block = block.with_columns(*split_syntax(pl.col("syntax")), document=pl.lit(source.name))
        if block["mwe"].count():
            block = block.with_columns(pl.col("mwe").fill_null("*"))
        yield without_empty_layers(without_stray_heads(block.drop("syntax")))


def _rows(sentence: Element, number: int, name: str) -> list[tuple[object, ...]]:
    marks = _marked_expressions(sentence)
    rows: list[tuple[object, ...]] = []
    for index, element in enumerate(sentence.iter("{*}w"), 1):
        surface, lemma, tag, syntax = (
            element.get(key, "").strip() or None for key in ("surface", "lemma", "pos", "syn")
        )
        if not surface and not lemma:
            raise InputError(
                _("this <w> has neither a surface nor a lemma"), name, element.sourceline
            )
        mwe = ";".join(marks[str(index)]) if str(index) in marks else None
        rows.append((surface or lemma, lemma, tag, syntax, mwe, number, element.sourceline))
    return rows


def _marked_expressions(sentence: Element) -> dict[str, list[str]]:
    """Each word's codes as cupt writes them, by the word's number."""
    marks: dict[str, list[str]] = {}
    for number, occurrence in enumerate(sentence.iter("{*}mweoccur"), 1):
        for place, part in enumerate(occurrence.iter("{*}mwepart")):
            code = str(number) if place else f"{number}:{occurrence.get('category', 'MWE')}"
            marks.setdefault(part.get("index", ""), []).append(code)
    return marks

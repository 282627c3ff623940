"""The columns that every writer builds its lines from."""

from collections.abc import Iterable, Iterator

import polars as pl

from acquisition.corpus.tokens import LAYERS, Block

FIRST = pl.col("id") == 1
LAST = pl.col("id").shift(-1, fill_value=1) == 1
# A multiword token's space follows its last word.
ENDS_TOKEN = pl.col("surface").shift(-1).ne_missing("")
WRITTEN = pl.coalesce("surface", "word") + pl.when(pl.col("space_after") & ENDS_TOKEN & ~LAST).then(
    pl.lit(" ")
).otherwise(pl.lit(""))


def completed(blocks: Iterable[Block]) -> Iterator[Block]:
    """Blocks with every column, sentences numbered from 1, `id` and `starts_document`."""
    sentences, document = 0, None
    for block in blocks:
        present = set(block.columns)
        texts = [
            pl.col(name).cast(pl.String).str.replace_all(r"[\t\n\r]", " ")
            if name in present
            else pl.lit(None, pl.String).alias(name)
            for name in (*LAYERS, "surface", "document")
        ]
        block = block.select(
            *texts,
            head=pl.col("head") if "head" in present else pl.lit(None, pl.Int32),
            space_after=pl.col("space_after").fill_null(True) if "space_after" in present else True,
            sentence=pl.col("sentence").rle_id().cast(pl.Int64) + sentences + 1,
        ).with_columns(
            id=pl.int_range(1, pl.len() + 1).over("sentence"),
            starts_document=pl.col("document").ne_missing(
                pl.col("document").shift(1, fill_value=pl.lit(document, pl.String))
            ),
        )
        if block.height:
            sentences, document = block["sentence"][-1], block["document"][-1]
            yield block


def where(condition: pl.Expr, text: pl.Expr | str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(text) if isinstance(text, str) else text)


def joined(block: Block, *parts: pl.Expr) -> str:
    """The parts of every row, one after another. A null part writes nothing."""
    return str(block.select(pl.concat_str(parts, ignore_nulls=True).str.join("")).item())


def cells(*columns: pl.Expr | str, empty: str = "_", separator: str = "\t") -> pl.Expr:
    exprs = (pl.col(column) if isinstance(column, str) else column for column in columns)
    return pl.concat_str((e.cast(pl.String).fill_null(empty) for e in exprs), separator=separator)


def xml_text(column: pl.Expr) -> pl.Expr:
    escaped = column.str.replace_many({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})
    return escaped.str.replace_all(r"[\x00-\x1f\x{fffe}\x{ffff}]", "")

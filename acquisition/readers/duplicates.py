"""Leaving out sentences that the corpus has already had."""

from collections.abc import Iterable, Iterator

import polars as pl

from acquisition.corpus.tokens import Block
from acquisition.readers.options import ReadReport

# What differs between a tweet and its copies.
_INCIDENTAL = r"^(RT|:|@\w+|https?://.*)$"


def without_duplicates(blocks: Iterable[Block], report: ReadReport) -> Iterator[Block]:
    seen: set[int] = set()
    word = pl.col("word").cast(pl.String)
    text = word.filter(~word.str.contains(_INCIDENTAL)).str.join(" ")
    for block in blocks:
        runs = block.with_columns(run=pl.col("sentence").rle_id())
        sentences = runs.group_by("run", maintain_order=True).agg(text)
        fresh = []
        for digest in sentences["word"].str.normalize("NFC").hash():
            fresh.append(digest not in seen)
            seen.add(digest)
        report.duplicates += fresh.count(False)
        if any(fresh):
            yield block.filter(pl.Series(fresh).gather(runs["run"]))

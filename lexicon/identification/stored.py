"""What was found in a corpus, as a table with a row for each occurrence."""

import json
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from annotation.spans.handover import Marked
from annotation.spans.span import Span
from lexicon.identification.explanation import explained
from lexicon.identification.identifier import Outcome

BATCH_ROWS = 4_000
ROWS_AT_ONCE = 10 * BATCH_ROWS
_SCHEMA = pl.Schema(
    {
        "sentence": pl.Int64(),
        "words": pl.List(pl.Int32()),
        "category": pl.String(),
        "entry": pl.String(),
        "headword": pl.String(),
        "details": pl.String(),
    }
)


def as_table(outcomes: Iterable[Outcome]) -> pl.DataFrame:
    frames = []
    for outcome in outcomes:
        sentences = zip(outcome.text.sentences.tolist(), explained(outcome), strict=True)
        rows = [
            (sentence, list(span.words), span.category, d["entry"], d["headword"], json.dumps(d))
            for sentence, (spans, details) in sentences
            for span, d in zip(spans or (), details, strict=True)
        ]
        frames.append(pl.DataFrame(rows, _SCHEMA, orient="row"))
    return pl.concat(frames, rechunk=True)


def save(table: pl.DataFrame, file: Path) -> None:
    table.write_ipc(file, compression="zstd", record_batch_size=BATCH_ROWS)


def rows_at(stored: pl.LazyFrame, rows: np.ndarray) -> pl.DataFrame:
    """The details are bulky, so only the batches that hold these ascending rows are unpacked."""
    parts = [_SCHEMA.to_frame()]
    for batch in np.unique(rows // BATCH_ROWS).tolist():
        unpacked = stored.slice(batch * BATCH_ROWS, BATCH_ROWS).collect()
        parts.append(unpacked[rows[rows // BATCH_ROWS == batch] % BATCH_ROWS])
    return pl.concat(parts)


def _parts(stored: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    for first in count(0, ROWS_AT_ONCE):
        yield (part := stored.slice(first, ROWS_AT_ONCE).collect())
        if part.height < ROWS_AT_ONCE:
            return


def marked_in(
    table: pl.DataFrame | pl.LazyFrame, sentences: Iterable[int], details: bool
) -> Iterator[Marked]:
    """What the table holds for each of these ascending sentences."""
    columns = ["sentence", "words", "category", *["details"] * details]
    rows = (row for part in _parts(table.lazy().select(columns)) for row in part.iter_rows())
    row = next(rows, None)
    for sentence in sentences:
        spans, found = [], []
        while row and row[0] <= sentence:
            if row[0] == sentence:
                spans.append(Span(tuple(row[1]), row[2]))
                found += [msgspec.json.decode(row[3])] if details else []
            row = next(rows, None)
        yield Marked(spans, found)

"""What was found in a corpus, as a table with a row for each occurrence."""

import json
from collections.abc import Iterable, Iterator

import polars as pl

from annotation.spans.handover import Marked
from annotation.spans.span import Span
from lexicon.identification.explanation import explained
from lexicon.identification.identifier import Outcome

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


def marked_in(table: pl.DataFrame, sentences: Iterable[int], details: bool) -> Iterator[Marked]:
    """What the table holds for each of these ascending sentences."""
    rows = table.select("sentence", "words", "category", "details").iter_rows()
    row = next(rows, None)
    for sentence in sentences:
        spans, found = [], []
        while row and row[0] <= sentence:
            if row[0] == sentence:
                spans.append(Span(tuple(row[1]), row[2]))
                found += [json.loads(row[3])] if details else []
            row = next(rows, None)
        yield Marked(spans, found)

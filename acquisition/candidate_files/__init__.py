"""Candidate lists as files: one reader, and one table of writers.

A list is a polars frame with a candidate a row. Only `expression` is required. `form` is the
commonest spelling, `pos` the words' tags and `word_freqs` their counts, each joined by spaces.
"""

import polars as pl

# Numbers that describe a candidate or its list, and by which nobody would rank.
_NOT_SCORES = {"id", "rank", "corpus_size", "word_freqs", "nested_share"}


def score_columns(candidates: pl.DataFrame) -> list[str]:
    """`freq` and the measures."""
    return [
        name
        for name, dtype in candidates.schema.items()
        if dtype.is_numeric() and name not in _NOT_SCORES
    ]

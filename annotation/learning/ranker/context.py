"""What the corpus says of each candidate beyond its counts: spread, neighbours and syntax."""

import numpy as np
import polars as pl

from acquisition.corpus.index import Corpus
from annotation.learning.occurrences import (
    Occurrences,
    distinct_candidates,
    find_occurrences,
    keys_for,
)


def context_columns(corpus: Corpus, candidates: pl.DataFrame) -> pl.DataFrame:
    """A row for each candidate; null where it is not found."""
    distinct, rows = distinct_candidates(corpus, candidates)
    keys = keys_for(corpus, distinct["expression"])

    def describe(found: Occurrences) -> pl.DataFrame:
        first, last = found.positions[:, 0], found.positions[:, -1]
        forms = corpus.keys("word")
        seen = pl.DataFrame(
            {
                "row": found.rows,
                "document": corpus.document_of(corpus.sentence_of(first)),
                "before": keys.at(first - 1),
                "after": keys.at(last + 1),
                "form": forms.at(first).astype(np.int64) * forms.size + forms.at(last),
                "gapped": last - first >= found.positions.shape[1],
            }
        )
        figures = {
            "document_count": pl.col("document").n_unique(),
            "document_spread": pl.col("document").n_unique() / pl.len(),
            "variety_before": pl.col("before").n_unique() / pl.len(),
            "variety_after": pl.col("after").n_unique() / pl.len(),
            "variety_of_forms": pl.col("form").n_unique(),
            "gapped": pl.col("gapped").mean(),
        }
        if {"head", "deprel"} <= corpus.layers:
            seen = seen.with_columns(**_syntax(corpus, found.positions))
            figures["linked"] = pl.col("linked").mean()
            figures["relation"] = pl.col("relation").mode().min()
        return seen.group_by("row").agg(**figures)

    described = [describe(found) for found in find_occurrences(keys, distinct)]
    if not described:
        return pl.DataFrame()
    wanted = pl.DataFrame({"row": rows.astype(np.int64)})
    return wanted.join(pl.concat(described), on="row", how="left", maintain_order="left").drop(
        "row"
    )


def _syntax(corpus: Corpus, positions: np.ndarray) -> dict[str, pl.Series]:
    """Whether the words make one piece of the parse, and the first relation among them."""
    distances = corpus.column("head")[positions]
    heads = positions + distances
    inside = (heads[:, :, None] == positions[:, None, :]).any(axis=2) & (distances != 0)
    dependent = positions[np.arange(len(positions)), inside.argmax(axis=1)]
    relations = corpus.column("deprel")[dependent] * inside.any(axis=1)
    return {
        "linked": pl.Series(inside.sum(axis=1) == positions.shape[1] - 1),
        "relation": corpus.vocabulary("deprel").gather(relations),
    }

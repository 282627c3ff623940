"""Scoring candidates by the counts of imported tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from acquisition.count_tables.tables import Counts as TableCounts
from acquisition.count_tables.tables import look_up
from acquisition.languages import Language
from acquisition.measures import MEASURES, associate
from acquisition.measures.counts import Counts
from workspace.errors import InputError
from workspace.progress import Progress, stage, unreported
from workspace.wording import gettext as _

# The n-grams of the published tables have up to five words, and few others have more.
MAX_WORDS = 9

# The length of some candidates, and the first word and the end of a part of theirs.
Part = tuple[int, int, int]


def with_table_scores(
    candidates: pl.DataFrame,
    tables: Mapping[str, TableCounts],
    language: Language,
    measures: Sequence[str],
    progress: Progress = unreported,
) -> pl.DataFrame:
    """Add `freq_NAME`, and `MEASURE_NAME` for the association measures, for each table.

    The tables count words as they are written, so a candidate is looked up by its `form`.
    """
    if not tables:
        return candidates
    words = _words(candidates, language)
    rows = {n: (words.list.len() == n).arg_true() for n in range(1, MAX_WORDS + 1)}
    rows = {n: each for n, each in rows.items() if len(each)}
    parts = {
        (n, start, end): words.gather(each).list.slice(start, end - start).list.join(" ")
        for n, each in rows.items()
        for start in range(n)
        for end in range(start + 1, n + 1)
        if start == 0 or end in (start + 1, n)
    }
    asked = pl.concat([pl.Series(dtype=pl.String), *parts.values()])
    ends = np.cumsum([len(each) for each in parts.values()], dtype=np.int64)
    associations = [name for name in measures if name in MEASURES and MEASURES[name].association]
    for number, (suffix, table) in enumerate(tables.items()):
        if f"freq_{suffix}" in candidates:
            raise InputError(
                _(
                    "a corpus and a count table are both called “{suffix}”: rename one",
                    suffix=suffix,
                )
            )
        share = stage(progress, number / len(tables), (number + 1) / len(tables))
        found = look_up(table, asked, share).cast(pl.Float64).to_numpy()
        counts = dict(zip(parts, np.split(found, ends), strict=False))
        columns = {name: np.full(candidates.height, np.nan) for name in ("freq", *associations)}
        for n, each in rows.items():
            of_length, places = _counts(n, counts, table.size), each.to_numpy()
            columns["freq"][places] = of_length.c
            for name in associations:
                values = associate(name, of_length)
                columns[name][places] = np.where(np.isnan(of_length.c), np.nan, values)
        added = pl.DataFrame(columns, nan_to_null=True).cast({"freq": pl.Int64})
        candidates = candidates.with_columns(added.select(pl.all().name.suffix(f"_{suffix}")))
    return candidates


def _words(candidates: pl.DataFrame, language: Language) -> pl.Series:
    """The folded words of each form. Like the corpus, the tables set hyphens apart."""
    key = pl.col("expression")
    text = pl.col("form") if "form" in candidates and language.spaced else key
    parted = text.str.replace_all(" ?- ?", " - ").str.strip_chars()
    text = pl.when(key.str.contains(" - ", literal=True)).then(parted).otherwise(text)
    return candidates.select(language.fold_column(text).str.split(" ")).to_series()


def _counts(n: int, counts: Mapping[Part, np.ndarray], size: int) -> Counts:
    return Counts(
        counts[n, 0, n],
        np.stack([counts[n, word, word + 1] for word in range(n)]),
        size,
        lambda: [(counts[n, 0, cut], counts[n, cut, n]) for cut in range(1, n)],
    )

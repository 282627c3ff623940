"""Candidates from alignments: neighbouring source words that are linked as one unit."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from acquisition.corpus import display
from annotation.learning.bilingual.parallel import Parallel, grammatical
from annotation.learning.occurrences import find_occurrences

MAX_UNIT_WORDS = 6
SCHEMA = pl.Schema(
    {
        "expression": pl.String(),
        "form": pl.String(),
        "freq": pl.Int64(),
        "as_unit": pl.Int64(),
        "translation": pl.String(),
        "dice": pl.Float64(),
    }
)


def aligned_units(parallel: Parallel) -> pl.DataFrame:
    """Best first: by how often, and how regularly, the words are translated as a whole."""
    source, target, links = parallel.source, parallel.target, parallel.links
    size = source.size + target.size
    graph = sparse.coo_matrix(
        (np.ones(len(links), bool), (links[:, 0], links[:, 1] + source.size)), (size, size)
    )
    component = connected_components(graph, directed=False)[1][links[:, 0]]
    a, b = pl.col("a"), pl.col("b")
    units = (
        pl.DataFrame({"unit": component, "a": links[:, 0], "b": links[:, 1]})
        .group_by("unit", maintain_order=True)
        .agg(start=a.min(), words=a.n_unique(), end=a.max(), at=b.min(), span=b.max() - b.min() + 1)
        .filter(
            pl.col("words").is_between(2, MAX_UNIT_WORDS),
            pl.col("end") - pl.col("start") + 1 == pl.col("words"),
            pl.col("span") <= MAX_UNIT_WORDS,
        )
    )
    parts = [_spelt(parallel, part) for part in units.partition_by("words", "span")]
    if not sum(part.height for part in parts):
        return pl.DataFrame(schema=SCHEMA)
    commonest = pl.col("form", "translation").mode().min()
    pairs = (
        pl.concat(parts)
        .group_by("expression", "equivalent")
        .agg(commonest, both=pl.len().cast(pl.Int64))
    )
    pairs = pairs.with_columns(as_unit=pl.col("both").sum().over("expression"))
    for name, corpus, column in [("freq", source, "expression"), ("other", target, "equivalent")]:
        texts = pairs[column].unique()
        counts = np.zeros(len(texts), np.int64)
        for found in find_occurrences(corpus.keys(), texts.to_frame("expression")):
            counts += np.bincount(found.rows, minlength=len(texts))
        counted = pairs[column].replace_strict(texts, pl.Series(counts))
        pairs = pairs.with_columns(pl.max_horizontal(counted, "both").alias(name))
    dice = 2 * pl.col("both") / (pl.col("freq") + pl.col("other"))
    return (
        pairs.with_columns(dice=dice.round(4))
        .sort("dice", "equivalent", descending=[True, False])
        .unique("expression", keep="first")
        .sort(-(pl.col("as_unit") ** 2) / pl.col("freq") * pl.col("dice").sqrt(), "expression")
        .select(SCHEMA.names())
        .cast(SCHEMA)
    )


def _spelt(parallel: Parallel, units: pl.DataFrame) -> pl.DataFrame:
    """Units of one shape, without those that an article or punctuation has merely clung to."""
    source, target = parallel.source, parallel.target
    ours = [units["start"].to_numpy() + n for n in range(units["words"][0])]
    theirs = [units["at"].to_numpy() + n for n in range(units["span"][0])]
    keys, other_keys = source.keys(), target.keys()
    words = [keys.text(keys.at(each)) for each in ours]
    lexical = [~grammatical(source, each) for each in ours]
    wanted = lexical[0] & lexical[-1]
    if "upos" in source.layers:
        first, last = (display.values(source, "upos", ours[end]) for end in (0, -1))
        wanted |= ((first == "VERB") & (last == "ADP")).to_numpy()
    wanted |= np.any(lexical[1:-1], axis=0)  # "in spite of"
    wanted &= np.all([each.str.contains(r"[\p{L}-]").to_numpy() for each in words], axis=0)
    return pl.DataFrame(
        {
            "expression": display.joined(words),
            "form": display.spell(source, ours),
            "equivalent": display.joined([other_keys.text(other_keys.at(each)) for each in theirs]),
            "translation": display.spell(target, theirs),
        }
    ).filter(wanted)

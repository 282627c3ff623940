"""The variation matrix: which nouns stand in which patterns, and how often."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import polars as pl

from workspace.errors import InputError

SLOT = "N"
DEFAULT_PATTERNS, MAX_PATTERNS = 10, 100
DEFAULT_ACCEPTED = 3
_NOUN_TAG = r"^(NOUN|N|NC|NOM|NNS?)$"


class NounRow(TypedDict):
    noun: str
    counts: list[int]  # in the order of the patterns
    total: int
    preferred: list[str]  # several if they tie
    accepted: int
    lexicalised: bool  # it stands in no other pattern of the matrix
    entropy: float


class PatternColumn(TypedDict):
    pattern: str
    preferred_by: int
    accepted_by: int


@dataclass(frozen=True)
class Nouns:
    """The rows, commonest first. Only those of a slice are written out, as a page needs."""

    frame: pl.DataFrame
    patterns: list[str]

    def __len__(self) -> int:
        return self.frame.height

    def __getitem__(self, rows: slice) -> list[NounRow]:
        return [
            _row(noun, dict(zip(own, counts, strict=True)), self.patterns, accepted)
            for noun, own, counts, accepted in self.frame[rows].iter_rows()
        ]


@dataclass(frozen=True)
class Matrix:
    patterns: list[PatternColumn]
    nouns: Nouns
    accepting: list[int]  # how many nouns accept no pattern, one, two and so on


def variation_matrix(
    candidates: pl.DataFrame,
    *,
    patterns: Sequence[str] = (),
    columns: int = DEFAULT_PATTERNS,
    slot: str = "last",
    counts: str = "freq",
    accepted: int = DEFAULT_ACCEPTED,
) -> Matrix:
    """A candidate's pattern is its words with N for its first or last noun.

    Unless `patterns` are named, those that the most nouns stand in are taken.
    """
    if not 1 <= columns <= MAX_PATTERNS:
        raise InputError(f"a matrix has from 1 to {MAX_PATTERNS} columns", field="columns")
    if not 1 <= accepted < 2**63:
        raise InputError("a pattern is accepted from a count of 1 or more", field="accepted")
    if slot not in ("first", "last"):
        raise InputError(f"{SLOT} is the first or the last noun", field="slot")
    cells = _cells(candidates, slot, counts)
    names = _chosen(cells, patterns, columns)
    count = pl.col("count")
    cells = cells.filter(pl.col("pattern").is_in(names)).with_columns(
        is_preferred=count == count.max().over("noun"), is_accepted=count >= accepted
    )
    nouns = cells.group_by("noun").agg("pattern", "count", pl.col("is_accepted").sum())
    nouns = nouns.sort(count.list.sum(), "noun", descending=[True, False])
    preferring = Counter(cells.filter("is_preferred")["pattern"])
    accepting, numbers = (
        Counter(cells.filter("is_accepted")["pattern"]),
        Counter(nouns["is_accepted"]),
    )
    return Matrix(
        patterns=[
            PatternColumn(pattern=name, preferred_by=preferring[name], accepted_by=accepting[name])
            for name in names
        ],
        nouns=Nouns(nouns, names),
        accepting=[numbers[number] for number in range(len(names) + 1)],
    )


def matrix_table(matrix: Matrix) -> tuple[list[str], list[list[str | int | float]]]:
    """The header and rows of the matrix as a file."""
    names = matrix.nouns.patterns
    header = ["noun", *names, "total", "preferred", "accepted", "lexicalised", "entropy"]
    return header, [
        [
            row["noun"],
            *row["counts"],
            row["total"],
            "; ".join(row["preferred"]),
            row["accepted"],
            "yes" if row["lexicalised"] else "no",
            round(row["entropy"], 6),
        ]
        for row in matrix.nouns[:]
    ]


def _cells(candidates: pl.DataFrame, slot: str, counts: str) -> pl.DataFrame:
    if "pos" not in candidates:
        raise InputError("the matrix needs candidates with their parts of speech")
    if counts not in candidates or not candidates[counts].dtype.is_integer():
        raise InputError(
            f"the candidates have no column of counts called “{counts}”", field="counts"
        )
    words, tags, at = pl.col("expression"), pl.col("pos"), pl.col("at")
    places = tags.list.eval(pl.element().str.contains(_NOUN_TAG).arg_true())
    place = places.list.first() if slot == "first" else places.list.last()
    cells = (
        candidates.lazy()
        .select(pl.col("expression", "pos").cast(pl.String).str.split(" "), count=counts)
        .filter(words.list.len() == tags.list.len(), words.list.len() > 1, pl.col("count") > 0)
        .with_columns(at=place.cast(pl.Int64))
        .drop_nulls("at")
        .group_by(
            noun=words.list.get(at, null_on_oob=True),
            pattern=pl.concat_list(
                words.list.slice(0, at), pl.lit(SLOT), words.list.slice(at + 1)
            ).list.join(" "),
        )
        .agg(pl.col("count").cast(pl.Int64).sum())
        .collect()
    )
    if cells.is_empty():
        raise InputError("none of these candidates has a word tagged as a noun")
    return cells


def _chosen(cells: pl.DataFrame, patterns: Sequence[str], columns: int) -> list[str]:
    if not patterns:
        sizes = cells.group_by("pattern").agg(pl.len(), pl.col("count").sum())
        ranked = sizes.sort("len", "count", "pattern", descending=[True, True, False])
        return ranked["pattern"].head(columns).to_list()
    names = list(dict.fromkeys(" ".join(pattern.split()) for pattern in patterns))
    if len(names) > MAX_PATTERNS:
        raise InputError(f"a matrix may have {MAX_PATTERNS} patterns", field="patterns")
    for name in names:
        if name.split().count(SLOT) != 1:
            cause = f"“{name}” needs one {SLOT} for the noun, as in “make {SLOT}”"
            raise InputError(cause, field="patterns")
    known = {name.lower(): name for name in cells["pattern"].unique().sort()}
    return list(dict.fromkeys(known.get(name.lower(), name) for name in names))


def _row(noun: str, found: dict[str, int], names: list[str], accepted: int) -> NounRow:
    total, most = sum(found.values()), max(found.values())
    return NounRow(
        noun=noun,
        counts=[found.get(name, 0) for name in names],
        total=total,
        preferred=[name for name in names if found.get(name) == most],
        accepted=accepted,
        lexicalised=len(found) == 1,
        entropy=sum(count / total * math.log(total / count) for count in found.values()),
    )

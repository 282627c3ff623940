"""The variation matrix: which nouns stand in which patterns, and how often."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import polars as pl

from workspace.errors import InputError
from workspace.wording import gettext as _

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
    cells: pl.DataFrame,
    *,
    patterns: Sequence[str] = (),
    columns: int = DEFAULT_PATTERNS,
    accepted: int = DEFAULT_ACCEPTED,
) -> Matrix:
    """Of `matrix_cells`. Unless `patterns` are named, those with the most nouns are taken."""
    if not 1 <= columns <= MAX_PATTERNS:
        raise InputError(
            _("a matrix has from 1 to {most} columns", most=MAX_PATTERNS), field="columns"
        )
    if not 1 <= accepted < 2**63:
        raise InputError(_("a pattern is accepted from a count of 1 or more"), field="accepted")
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


def matrix_cells(
    candidates: pl.DataFrame, slot: str = "last", counts: str = "freq"
) -> pl.DataFrame:
    """Each `noun`'s `count` in each `pattern`: a candidate with N for its first or last noun."""
    if slot not in ("first", "last"):
        raise InputError(_("{slot} is the first or the last noun", slot=SLOT), field="slot")
    if "pos" not in candidates:
        raise InputError(_("the matrix needs candidates with their parts of speech"))
    if counts not in candidates or not candidates[counts].dtype.is_integer():
        raise InputError(
            _("the candidates have no column of counts called “{counts}”", counts=counts),
            field="counts",
        )
    tags, key = pl.col("pos").str.split(" "), pl.col("expression")
    places = tags.list.eval(pl.element().str.contains(_NOUN_TAG).arg_true())
    rows = candidates.select(pl.col("expression", "pos").cast(pl.String), count=counts)
    # Candidates are many and their sequences of tags few.
    shapes = rows.select(pl.col("pos").unique()).with_columns(
        length=tags.list.len(), at=places.list.first() if slot == "first" else places.list.last()
    )
    rows = rows.join(shapes.drop_nulls("at").filter(pl.col("length") > 1), on="pos").filter(
        key.str.count_matches(" ", literal=True) + 1 == pl.col("length"), pl.col("count") > 0
    )
    if rows.is_empty():
        raise InputError(_("none of these candidates has a word tagged as a noun"))
    parts = []
    for (at,), alike in rows.partition_by("at", as_dict=True).items():
        pieces = alike["expression"].str.splitn(" ", at + 2).struct.unnest()
        noun = pieces.columns[at]
        pattern = pl.concat_str(
            (pl.lit(SLOT) if name == noun else name for name in pieces.columns),
            separator=" ",
            ignore_nulls=True,
        )
        parts.append(pieces.select(noun=noun, pattern=pattern, count=alike["count"].cast(pl.Int64)))
    return pl.concat(parts).group_by("noun", "pattern").agg(pl.col("count").sum())


def _chosen(cells: pl.DataFrame, patterns: Sequence[str], columns: int) -> list[str]:
    if not patterns:
        sizes = cells.group_by("pattern").agg(pl.len(), pl.col("count").sum())
        ranked = sizes.lazy().sort("len", "count", "pattern", descending=[True, True, False])
        return ranked.head(columns).collect()["pattern"].to_list()
    names = list(dict.fromkeys(" ".join(pattern.split()) for pattern in patterns))
    if len(names) > MAX_PATTERNS:
        raise InputError(
            _("a matrix may have {most} patterns", most=MAX_PATTERNS), field="patterns"
        )
    for name in names:
        if name.split().count(SLOT) != 1:
            cause = _(
                "“{name}” needs one {slot} for the noun, as in “make {slot}”", name=name, slot=SLOT
            )
            raise InputError(cause, field="patterns")
    alike = cells["pattern"].str.to_lowercase().is_in([name.lower() for name in names])
    known = {name.lower(): name for name in cells["pattern"].filter(alike).unique().sort()}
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

"""Sorting and filtering a run's candidates, keeping what is costly for the next page."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from acquisition.languages import Language
from workspace.errors import InputError
from workspace.wording import gettext as _

TEXT_ORDERINGS = ("expression", "pos")
# A candidate is a fragment if one longer candidate accounts for this share of its occurrences.
FRAGMENT_SHARE = 0.9
FEW_ROWS = 50_000


@dataclass(frozen=True)
class TableQuery:
    ordering: str = ""  # a column, after "-" for highest first; by default, the run's own order
    search: str = ""
    pos: str = ""
    length: float | None = None
    minimum: Mapping[str, float] = field(default_factory=dict)
    maximum: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """Rows of a table, in order. It can be counted and sliced, which is all a paginator needs."""

    table: "CandidateTable"
    kept: np.ndarray  # a flag for each candidate
    ordering: str
    hidden: dict[str, int]  # by reason: candidates that pass the filters, and are left out

    def __len__(self) -> int:
        return int(np.count_nonzero(self.kept))

    def __getitem__(self, places: slice) -> pl.DataFrame:
        return self.table.frame[self.table.first(self.kept, self.ordering, places.stop)[places]]


class CandidateTable:
    def __init__(self, frame: pl.DataFrame, language: Language) -> None:
        self.frame, self.language = frame, language
        self._orders: dict[str, np.ndarray] = {}
        self._listed: dict[Hashable, tuple[Hashable, np.ndarray]] = {}

    @cached_property
    def numeric(self) -> list[str]:
        return [
            name for name, kind in self.frame.schema.items() if kind.is_numeric() and name != "id"
        ]

    @cached_property
    def fragments(self) -> np.ndarray:
        return (self.frame["nested_share"] >= FRAGMENT_SHARE).fill_null(False).to_numpy()

    def select(self, query: TableQuery, hide: Mapping[str, np.ndarray]) -> Selection:
        kept, hidden = self._passing(query), {}
        for reason, mask in hide.items():
            hidden[reason] = int(np.count_nonzero(kept & mask))
            kept &= ~mask
        choices = [*TEXT_ORDERINGS, *self.numeric]
        if query.ordering and (name := query.ordering.removeprefix("-")) not in choices:
            cause = _(
                "cannot sort by “{name}”; choose from {names}", name=name, names=", ".join(choices)
            )
            raise InputError(cause, field="ordering")
        return Selection(self, kept, query.ordering, hidden)

    def first(self, kept: np.ndarray, ordering: str, count: int | None) -> np.ndarray:
        """At least `count` of the kept rows, in order; None asks for all.

        Ties keep the run's own order, and undefined scores come last either way.
        """
        if not ordering:
            return np.flatnonzero(kept)
        values, descending = self.frame[ordering.removeprefix("-")], ordering.startswith("-")
        if ordering not in self._orders:
            # Picking the best few takes a fraction of the time of sorting a million.
            if count and count <= FEW_ROWS:
                among = values.filter(kept)
                best = among.top_k(count) if descending else among.bottom_k(count)
                if len(best) == count and not best.null_count():
                    reaching = values >= best.min() if descending else values <= best.max()
                    rows = np.flatnonzero(reaching.fill_null(False).to_numpy() & kept)
                    return rows[values.gather(rows).arg_sort(descending=descending).to_numpy()]
            self._orders[ordering] = values.arg_sort(
                descending=descending, nulls_last=True
            ).to_numpy()
        order = self._orders[ordering]
        return order[kept.take(order)]

    def among(self, name: Hashable, version: Hashable, keys: Callable[[], pl.Series]) -> np.ndarray:
        """Which candidates are among some expressions; worked out again when `version` changes."""
        known = self._listed.get(name)
        if known is None or known[0] != version:
            mask = self._hashes.is_in(keys().hash().implode()).to_numpy()
            known = self._listed[name] = version, mask
        return known[1]

    @cached_property
    def _hashes(self) -> pl.Series:
        """Three times as quick to look up as the expressions themselves."""
        return self.frame["expression"].hash()

    @cached_property
    def _lengths(self) -> pl.Series:
        return self.frame["expression"].str.count_matches(" ", literal=True) + 1

    def _passing(self, query: TableQuery) -> np.ndarray:
        tests = [self._number(name) >= value for name, value in query.minimum.items()]
        tests += [self._number(name) <= value for name, value in query.maximum.items()]
        if words := " ".join(query.search.split()):
            in_key = pl.col("expression").str.contains(self.language.fold(words), literal=True)
            tests.append(in_key | pl.col("form").str.contains(words, literal=True))
        if tags := " ".join(query.pos.split()):
            tests.append(pl.col("pos").is_in([tags, tags.upper()]))
        if query.length is not None:
            tests.append(pl.lit(self._lengths) == query.length)
        if not tests:
            return np.ones(self.frame.height, bool)
        passing = self.frame.lazy().select(pl.all_horizontal(tests).fill_null(False)).collect()
        return passing.to_series().to_numpy(writable=True)

    def _number(self, name: str) -> pl.Expr:
        if name not in self.numeric:
            raise InputError(
                _(
                    "this run has no “{name}”; it has {names}",
                    name=name,
                    names=", ".join(self.numeric),
                )
            )
        return pl.nth(self.frame.get_column_index(name))

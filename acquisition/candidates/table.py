"""Sorting and filtering a run's candidates, keeping what is costly for the next page."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from acquisition.languages import Language
from workspace.errors import InputError

TEXT_ORDERINGS = ("expression", "pos")
# A candidate is a fragment if one longer candidate accounts for this share of its occurrences.
FRAGMENT_SHARE = 0.9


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

    frame: pl.DataFrame
    rows: np.ndarray
    hidden: dict[str, int]  # by reason: candidates that pass the filters, and are left out

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: slice) -> pl.DataFrame:
        return self.frame[self.rows[places]]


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
        if query.ordering:
            order = self._order(query.ordering)
            return Selection(self.frame, order[kept.take(order)], hidden)
        return Selection(self.frame, np.flatnonzero(kept), hidden)

    def among(
        self, name: Hashable, version: Hashable, keys: Callable[[], Iterable[str]]
    ) -> np.ndarray:
        """Which candidates are among some expressions; worked out again when `version` changes."""
        known = self._listed.get(name)
        if known is None or known[0] != version:
            listed = pl.Series(list(keys()), dtype=pl.String)
            mask = self.frame["expression"].is_in(listed.implode()).to_numpy()
            known = self._listed[name] = version, mask
        return known[1]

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
            raise InputError(f"this run has no “{name}”; it has {', '.join(self.numeric)}")
        return pl.nth(self.frame.get_column_index(name))

    def _order(self, ordering: str) -> np.ndarray:
        """Ties keep the run's own order, and undefined scores come last either way."""
        if ordering not in self._orders:
            name = ordering.removeprefix("-")
            choices = [*TEXT_ORDERINGS, *self.numeric]
            if name not in choices:
                cause = f"cannot sort by “{name}”; choose from {', '.join(choices)}"
                raise InputError(cause, field="ordering")
            order = self.frame[name].arg_sort(descending=name != ordering, nulls_last=True)
            self._orders[ordering] = order.to_numpy()
        return self._orders[ordering]

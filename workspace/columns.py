"""Very many rows of a query, as columns."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from django.db.models import Aggregate, QuerySet, TextField


class _Joined(Aggregate):
    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


def ids_of(rows: QuerySet[Any]) -> np.ndarray:
    """In no particular order. As one string they arrive several times sooner than row by row."""
    return np.fromstring(rows.aggregate(ids=_Joined("pk"))["ids"] or "", np.int64, sep=",")


def table_of(rows: Iterable[tuple[Any, ...]], schema: pl.Schema) -> pl.DataFrame:
    return pl.DataFrame(list(zip(*rows, strict=True)) or None, schema, orient="col")

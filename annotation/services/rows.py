"""Writing many rows of one shape with one prepared statement.

The ORM builds its SQL anew for each call, and `bulk_update` a CASE for each field. On the path
of a judgement that costs several times what the database takes.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import connections, models


def insert_rows(rows: Sequence[models.Model]) -> None:
    """Like `bulk_create`, but the rows do not learn their ids."""
    if rows:
        _write(*_insert(type(rows[0])), rows)


def update_rows(rows: Sequence[models.Model], names: tuple[str, ...]) -> None:
    if rows:
        _write(*_update(type(rows[0]), names), rows)


@cache
def _insert(model: type[models.Model]) -> tuple[str, list[Any]]:
    fields = [f for f in model._meta.concrete_fields if not isinstance(f, models.AutoField)]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({slots})", fields


@cache
def _update(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", [*fields, model._meta.pk]


def _write(sql: str, fields: list[Any], rows: Sequence[models.Model]) -> None:
    connection = connections["default"]
    values = [
        [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
        for row in rows
    ]
    with connection.cursor() as cursor:
        # On Postgres, `executemany` sets up a pipeline, which one row does not repay.
        if len(values) == 1:
            cursor.execute(sql, values[0])
        else:
            cursor.executemany(sql, values)

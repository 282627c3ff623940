"""Writing rows of one shape with one prepared statement.

The ORM builds its SQL anew for each call, and `bulk_update` a CASE for each field. On the path
of a judgement that costs several times what the database takes.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connections, models

Row = TypeVar("Row", bound=models.Model)
# Both drivers take these as they are, in any column but one of JSON.
_PLAIN = (int, str, bool, type(None))


def create_rows(rows: list[Row]) -> list[Row]:
    """Like `bulk_create`, and quicker for the single row that a judgement leads to."""
    if len(rows) != 1:
        return rows and type(rows[0])._default_manager.bulk_create(rows)
    row, connection = rows[0], connections["default"]
    sql, fields = _insert(type(row))
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} RETURNING id", _values(row, fields, connection))
        row.pk, row._state.adding, row._state.db = cursor.fetchone()[0], False, connection.alias
    return rows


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
    key = model._meta.pk
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE {key.column} = %s", [*fields, key]


def _values(row: models.Model, fields: list[Any], connection: Any) -> list[Any]:
    return [
        value
        if type(value := getattr(row, field.attname)) in _PLAIN
        and not isinstance(field, models.JSONField)
        else field.get_db_prep_save(value, connection)
        for field in fields
    ]


def _write(sql: str, fields: list[Any], rows: Sequence[models.Model]) -> None:
    connection = connections["default"]
    values = [_values(row, fields, connection) for row in rows]
    with connection.cursor() as cursor:
        # On Postgres, `executemany` sets up a pipeline, which one row does not repay.
        if len(values) == 1:
            cursor.execute(sql, values[0])
        else:
            cursor.executemany(sql, values)

"""A table's rows as lines of JSON, the same from SQLite as from Postgres."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import msgspec
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import Model, QuerySet

BATCH = 5_000
# Made afresh by migrations, or true only of the running server.
NOT_KEPT = {"auth", "contenttypes", "sessions", "workspace.Worker"}


def kept_models(apps: Apps) -> list[type[Model]]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if not NOT_KEPT & {model._meta.app_label, model._meta.label} and not model._meta.proxy
    ]


def columns(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


@contextmanager
def snapshot() -> Iterator[None]:
    """Read one moment of the database, without holding up those who write."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Django's own transaction would begin by taking the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def rows_write(rows: QuerySet[Any], stream: IO[bytes]) -> None:
    """The columns' names, then a list of values for each row."""
    names = [field.attname for field in columns(rows.model)]
    encoder = msgspec.json.Encoder()
    stream.write(encoder.encode_lines([names]))
    for batch in _batches(rows.order_by("pk").values_list(*names).iterator(BATCH)):
        stream.write(encoder.encode_lines(batch))


def rows_read(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    decode = msgspec.json.Decoder().decode
    names = decode(stream.readline())
    return (dict(zip(names, decode(line), strict=True)) for line in stream)


def rows_insert(model: type[Model], rows: Iterable[dict[str, Any]]) -> None:
    """Insert rows as they are. `bulk_create` would stamp today's date on them."""
    fields, quote = columns(model), connection.ops.quote_name
    names = ", ".join(quote(field.column) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({slots})"
    with connection.cursor() as cursor:
        database = cursor.db
        for batch in _batches(rows):
            values = [
                [
                    field.get_db_prep_save(field.to_python(row[field.attname]), database)
                    for field in fields
                ]
                for row in batch
            ]
            cursor.executemany(statement, values)


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        yield batch

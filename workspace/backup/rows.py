"""A table's rows as lines of JSON, the same from SQLite as from Postgres."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import CharField, Model, QuerySet

BATCH = 2_000
BATCH_BYTES = 8 * 1024**2
MAX_ROW_BYTES = 128 * 1024**2
_NUL = re.compile(rb"(\\\\)|\\u0000")


def columns(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def rows_write(rows: QuerySet[Any], stream: IO[bytes]) -> None:
    """The columns' names, then a list of values for each row."""
    names = [field.attname for field in columns(rows.model)]
    encoder = msgspec.json.Encoder()
    stream.write(encoder.encode_lines([names]))
    values = rows.order_by("pk").values_list(*names).iterator(BATCH)
    while batch := list(islice(values, BATCH)):
        stream.write(encoder.encode_lines(batch))


def rows_read(model: type[Model], stream: IO[bytes]) -> Iterator[list[dict[str, Any]]]:
    """The rows, in batches that are quick to insert."""
    names = _decoded(stream.readline(MAX_ROW_BYTES))
    if sorted(names) != sorted(field.attname for field in columns(model)):
        raise ValueError("another version of Phrasewright wrote them, with other columns")
    batch, size = [], 0
    for line in iter(partial(stream.readline, MAX_ROW_BYTES), b""):
        batch.append(dict(zip(names, _decoded(line), strict=True)))
        size += len(line)
        if len(batch) == BATCH or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@transaction.atomic
def rows_insert(model: type[Model], rows: Iterable[dict[str, Any]]) -> None:
    """Insert rows as they are. `bulk_create` would stamp today's date on them."""
    fields, quote = columns(model), connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(quote(f.column) for f in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        steps = [(field.attname, _preparation(field, cursor.db)) for field in fields]
        try:
            values = [[prepare(row[name]) for name, prepare in steps] for row in rows]
        except ValidationError as error:
            raise ValueError(error.messages[0]) from None
        if connection.vendor == "sqlite":
            slots = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {table} VALUES ({slots})", values)
        else:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)


def _decoded(line: bytes) -> Any:
    if rb"\u0000" in line and connection.vendor != "sqlite":  # only SQLite can store a NUL
        line = _NUL.sub(lambda found: found[1] or rb"\ufffd", line)
    return msgspec.json.decode(line)


def _preparation(field: Any, database: Any) -> Callable[[Any], Any]:
    """Most values are whole numbers and text, which need none of Django's conversions."""
    kind = field.get_internal_type()
    plain: type | None = None
    if kind.endswith(("IntegerField", "AutoField")) or field.is_relation:
        plain = int
    elif isinstance(field, CharField) or kind == "TextField":
        plain = str

    def prepare(value: Any) -> Any:
        if type(value) is plain:
            return value
        return field.get_db_prep_save(field.to_python(value), database)

    return prepare

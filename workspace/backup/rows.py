"""A table's rows as lines of JSON, the same from SQLite as from Postgres.

Values pass by Django's conversions, which would take several times as long as all the rest.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import IO, Annotated, Any

import msgspec
from django.db import connection, transaction
from django.db.models import F, Func, Model, QuerySet, TextField
from django.db.models.functions import Cast

Row = dict[str, Any]

BATCH = 2_000
BATCH_BYTES = 8 * 1024**2
MAX_ROW_BYTES = 128 * 1024**2
_NUL = re.compile(rb"(\\\\)|\\u0000")
# By the end of the name of a field's internal type.
_TYPES: dict[str, Any] = {
    "AutoField": int,
    "BinaryField": bytes,
    "BooleanField": bool,
    "CharField": str,
    "DateField": date,
    "DateTimeField": Annotated[datetime, msgspec.Meta(tz=True)],
    "FloatField": float,
    "IntegerField": int,
    "JSONField": Any,
    "SlugField": str,
    "TextField": str,
}


def columns(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def rows_write(rows: QuerySet[Any], stream: IO[bytes]) -> None:
    """The columns' names, then a list of values for each row."""
    fields, encoder = columns(rows.model), msgspec.json.Encoder()
    stream.write(encoder.encode_lines([[field.attname for field in fields]]))
    query = rows.order_by("pk").values_list(*map(_selected, fields)).query
    chunks = query.get_compiler(rows.db).execute_sql(chunked_fetch=True, chunk_size=BATCH)
    steps = [_as_json if _kind(field) == "JSONField" else None for field in fields]
    for chunk in chunks:
        stream.write(encoder.encode_lines(_converted(zip(*chunk, strict=True), steps)))


def rows_read(model: type[Model], stream: Any, only: str = "") -> Iterator[list[Row]]:
    """The rows, in batches that are quick to insert. With `only`, one column of them."""
    lines = iter(partial(io.BufferedReader(stream, 1 << 16).readline, MAX_ROW_BYTES), b"")
    names = msgspec.json.decode(next(lines, b""))
    types = {field.attname: _type(field) | None for field in columns(model)}
    if sorted(names) != sorted(types):
        raise ValueError("another version of Phrasewright wrote them, with other columns")
    wanted = names[: names.index(only) + 1] if only else names
    shape = msgspec.defstruct(
        "Row",
        [(name, types[name]) for name in wanted],
        array_like=True,
        forbid_unknown_fields=not only,
    )
    decode = msgspec.json.Decoder(shape).decode
    while batch := _next_batch(lines):
        if connection.vendor != "sqlite":  # only SQLite can store a NUL
            batch = [_without_nul(line) if rb"\u0000" in line else line for line in batch]
        yield list(map(msgspec.structs.asdict, map(decode, batch)))


@transaction.atomic
def rows_insert(model: type[Model], values: Sequence[Sequence[Any]]) -> None:
    """Insert `stored` rows as they are. `bulk_create` would stamp today's date on them."""
    fields, quote = columns(model), connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(quote(f.column) for f in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            slots = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {table} VALUES ({slots})", values)
        else:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)


def stored(model: type[Model], rows: Sequence[Row]) -> list[tuple[Any, ...]]:
    """The rows' values as the database takes them."""
    steps: dict[str, Callable[[Any], Any]] = {"JSONField": _json_text}
    if connection.vendor == "sqlite":
        steps |= {"DateTimeField": _sqlite_time, "DateField": str}
    fields = columns(model)
    values = zip(*map(itemgetter(*(field.attname for field in fields)), rows), strict=True)
    return _converted(values, [steps.get(_kind(field)) for field in fields])


def _kind(field: Any) -> str:
    return _kind(field.target_field) if field.is_relation else str(field.get_internal_type())


def _type(field: Any) -> Any:
    return next(found for ending, found in _TYPES.items() if _kind(field).endswith(ending))


def _selected(field: Any) -> Any:
    """JSON and times are wanted as text, which the database has or makes faster than Python."""
    if _kind(field) == "JSONField":
        return Cast(field.attname, TextField())
    if _kind(field) == "DateTimeField" and connection.vendor == "sqlite":
        template = "replace(%(expressions)s, ' ', 'T') || 'Z'"
        return Func(F(field.attname), template=template, output_field=TextField())
    return field.attname


def _converted(
    by_column: Iterable[Sequence[Any]], steps: Sequence[Callable[[Any], Any] | None]
) -> list[tuple[Any, ...]]:
    changed = (
        [None if value is None else step(value) for value in column] if step else column
        for column, step in zip(by_column, steps, strict=True)
    )
    return list(zip(*changed, strict=True))


def _next_batch(lines: Iterator[bytes]) -> list[bytes]:
    batch, size = [], 0
    for line in islice(lines, BATCH):
        batch.append(line)
        if (size := size + len(line)) > BATCH_BYTES:
            break
    return batch


def _as_json(text: str) -> msgspec.Raw:
    """Checked and put on one line, without being taken apart."""
    return msgspec.Raw(msgspec.json.format(text, indent=-1))


def _json_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _sqlite_time(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(" ").removesuffix("+00:00")


def _without_nul(line: bytes) -> bytes:
    return _NUL.sub(lambda found: found[1] or rb"\ufffd", line)

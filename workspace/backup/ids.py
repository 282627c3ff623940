"""The counters from which tables take their ids.

An id is never given twice: folders are named after ids, and entries and jobs go on naming rows
that have been deleted.
"""

from django.db import connection, transaction
from django.db.models import Model


def is_counted(model: type[Model]) -> bool:
    return model._meta.auto_field is not None


def last_id(model: type[Model]) -> int:
    """The highest id given so far, even if its row has gone."""
    if connection.vendor == "sqlite":
        query = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    else:
        query = "SELECT pg_sequence_last_value(%s)"
    with connection.cursor() as cursor:
        cursor.execute(query, [_counter(model)])
        return int(cursor.fetchone()[0] or 0)


def skip_ids(model: type[Model], last: int) -> None:
    """Give only ids above `last` from now on. Nobody else may be adding rows."""
    if last <= last_id(model):
        return
    counter = _counter(model)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [counter])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [counter, last])
        else:
            cursor.execute("SELECT setval(%s, %s)", [counter, last])


@transaction.atomic
def reserve_ids(model: type[Model], count: int) -> list[int]:
    """Rising ids that nobody else will be given."""
    if connection.vendor == "sqlite":
        first = last_id(model) + 1
        skip_ids(model, first + count - 1)
        return list(range(first, first + count))
    with connection.cursor() as cursor:
        cursor.execute("SELECT nextval(%s) FROM generate_series(1, %s)", [_counter(model), count])
        return sorted(number for (number,) in cursor.fetchall())


def _counter(model: type[Model]) -> str:
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        return table
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, model._meta.pk.column])
        return str(cursor.fetchone()[0])

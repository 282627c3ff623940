"""Filling whole tables quickly."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection

# Each query gives the statements that take something away and put it back.
_FOREIGN_KEYS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
           format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s',
                  conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])
"""
_INDEXES = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE NOT indisunique AND indrelid = ANY(%s::regclass[])
"""


@contextmanager
def checked_at_the_end(tables: Sequence[str]) -> Iterator[None]:
    """Use it in a transaction, on tables that nobody else is using.

    Postgres checks a foreign key or builds an index many times faster at once than row by row.
    """
    if connection.vendor != "postgresql":
        yield
        return
    names, steps = list(map(connection.ops.quote_name, tables)), []
    with connection.cursor() as cursor:
        for query in (_INDEXES, _FOREIGN_KEYS):
            cursor.execute(query, [names])
            steps += cursor.fetchall()
        for remove, _restore in steps:
            cursor.execute(remove)
        yield
        cursor.execute(f"ANALYZE {', '.join(names)}")
        for _remove, restore in steps:
            cursor.execute(restore)

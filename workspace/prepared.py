"""Queries whose SQL is built once.

The ORM takes several times longer to build a small query than the database takes to answer it,
which matters on the path of every request and every judgement.
"""

from collections.abc import Callable, Collection
from copy import copy
from functools import lru_cache
from itertools import count
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

# Stand-ins for the arguments: no real query holds these, and they fit any integer column.
_FIRST_MARK = 2_146_000_000
_LONGEST_LIST = 4


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Decorate a function that returns a queryset; calling it then gives the rows.

    Arguments are integers, strings or collections of these. They may only be compared with
    columns as they stand (`exact` and `in`), since `build` sees stand-ins for them.
    """

    @lru_cache(maxsize=64)
    def compiled(shape: tuple[Any, ...]) -> tuple[Any, Any, str, list[Any]]:
        numbers = count(_FIRST_MARK)
        marks = [
            [each(next(numbers)) for each in kind]
            if isinstance(kind, tuple)
            else kind(next(numbers))
            for kind in shape
        ]
        queryset = build(*marks)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        places = {mark: place for place, mark in enumerate(_flat(marks))}
        return queryset, compiler, sql, [(places.get(value), value) for value in parameters]

    def run(*arguments: Any) -> list[Any]:
        given = _flat(arguments)
        lists = [each for each in arguments if _is_list(each)]
        usual = all(0 < len(each) <= _LONGEST_LIST for each in lists)
        if not (usual and all(map(_is_plain, given))):
            return list(build(*arguments))
        shape: Any = tuple(
            tuple(map(type, each)) if _is_list(each) else type(each) for each in arguments
        )
        queryset, template, sql, slots = compiled(shape)
        parameters = tuple(value if place is None else given[place] for place, value in slots)
        compiler, rows = copy(template), queryset.all()
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, parameters)
        rows.query.get_compiler = lambda *args, **kwargs: compiler
        return list(rows)

    return run


def _is_list(argument: Any) -> bool:
    return isinstance(argument, Collection) and not isinstance(argument, str)


def _is_plain(value: Any) -> bool:
    """The ORM knows what to make of anything else, such as None or an id too large to store."""
    return type(value) is str or (type(value) is int and abs(value) < _FIRST_MARK)


def _flat(arguments: Collection[Any]) -> list[Any]:
    return [value for each in arguments for value in (each if _is_list(each) else [each])]

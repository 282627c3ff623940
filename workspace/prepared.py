"""Queries whose SQL is built once.

The ORM takes several times longer to build a small query, and to work out how to read its rows,
than the database takes to answer it. That matters on the path of every request and judgement.
"""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.query import ModelIterable, ValuesListIterable, get_related_populators

# Stand-ins for the arguments: no real query holds these, and they fit any integer column.
_FIRST_MARK = 2_146_000_000
_LONGEST_LIST = 4


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Decorate a function that returns a queryset of models or of tuples, to get the rows.

    Arguments are integers, strings or collections of these. They may only be compared with
    columns as they stand (`exact` and `in`), since `build` sees stand-ins for them.
    """

    @lru_cache(maxsize=64)
    def statement(shape: tuple[Any, ...]) -> _Statement:
        numbers = count(_FIRST_MARK)
        marks = [
            [each(next(numbers)) for each in kind]
            if isinstance(kind, tuple)
            else kind(next(numbers))
            for kind in shape
        ]
        return _Statement(build(*marks), _flat(marks))

    def run(*arguments: Any) -> list[Any]:
        given = _flat(arguments)
        usual = all(0 < len(each) <= _LONGEST_LIST for each in arguments if _is_list(each))
        if not (usual and all(map(_is_plain, given))):
            return list(build(*arguments))
        shape: Any = tuple(
            tuple(map(type, each)) if _is_list(each) else type(each) for each in arguments
        )
        return statement(shape).rows(given)

    return run


class _Statement:
    """A compiled queryset. Threads share it, so running it changes nothing in it."""

    def __init__(self, queryset: Any, marks: Sequence[Any]) -> None:
        self.compiler = compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, parameters = compiler.as_sql()
        places = {mark: place for place, mark in enumerate(marks)}
        self.slots = [(places.get(value), value) for value in parameters]
        self.converters = compiler.get_converters([column for column, *_ in compiler.select])
        assert queryset._iterable_class in (ModelIterable, ValuesListIterable)
        self.make = _model_maker(compiler) if queryset._iterable_class is ModelIterable else tuple

    def rows(self, given: Sequence[Any]) -> list[Any]:
        parameters = [value if place is None else given[place] for place, value in self.slots]
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = cursor.fetchall()
        return list(map(self.make, self.compiler.apply_converters(rows, self.converters)))


def _model_maker(compiler: Any) -> Callable[[Sequence[Any]], Any]:
    """What turns a row into a model, with its annotations and selected relations."""
    model, places = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    own = slice(places[0], places[-1] + 1)
    names = [column.target.attname for column, *_ in compiler.select[own]]
    relations = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def make(row: Sequence[Any]) -> Any:
        made = model.from_db(DEFAULT_DB_ALIAS, names, row[own])
        for relation in relations:
            relation.populate(row, made)
        for name, place in compiler.annotation_col_map.items():
            setattr(made, name, row[place])
        return made

    return make


def _is_list(argument: Any) -> bool:
    return not isinstance(argument, int | str) and isinstance(argument, Collection)


def _is_plain(value: Any) -> bool:
    """The ORM knows what to make of anything else, such as None or an id too large to store."""
    return type(value) is str or (type(value) is int and abs(value) < _FIRST_MARK)


def _flat(arguments: Collection[Any]) -> list[Any]:
    return [value for each in arguments for value in (each if _is_list(each) else [each])]

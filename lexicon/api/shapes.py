"""How the API describes and serves entry documents."""

from functools import cache
from typing import Any

import msgspec
from msgspec import inspect
from rest_framework import serializers

from lexicon.entries import shape
from lexicon.models import Entry
from lexicon.services.entries import READ_ONLY
from lexicon.services.finding import successors
from workspace.models import Ability, Member


@cache
def described(struct: type[msgspec.Struct]) -> type[serializers.Serializer[Any]]:
    """A serializer with the fields of one of the document's shapes, so that OpenAPI follows it."""
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    fields = {each.name: _field(each.type, required=each.required) for each in info.fields}
    name = struct.__name__ if struct is shape.Entry else f"Entry{struct.__name__}"
    namespace: dict[str, Any] = {"__doc__": struct.__doc__}
    made: Any = type(f"{name}Serializer", (serializers.Serializer,), namespace)
    # Set afterwards, since a field called "fields" would hide the serializer's own attribute.
    made._declared_fields = fields
    return made


def _field(kind: inspect.Type, **options: Any) -> serializers.Field[Any, Any, Any, Any]:
    match kind:
        case inspect.StrType():
            return serializers.CharField(allow_blank=True, max_length=kind.max_length, **options)
        case inspect.IntType():
            return serializers.IntegerField(min_value=kind.ge, max_value=kind.le, **options)
        case inspect.FloatType():
            return serializers.FloatField(**options)
        case inspect.BoolType():
            return serializers.BooleanField(**options)
        case inspect.LiteralType():
            return serializers.ChoiceField(kind.values, **options)
        case inspect.ListType():
            return serializers.ListField(child=_field(kind.item_type), **options)
        case inspect.TupleType():
            size = len(kind.item_types)
            child = _field(kind.item_types[0])
            return serializers.ListField(child=child, min_length=size, max_length=size, **options)
        case inspect.DictType():
            return serializers.DictField(child=_field(kind.value_type), **options)
        case inspect.UnionType():
            return _field(kind.types[0], allow_null=True, **options)
        case inspect.StructType():
            return described(kind.cls)(**options)
    raise TypeError(kind)


class EntrySerializer(serializers.Serializer[Any]):
    __doc__ = shape.Entry.__doc__

    version = serializers.IntegerField(read_only=True, help_text="Also the ETag.")
    updated_at = serializers.DateTimeField(read_only=True)
    assignee = serializers.CharField(read_only=True, allow_null=True)
    deleted = serializers.BooleanField(read_only=True)
    successor = serializers.CharField(
        read_only=True, allow_null=True, help_text="The entry that this one was merged into."
    )

    def get_fields(self) -> dict[str, Any]:
        fields = described(shape.Entry)().get_fields()
        for name in READ_ONLY:
            fields[name].read_only, fields[name].required = True, False
        return fields | super().get_fields()


# What `served` adds to a document. A client may send them back, to no effect.
STATE = tuple(EntrySerializer._declared_fields)


def served(by: Member, rows: list[Entry]) -> list[dict[str, Any]]:
    """Documents skip the serializer, which would take ten times as long to give the same."""
    heirs = successors(by, [row.uid for row in rows if row.deleted])
    time = serializers.DateTimeField().to_representation
    return [
        {
            **msgspec.json.decode(row.revision.json),
            "version": row.version,
            "updated_at": time(row.updated_at),
            "assignee": row.assignee.username if by.can[Ability.CURATE] and row.assignee else None,
            "deleted": row.deleted,
            "successor": heirs.get(row.uid),
        }
        for row in rows
    ]


class DifferenceSerializer(serializers.Serializer[Any]):
    before = serializers.CharField()
    after = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return {"label": serializers.CharField()} | super().get_fields()


class EntryNameSerializer(serializers.Serializer[Entry]):
    id = serializers.CharField(source="uid")
    headword = serializers.CharField()

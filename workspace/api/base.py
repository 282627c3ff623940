"""What endpoints are built from."""

from collections.abc import Sequence
from functools import cache
from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from workspace.api.negotiation import AnyAccept
from workspace.models import Job, User


class Endpoint(generics.GenericAPIView[Any]):
    """A thin view: load with `access`, read the body, call a service, serialise the answer.

    `serializer_class` is the answer's shape.
    """

    content_negotiation_class = AnyAccept

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, shape: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        return _validated(shape, self.request.data)

    def query(
        self, shape: type[serializers.Serializer[Any]], lists: Sequence[str] = ()
    ) -> dict[str, Any]:
        # As a plain dict: from a query string, DRF would read an absent boolean as false.
        given = self.request.query_params
        return _validated(shape, given.dict() | {name: given.getlist(name) for name in lists})

    def answer(self, value: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(value).data, status)

    def page(self, rows: QuerySet[Any]) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class FrequentSerializer(serializers.Serializer[Any]):
    """For the busiest requests: its instances share their fields, which DRF would copy for each."""

    @property
    def fields(self) -> Any:
        return _shared_fields(type(self))


@cache
def _shared_fields(shape: type[FrequentSerializer]) -> Any:
    return super(FrequentSerializer, shape()).fields


class StartedSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="What is being made.")
    job = serializers.IntegerField(help_text="The job that makes it; poll `jobs/{id}/`.")


def started(made_id: int, job: Job) -> Response:
    """The answer to a request for long work."""
    return Response({"id": made_id, "job": job.pk}, status=202)


def _validated(shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def id_field(**options: Any) -> serializers.IntegerField:
    """An id in a request, within what both databases can compare."""
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


class WindowSerializer(serializers.Serializer[Any]):
    """A stretch of a list that never changes, and so needs no cursor."""

    offset = serializers.IntegerField(default=0, min_value=0, max_value=10**12)
    limit = serializers.IntegerField(default=100, min_value=1, max_value=10_000)


def following(request: Request, end: int, total: int) -> str | None:
    """The `next` of a window that ends at `end`."""
    return replace_query_param(request.build_absolute_uri(), "offset", end) if end < total else None

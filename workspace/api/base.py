"""What endpoints are built from."""

from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.response import Response

from workspace.models import Job, User


class Endpoint(generics.GenericAPIView[Any]):
    """A thin view: load with `access`, read the body, call a service, serialise the answer.

    `serializer_class` is the answer's shape.
    """

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, shape: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        return _validated(shape, self.request.data)

    def query(self, shape: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        # As a plain dict: from a query string, DRF would read an absent boolean as false.
        return _validated(shape, self.request.query_params.dict())

    def answer(self, value: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(value).data, status)

    def page(self, rows: QuerySet[Any]) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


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

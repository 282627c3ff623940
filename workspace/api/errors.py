"""One shape for every refusal: `{"detail": message}`, and `fields` where fields are at fault."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import serializers, views
from rest_framework.response import Response
from rest_framework.settings import api_settings

from workspace.errors import UserError


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        by_field = serializers.DictField(child=serializers.CharField(), required=False)
        return super().get_fields() | {"fields": by_field}


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        field = getattr(error, "field", None)
        extra = {"fields": {field: str(error)}} if field else {}
        return Response({"detail": str(error), **extra}, status=error.status)
    if isinstance(error, serializers.ValidationError):
        fields = dict(_flatten(error.detail, ""))
        detail = " ".join(f"{name}: {text}" if name else text for name, text in fields.items())
        fields.pop("", None)
        return Response({"detail": detail, "fields": fields}, status=400)
    return views.exception_handler(error, context)


@login_not_required
@csrf_exempt
def unknown_path(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": "No such call. /api/v1/docs/ lists them all."}, status=404)


def _flatten(detail: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            step = "" if name == api_settings.NON_FIELD_ERRORS_KEY else name
            yield from _flatten(inner, f"{path}.{step}".strip("."))
    elif isinstance(detail, list):
        for place, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else f"{path}.{place}")
    else:
        yield path, str(detail)

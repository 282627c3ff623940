"""Refusing what no view should have to look at."""

import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from rest_framework.throttling import SimpleRateThrottle

from workspace.models.accounts import digest

UPLOADS_A_MINUTE = 300


class UploadRate(SimpleRateThrottle):
    def get_rate(self) -> str:
        return f"{UPLOADS_A_MINUTE}/min"

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"uploads-{request.user.pk or digest(request.headers.get('Authorization', ''))}"


class RequestLimits:
    """Turn an upload away by its headers, before any of it is stored."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        # Postgres cannot store or compare a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _refusal("The address holds a NUL character.", 400)
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            return _refusal(
                _("An upload can be at most %s MB.") % f"{settings.MAX_UPLOAD_BYTES // 1024**2:,}",
                413,
            )
        if request.content_type == "multipart/form-data":
            # A page's CSRF check would store the files before anyone asked who sent them.
            large = length.isdecimal() and int(length) > settings.FILE_UPLOAD_MAX_MEMORY_SIZE
            if large and not (request.path.startswith("/api/") or request.user.is_authenticated):
                return _refusal(_("Sign in again before you upload."), 403)
            if not UploadRate().allow_request(request, None):  # type: ignore[arg-type]
                return _refusal(_("At most %s uploads a minute are taken.") % UPLOADS_A_MINUTE, 429)
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        # The API's parsers and fields refuse a NUL themselves, once the caller is known.
        form = () if request.path.startswith("/api/") else request.POST.lists()
        if any("\0" in value for _name, values in form for value in values):
            return _refusal("The form holds a NUL character.", 400)
        return None


class DatabaseOutage(MiddlewareMixin):
    """Tell a client that trying again may help, and that nothing was acknowledged."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError) or not request.path.startswith("/api/"):
            return None
        logging.getLogger(__name__).warning("The database failed: %s", error)
        return _refusal("The database is busy, full or out of reach. Try again shortly.", 503)


def _refusal(detail: str, status: int) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)

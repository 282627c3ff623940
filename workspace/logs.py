"""What the log says of requests: who signed in or failed to, and which answers were slow."""

import logging
import threading
import time
from typing import Any

from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.core.signals import request_finished, request_started
from django.dispatch import receiver
from django.urls import Resolver404, resolve

from workspace.models import User

SLOW_SECONDS = 2
logger = logging.getLogger(__name__)
_request = threading.local()


@receiver(user_logged_in)
def _signed_in(user: User, **_: Any) -> None:
    logger.info("%s signed in", user.username)


@receiver(user_login_failed)
def _refused(credentials: dict[str, str], **_: Any) -> None:
    # Only the name of an account is written, since people type passwords into that box too.
    known = User.objects.filter(username__iexact=credentials.get("username", "")).first()
    logger.warning("A sign-in as %s failed", known.username if known else "an unknown user")


@receiver(request_started)
def _started(environ: dict[str, str], **_: Any) -> None:
    _request.began = time.monotonic(), environ["REQUEST_METHOD"], environ["PATH_INFO"]


@receiver(request_finished)
def _finished(**_: Any) -> None:
    if began := vars(_request).pop("began", None):
        start, method, path = began
        if (seconds := time.monotonic() - start) >= SLOW_SECONDS:
            logger.warning("%s %s took %.1f s", method, _without_secrets(path), seconds)


def _without_secrets(path: str) -> str:
    """The path's pattern with its numbers filled in: a text in it may be a one-time link."""
    try:
        match = resolve(path)
    except Resolver404:
        return "an unknown address"
    route = match.route
    for name, value in match.kwargs.items():
        route = route.replace(f"<int:{name}>", str(value))
    return f"/{route}"

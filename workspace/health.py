"""Whether the installation works, found by trying each part."""

import logging
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from workspace.models import Queue, Worker

LOW_DISK_BYTES = 200 * 1024**2
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def checks() -> list[Check]:
    database = _attempt("database", _database)
    # Workers are known by their rows, and asking again would double the wait for a timeout.
    unknown = Check("workers", False, "Unknown without the database.")
    return [
        database,
        _attempt("broker", _broker),
        _attempt("disk", _disk),
        _attempt("workers", _workers) if database.ok else unknown,
    ]


@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Each part's state, without details. The site can serve without workers, and starts first."""
    results = {check.name: check.ok for check in checks()}
    serving = all(ok for name, ok in results.items() if name != "workers")
    return JsonResponse(results, status=200 if serving else 503)


def _attempt(name: str, trial: Callable[[], str]) -> Check:
    try:
        return Check(name, True, trial())
    except Exception as error:  # each part fails in its own library's way
        logger.warning("The check of the %s failed: %s", name, error)
        return Check(name, False, str(error))


def _database() -> str:
    Worker.objects.exists()
    return connection.display_name


def _broker() -> str:
    with current_app.connection_for_write(connect_timeout=2) as broker:
        broker.ensure_connection(max_retries=0)
        # Connecting to the embedded broker opens nothing; counting its messages does.
        channel: Any = broker.default_channel
        waiting = sum(channel.queue_declare(queue).message_count for queue in Queue.values)
        kind = "Redis" if broker.transport.driver_type == "redis" else "SQLite"
        return f"{kind}; messages waiting: {waiting:,}"


def _disk() -> str:
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as trial:
        trial.write(b"trial")
    free = shutil.disk_usage(settings.DATA_DIR).free
    detail = f"{free / 1024**3:,.1f} GB free in {settings.DATA_DIR}"
    if free < LOW_DISK_BYTES:
        raise OSError(f"Only {detail}")
    return detail


def _workers() -> str:
    queues = list(Worker.alive().values_list("queue", flat=True))
    if set(Queue.values) - set(queues):
        raise LookupError("No worker is running. Start one with: phrasewright worker")
    return ", ".join(f"{queues.count(queue)} for {queue} jobs" for queue in Queue.values)

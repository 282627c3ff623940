"""Starting Django from a command."""

import argparse
import importlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from workspace.errors import ConflictError, UserError
from workspace.files import staged


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="the data folder (default: PHRASEWRIGHT_DATA, else your user-data folder)",
    )


def start_django(data: Path | None = None) -> None:
    """Load the site. The choice goes through the environment, which child processes inherit."""
    if data:
        os.environ["PHRASEWRIGHT_DATA"] = str(data.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "phrasewright.settings"
    django.setup()
    importlib.import_module("phrasewright.celery")


def migrate() -> None:
    """Bring the database up to this version, unless a later version has been there."""
    from phrasewright.celery import app
    from workspace.jobs.broker import broker_prepare

    with FileLock(settings.DATA_DIR / "migrate.lock"):
        broker_prepare(app)
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise UserError(f"cannot open the database: {error}") from error
        loader = executor.loader
        unknown = set(loader.applied_migrations) - set(loader.disk_migrations)
        if any(app in loader.migrated_apps for app, _ in unknown):
            raise UserError("a newer Phrasewright has used this database; upgrade to open it")
        if not executor.migration_plan(loader.graph.leaf_nodes()):
            return
        if connection.vendor == "sqlite" and loader.applied_migrations:
            copy = settings.DATA_DIR / f"before-upgrade-{len(loader.applied_migrations)}.sqlite3"
            with staged(copy) as draft:
                connection.cursor().execute("VACUUM INTO %s", [str(draft)])
        call_command("migrate", verbosity=0)


@contextmanager
def marked_as_served() -> Iterator[None]:
    """Hold a lock of this server's own, which the system frees however the process ends."""
    mark = settings.DATA_DIR / f"serving-{uuid.uuid4().hex[:8]}.lock"
    _is_served()  # clears the marks of servers that were killed
    try:
        with FileLock(mark):
            yield
    finally:
        mark.unlink(missing_ok=True)


def require_not_served() -> None:
    if _is_served():
        raise ConflictError("a server is using this data folder; stop it first")


def _is_served() -> bool:
    for mark in settings.DATA_DIR.glob("serving-*.lock"):
        try:
            with FileLock(mark, timeout=0):
                pass
        except Timeout:
            return True
        mark.unlink(missing_ok=True)
    return False

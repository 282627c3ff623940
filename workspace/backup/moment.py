"""One moment of the database and of its files, held without holding up those who write."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import connection, transaction

from workspace.files import is_unfinished, scratch_folder
from workspace.models import Project


@contextmanager
def moment(folder: Path) -> Iterator[dict[str, Path]]:
    """Queries in the block see one moment. Yields where each of the folder's files is held.

    A file is written before its row says so and deleted after its row, so a pass on either side
    of the moment finds all that its rows need. Files are replaced and never changed in place,
    so a hard link keeps one as it was.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as scratch:
        before = _hold(folder, scratch / "before")
        with _snapshot():
            Project.objects.exists()  # the first read fixes the moment
            yield before | _hold(folder, scratch / "after")


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Django's own transaction would begin by taking the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def _hold(folder: Path, place: Path) -> dict[str, Path]:
    place.mkdir()
    held: dict[str, Path] = {}
    for parent, folders, files in os.walk(folder, onerror=_unless_deleted):
        folders[:] = [name for name in folders if not is_unfinished(name)]
        for path in (Path(parent, name) for name in files if not is_unfinished(name)):
            link = place / str(len(held))
            with suppress(FileNotFoundError):
                try:
                    os.link(path, link)
                except OSError:  # not every file system has hard links
                    shutil.copyfile(path, link)
                held[path.relative_to(folder).as_posix()] = link
    return held


def _unless_deleted(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error

"""Writing files and folders so that they appear whole or not at all, even after a power cut."""

import os
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield an unused path beside `target`; what is made there replaces `target` on success."""
    draft, retired = _unfinished_beside(target), _unfinished_beside(target)
    lasting = not any(is_unfinished(folder.name) for folder in target.parents)
    try:
        yield draft
        if lasting:
            make_durable(draft)
        if draft.is_dir() and target.exists():
            target.rename(retired)  # deleting in place could be cut short, and leave half of it
        draft.replace(target)
        if lasting:
            make_name_durable(target)
    finally:
        remove(draft)
        remove(retired)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A temporary folder. Backups leave it out, and `staged` does not wait for the disk in it."""
    with tempfile.TemporaryDirectory(".part", ".", parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def is_unfinished(name: str) -> bool:
    return name.startswith(".") and name.endswith(".part")


def make_durable(path: Path) -> None:
    """Wait until a file, or a folder with all that it holds, is on the disk."""
    if path.is_dir():
        for inner in path.iterdir():
            make_durable(inner)
        _sync_folder(path)
    else:
        _sync(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)


def make_name_durable(path: Path) -> None:
    """Wait until the way to a path is on the disk: any of its folders may be new."""
    for folder in path.parents:
        _sync_folder(folder)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_abandoned(folder: Path, seconds: float) -> None:
    """Delete unfinished work that has lain this long, such as a killed process leaves."""
    for parent, folders, files in os.walk(folder):
        for name in filter(is_unfinished, [*folders, *files]):
            with suppress(FileNotFoundError):
                if Path(parent, name).stat().st_mtime < time.time() - seconds:
                    remove(Path(parent, name))


def _unfinished_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows, some network drives and unreadable folders do not allow it
        _sync(folder, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

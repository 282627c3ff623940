"""Keeping uploaded files for the job that will read them."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO

from django.core.files import File
from django.core.files.move import file_move_safe
from django.db import transaction

from workspace.files import make_durable, make_name_durable, remove, scratch_folder
from workspace.models import Project
from workspace.text import normalise

Upload = File | IO[bytes] | Path


def upload_name(file: File) -> str:
    """For display only: no name from a user becomes part of a path."""
    return normalise(PurePath(file.name or "file").name)


def upload_keep(upload: Upload, target: Path) -> None:
    if isinstance(upload, Path):
        shutil.copyfile(upload, target)
    elif hasattr(upload, "temporary_file_path"):
        file_move_safe(upload.temporary_file_path(), str(target))
    else:
        with target.open("wb") as stream:
            stream.writelines(File(upload).chunks())


@contextmanager
def atomic_with_uploads(
    project: Project, uploads: Mapping[str, Upload] | Mapping[int, Upload], into: Callable[[], Path]
) -> Iterator[None]:
    """A transaction that commits only once the uploads lie in a folder, each under its key.

    They are written before it opens, since a large one takes a while. The folder is asked for
    afterwards, so that it can be named after a row that the block saves.
    """
    project.folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(project.folder) as scratch:
        (draft := scratch / "uploads").mkdir()
        for key, upload in uploads.items():
            upload_keep(upload, draft / str(key))
        make_durable(draft)
        with transaction.atomic():
            yield
            folder = into()
            remove(folder)  # left by a transaction that failed
            folder.parent.mkdir(parents=True, exist_ok=True)
            make_name_durable(draft.rename(folder))

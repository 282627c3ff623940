"""The archive's layout: a zip of a manifest, `rows/<model>.jsonl` and `files/<path>`."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import QuerySet

from workspace.backup.rows import rows_write
from workspace.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "phrasewright.json"


def archive_create(path: Path, kind: str, **facts: Any) -> zipfile.ZipFile:
    path.touch(mode=0o600)
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    migrations = MigrationLoader(None).graph.leaf_nodes()
    manifest = {"kind": kind, "version": FORMAT_VERSION, "migrations": migrations, **facts}
    archive.writestr(MANIFEST, json.dumps(manifest))
    return archive


@contextmanager
def archive_open(path: Path, name: str, kind: str) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    """The archive and its manifest, once it is known to be whole and of a known version."""
    try:
        archive = zipfile.ZipFile(path)
        manifest = json.loads(archive.read(MANIFEST))
        found, version = manifest["kind"], int(manifest["version"])
        manifest["migrations"] = [(app, step) for app, step in manifest["migrations"]]
        damaged = archive.testzip()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise InputError(f"this is not a whole Phrasewright {kind}", name) from None
    with archive:
        if damaged or found != kind:
            raise InputError(f"this is not a whole Phrasewright {kind}", name)
        known = MigrationLoader(connection).graph.nodes
        if version > FORMAT_VERSION or any(step not in known for step in manifest["migrations"]):
            raise InputError("a newer Phrasewright made this; upgrade to open it", name)
        yield archive, manifest


def rows_name(model: Any) -> str:
    return f"rows/{model._meta.label_lower}.jsonl"


def rows_add(archive: zipfile.ZipFile, tables: Iterable[QuerySet[Any]]) -> None:
    for rows in tables:
        with archive.open(rows_name(rows.model), "w", force_zip64=True) as stream:
            rows_write(rows, stream)


def files_under(folder: Path) -> set[Path]:
    """The finished files. What `staged` is still writing has a name like `.name.1a2b.part`."""
    return {
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            step.startswith(".") and step.endswith(".part")
            for step in path.relative_to(folder).parts
        )
    }


def files_add(archive: zipfile.ZipFile, folder: Path, paths: Iterable[Path]) -> None:
    for path in sorted(paths):
        archive.write(path, f"files/{path.relative_to(folder).as_posix()}")


def files_extract(archive: zipfile.ZipFile, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name in archive.namelist():
        top, *steps = PurePosixPath(name).parts
        if top != "files" or name.endswith("/"):
            continue
        if any(step == ".." or PureWindowsPath(step).name != step for step in steps):
            raise InputError(f"the archive names a file outside its folder: {name}")
        target = folder.joinpath(*steps)
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(name) as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)

"""The archive's layout: a zip of a manifest, `rows/<model>.jsonl` and `files/<path>`."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

from django.db import DataError, IntegrityError
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model, QuerySet

from workspace.backup.rows import Row, rows_read, rows_write
from workspace.errors import InputError
from workspace.wording import gettext as _

FORMAT_VERSION = 1
MANIFEST = "phrasewright.json"
MAX_MANIFEST_BYTES = 10 * 1024**2
_NOT_A_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)
# What reading values of the wrong shape raises.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def archive_create(path: Path) -> zipfile.ZipFile:
    path.touch(mode=0o600)
    return zipfile.ZipFile(
        path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    )


def manifest_add(
    archive: zipfile.ZipFile, kind: str, models: Iterable[type[Model]], **facts: Any
) -> None:
    apps = {model._meta.app_label for model in models}
    migrations = [step for step in MigrationLoader(None).graph.leaf_nodes() if step[0] in apps]
    manifest = {"kind": kind, "version": FORMAT_VERSION, "migrations": migrations, **facts}
    archive.writestr(MANIFEST, json.dumps(manifest))


@contextmanager
def archive_open(path: Path, name: str, kind: str) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    """The archive and its manifest. Damage that the block comes upon is refused clearly too."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive, _manifest(archive, name, kind)
    except _NOT_A_ZIP:
        raise InputError(_("this is not a whole Phrasewright {kind}", kind=_(kind)), name) from None


def _manifest(archive: zipfile.ZipFile, name: str, kind: str) -> Any:
    for member in archive.infolist():
        # Other methods unpack without bound, whatever size the member declares.
        encrypted = member.flag_bits & 1
        if encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
    try:
        with archive.open(MANIFEST) as stream:
            manifest = json.loads(stream.read(MAX_MANIFEST_BYTES))
        found, version = manifest["kind"], int(manifest["version"])
        manifest["migrations"] = [(str(app), str(step)) for app, step in manifest["migrations"]]
    except MALFORMED:
        raise zipfile.BadZipFile from None
    known = MigrationLoader(None).graph.nodes
    if version > FORMAT_VERSION or any(step not in known for step in manifest["migrations"]):
        raise InputError(_("a newer Phrasewright made this; upgrade to open it"), name)
    if found != kind:
        cause = _("this is a {found}, not a {kind}", found=_(str(found)[:30]), kind=_(kind))
        raise InputError(cause, name)
    return manifest


def rows_name(model: type[Model]) -> str:
    return f"rows/{model._meta.label_lower}.jsonl"


def rows_add(archive: zipfile.ZipFile, tables: Iterable[QuerySet[Any]]) -> None:
    for rows in tables:
        with archive.open(rows_name(rows.model), "w", force_zip64=True) as stream:
            rows_write(rows, stream)


@contextmanager
def rows_open(
    archive: zipfile.ZipFile, model: type[Model], only: str = ""
) -> Iterator[Iterator[list[Row]]]:
    """Batches of a table's rows. One that the block cannot use is refused by the table's name."""
    try:
        with archive.open(rows_name(model)) as stream:
            yield rows_read(model, stream, only)
    except (*MALFORMED, DataError, IntegrityError) as error:
        reason = str(error).partition("\n")[0][:200]
        cause = _("these rows cannot be used: {reason}", reason=reason)
        raise InputError(cause, rows_name(model)) from None


def files_add(archive: zipfile.ZipFile, files: Mapping[str, Path]) -> None:
    for name, path in sorted(files.items()):
        archive.write(path, f"files/{name}")


def file_names(archive: zipfile.ZipFile) -> Iterator[str]:
    """The paths of the archived files, none of which can lead out of a folder."""
    for name in archive.namelist():
        top, *steps = name.split("/")
        if top != "files" or name.endswith("/"):
            continue
        if any(step in ("", "..") or PureWindowsPath(step).name != step for step in steps):
            raise InputError(_("the archive names a file outside its folder: {name}", name=name))
        yield "/".join(steps)


def file_extract(archive: zipfile.ZipFile, name: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(f"files/{name}") as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)

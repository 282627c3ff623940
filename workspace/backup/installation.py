"""Backing up and restoring everything."""

import zipfile
from pathlib import Path
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone

from workspace.backup import archive as layout
from workspace.backup.ids import is_counted, last_id, skip_ids
from workspace.backup.loading import checked_at_the_end
from workspace.backup.moment import moment
from workspace.backup.rows import rows_insert, stored
from workspace.errors import ConflictError, InputError
from workspace.files import make_durable, staged
from workspace.models import Job, User, Worker
from workspace.progress import Progress, stage, unreported
from workspace.wording import gettext_noop

KIND = gettext_noop("backup")
# Made afresh by migrations, or true only of the running server.
NOT_KEPT = {"auth", "contenttypes", "sessions", "workspace.Worker"}


def kept_models(registry: Apps) -> list[type[Model]]:
    return [
        model
        for model in registry.get_models(include_auto_created=True)
        if not NOT_KEPT & {model._meta.app_label, model._meta.label} and not model._meta.proxy
    ]


def backup_write(target: Path, progress: Progress = unreported) -> None:
    """Archive one moment of the database with every file it refers to, while people work."""
    models = kept_models(apps)
    with staged(target) as draft, layout.archive_create(draft) as archive:
        with moment(settings.DATA_DIR / "projects") as files:
            layout.rows_add(archive, (model._base_manager.all() for model in models))
            progress(0.5)
            layout.files_add(archive, files)
        # Read last, since a file may belong to a row that was made just after the moment.
        last_ids = {model._meta.label: last_id(model) for model in models if is_counted(model)}
        layout.manifest_add(archive, KIND, apps.get_models(), last_ids=last_ids)


def backup_restore(source: Path, *, replace: bool, progress: Progress = unreported) -> Path | None:
    """Make this installation the archived one. Returns where anything it replaced is kept."""
    folder = settings.DATA_DIR / "projects"
    with layout.archive_open(source, source.name, KIND) as (archive, manifest):
        _check_way(folder, replace)
        if archive.testzip():
            raise zipfile.BadZipFile
        with staged(folder) as draft:
            draft.mkdir()
            for name in layout.file_names(archive):
                layout.file_extract(archive, name, draft / name)
            make_durable(draft)
            progress(0.3)
            replaced = None
            if User.objects.exists():
                replaced = _place_for_replaced().with_suffix(".zip")
                backup_write(replaced)
            try:
                _rows_restore(archive, manifest, stage(progress, 0.3, 1))
            except IntegrityError:
                raise InputError("its rows refer to rows that it lacks", source.name) from None
            if not replaced and _holds_files(folder):  # another database's, which we cannot read
                replaced = folder.rename(_place_for_replaced())
    call_command("migrate", verbosity=0)
    _restart_unfinished_jobs()
    cache.clear()
    return replaced


def _check_way(folder: Path, replace: bool) -> None:
    if Worker.alive().exists():
        raise ConflictError("a worker is using this installation; stop it, and wait 20 seconds")
    if not replace and (User.objects.exists() or _holds_files(folder)):
        raise ConflictError("this installation already holds data; add --replace to overwrite it")


def _holds_files(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())


def _place_for_replaced() -> Path:
    return Path(settings.DATA_DIR, f"before-restore-{timezone.now():%Y%m%d-%H%M%S}")


def _rows_restore(archive: zipfile.ZipFile, manifest: Any, progress: Progress) -> None:
    # Rows go into the tables of their own time, and the usual migrations take them on.
    MigrationExecutor(connection).migrate(manifest["migrations"])
    then = MigrationExecutor(connection).loader.project_state(manifest["migrations"]).apps
    models = kept_models(then)
    with transaction.atomic(), connection.cursor() as cursor:
        # A session names its user by an id, which may now be someone else's.
        tables = [model._meta.db_table for model in [*models, apps.get_model("sessions.Session")]]
        for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
            cursor.execute(statement)
        with checked_at_the_end(tables):
            for done, model in enumerate(models):
                with layout.rows_open(archive, model) as batches:
                    for batch in batches:
                        rows_insert(model, stored(model, batch))
                    if is_counted(model):
                        skip_ids(model, manifest["last_ids"][model._meta.label])
                progress(done / len(models))


@transaction.atomic
def _restart_unfinished_jobs() -> None:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED, parent=None)
    Job.objects.filter(parent__in=unfinished).delete()  # their partial results are not archived
    unfinished.update(state=Job.State.QUEUED, worker_number=None, waiting=False, progress=0)

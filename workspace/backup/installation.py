"""Backing up and restoring everything."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from workspace.backup import archive as layout
from workspace.backup.rows import kept_models, rows_insert, rows_read, snapshot
from workspace.errors import ConflictError
from workspace.files import staged
from workspace.models import Job, User, Worker
from workspace.progress import Progress, unreported

ATTEMPTS = 3


def backup_write(target: Path, progress: Progress = unreported) -> None:
    """Archive one moment of the database with every file it refers to, while people work."""
    folder = settings.DATA_DIR / "projects"
    for _ in range(ATTEMPTS):
        try:
            with staged(target) as draft, layout.archive_create(draft, "backup") as archive:
                # A file is written before its row says so, and deleted after its row. So these two
                # listings hold all that the snapshot needs, and one that has gone means a retry.
                files = layout.files_under(folder)
                with snapshot():
                    User.objects.exists()  # the first read fixes the moment
                    files |= layout.files_under(folder)
                    layout.rows_add(archive, (m._base_manager.all() for m in kept_models(apps)))
                progress(0.5)
                layout.files_add(archive, folder, files)
            return
        except FileNotFoundError as error:
            if not Path(error.filename).is_relative_to(folder):
                raise
    raise ConflictError("files kept being deleted during the backup; try again")


def backup_restore(source: Path, *, replace: bool, progress: Progress = unreported) -> Path | None:
    """Make this installation the archived one. Returns a backup of anything it replaced."""
    with layout.archive_open(source, source.name, "backup") as (archive, manifest):
        replaced = _make_way(replace)
        with staged(settings.DATA_DIR / "projects") as draft:
            layout.files_extract(archive, draft)
            progress(0.3)
            # Rows go into the tables of their own time, and the usual migrations take them on.
            MigrationExecutor(connection).migrate(manifest["migrations"])
            then = MigrationExecutor(connection).loader.project_state(manifest["migrations"]).apps
            models = kept_models(then)
            with transaction.atomic(), connection.cursor() as cursor:
                tables = [model._meta.db_table for model in models]
                for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
                    cursor.execute(statement)
                for done, model in enumerate(models):
                    with archive.open(layout.rows_name(model)) as stream:
                        rows_insert(model, rows_read(stream))
                    progress(0.3 + 0.7 * done / len(models))
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    call_command("migrate", verbosity=0)
    _restart_unfinished_jobs()
    apps.get_model("sessions.Session").objects.all().delete()  # their user ids are others' now
    return replaced


def _make_way(replace: bool) -> Path | None:
    if Worker.alive().exists():
        raise ConflictError("a server or worker is using this installation; stop it first")
    if not User.objects.exists():
        return None
    if not replace:
        raise ConflictError("this installation already holds data; add --replace to overwrite it")
    copy = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.zip"
    backup_write(copy)
    return copy


def _restart_unfinished_jobs() -> None:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED, parent=None)
    Job.objects.filter(parent__in=unfinished).delete()  # their partial results are not archived
    unfinished.update(state=Job.State.QUEUED, worker_number=None, waiting=False, progress=0)

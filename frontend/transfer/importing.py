"""Importing an archive, which is untrusted, as a new project.

Rows are committed in short batches so that others can go on judging. Nobody sees half a project,
because it has no member until the last step.
"""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from acquisition.services.taggers import tagger_queue
from frontend.transfer import paths
from frontend.transfer.contents import CHANGES
from frontend.transfer.exporting import KIND
from frontend.transfer.renumbering import Renumbering
from frontend.transfer.tables import IMPORT_JOB, carried_models
from workspace.backup import archive as layout
from workspace.backup.ids import is_counted
from workspace.backup.rows import Row, rows_insert, stored
from workspace.deleting import project_discard, project_empty
from workspace.errors import ConflictError, InputError
from workspace.files import make_durable, make_name_durable, remove, scratch_folder
from workspace.jobs import job_kind, job_start
from workspace.models import Job, Member, Project, Role, User
from workspace.pacing import with_gaps
from workspace.progress import Progress, stage, unreported
from workspace.services.projects import project_create
from workspace.uploads import upload_keep, upload_name

MAX_FILES = 200_000
MAX_ROWS = 20_000_000
MAX_PEOPLE = 10_000
# Far above what text and indexes compress by, and far below what a zip bomb needs.
MAX_EXPANSION = 200
_UPLOAD = ".import.part"


def project_import(
    *, user: User, source: Path, name: str = "", progress: Progress = unreported
) -> dict[str, Any]:
    """Import without a worker. Returns what the job's result would be."""
    project = _empty_project(user, _about(source, source.name), name)
    try:
        unmatched = _load(project, user, source, source.name, progress)
        return _open(project, user, unmatched)
    except BaseException:
        project_empty(project)
        remove(project.folder)
        project.delete()
        raise


def import_start(*, user: User, file: File, name: str = "") -> Job:
    file_name = upload_name(file)
    with scratch_folder(settings.DATA_DIR) as scratch:
        upload_keep(file, upload := scratch / "upload")
        manifest = _about(upload, file_name)
        make_durable(upload)
        with transaction.atomic():
            project = _empty_project(user, manifest, name)
            project.folder.mkdir(parents=True, exist_ok=True)
            make_name_durable(upload.replace(project.folder / _UPLOAD))
            return job_start(
                importing,
                project=project,
                title=_("Importing %(name)s") % {"name": project.name},
                user=user,
                arguments={"name": file_name},
            )


@transaction.atomic
def _discard(job: Job) -> None:
    """The job moves to an empty project, out of everyone's sight, to keep its reason."""
    here = Job.objects.filter(pk=job.pk, project=job.project).select_for_update()
    if here.first() and not job.project.members.exists():
        empty = Project.objects.create(name=job.project.name, language=job.project.language)
        here.update(project=empty)
        project_discard(job.project)


@job_kind(IMPORT_JOB, clean_up=_discard)
def importing(job: Job, progress: Progress) -> Any:
    project, upload = job.project, job.project.folder / _UPLOAD
    this = Job.objects.filter(pk=job.pk)
    if job.created_by is None:
        raise ConflictError(_("Whoever asked for this no longer has an account."))
    if not project.members.exists():
        project_empty(project, keep=job)  # of an attempt that was interrupted
        for path in set(project.folder.glob("*")) - {upload}:
            remove(path)
        unmatched = _load(project, job.created_by, upload, job.arguments["name"], progress)
        held = this.filter(state=Job.State.RUNNING, worker_number=job.worker_number)
        with transaction.atomic():
            if not held.select_for_update().first():
                raise ConflictError(_("The import was cancelled."))
            held.update(result=_open(project, job.created_by, unmatched))
    remove(upload)
    return this.get().result


def _about(source: Path, name: str) -> Any:
    with _opened(source, name) as (_archive, manifest):
        return manifest


@contextmanager
def _opened(source: Path, name: str) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    with layout.archive_open(source, name, KIND) as (archive, manifest):
        # No member is unpacked beyond the size that it declares.
        size = sum(member.file_size for member in archive.infolist())
        if len(archive.infolist()) > MAX_FILES:
            raise InputError(_("a project can have at most %s files") % f"{MAX_FILES:,}", name)
        if size > MAX_EXPANSION * source.stat().st_size:
            raise InputError(_("this unpacks to over %d times its size") % MAX_EXPANSION, name)
        if size > shutil.disk_usage(settings.DATA_DIR).free:
            raise InputError(_("the server lacks the %d MB that this needs") % (size >> 20), name)
        people = manifest.get("people")
        if not isinstance(people, dict) or len(people) > MAX_PEOPLE:
            raise zipfile.BadZipFile
        texts = [manifest.get("name"), manifest.get("language"), *people.values()]
        if not all(isinstance(text, str) and "\0" not in text for text in texts):
            raise zipfile.BadZipFile
        if not all(key.isdecimal() and len(key) < 20 for key in people):
            raise zipfile.BadZipFile
        yield archive, manifest


@transaction.atomic
def _empty_project(user: User, manifest: Any, name: str) -> Project:
    manager = project_create(
        user=user, name=name.strip() or manifest["name"], language=manifest["language"]
    )
    manager.delete()
    return manager.project


def _load(project: Project, user: User, source: Path, name: str, progress: Progress) -> list[str]:
    """Fill the project. Returns the usernames that have no account here."""
    with _opened(source, name) as (archive, manifest):
        users, unmatched = {}, []
        for old, username in manifest["people"].items():
            if account := User.objects.filter(username__iexact=username).first():
                users[int(old)] = account.pk
            else:
                unmatched.append(username)
        new = Renumbering(project, users, user)
        total = _reserve_ids(archive, new, stage(progress, 0, 0.1))
        _load_files(archive, new, stage(progress, 0.1, 0.3))
        _load_rows(archive, new, total, stage(progress, 0.3, 1))
    return sorted(unmatched)


def _reserve_ids(archive: zipfile.ZipFile, new: Renumbering, progress: Progress) -> int:
    """Returns the number of rows that have ids of their own. Each of the others extends one."""
    total, models = 0, list(filter(is_counted, carried_models()))
    for done, model in enumerate(models):
        name = model._meta.pk.attname
        with layout.rows_open(archive, model, only=name) as batches:
            ids = []
            for batch in batches:
                ids += [row[name] for row in batch]
                if (total := total + len(batch)) > MAX_ROWS:
                    raise InputError(_("a project can have at most %s rows") % f"{MAX_ROWS:,}")
                progress(done / len(models))
            new.reserve(model, ids)
    return total


def _load_files(archive: zipfile.ZipFile, new: Renumbering, progress: Progress) -> None:
    folder, names = new.project.folder, list(layout.file_names(archive))
    folder.mkdir(parents=True, exist_ok=True)
    for done, name in enumerate(names):
        if path := paths.new_path(name, new):
            layout.file_extract(archive, name, folder / path)
            paths.check_file(folder / path, new.importer)
        progress(done / len(names))
    make_durable(folder)
    make_name_durable(folder)


def _load_rows(archive: zipfile.ZipFile, new: Renumbering, total: int, progress: Progress) -> None:
    done = 0
    for model in carried_models():
        with layout.rows_open(archive, model) as batches:
            for values in with_gaps(_renumbered(model, batch, new) for batch in batches):
                rows_insert(model, values)
                done += len(values) * is_counted(model)
                progress(done / total)


def _renumbered(model: type[Model], rows: list[Row], new: Renumbering) -> list[tuple[Any, ...]]:
    new.keys(model, rows)
    for row in rows if model in CHANGES else ():
        CHANGES[model](row, new)
    return stored(model, rows)


@transaction.atomic
def _open(project: Project, user: User, unmatched: list[str]) -> dict[str, Any]:
    manager = Member.objects.create(project=project, user=user, role=Role.MANAGER)
    project.taggers.filter(corpus=None).delete()
    for tagger in project.taggers.all():
        tagger_queue(by=manager, tagger=tagger)
    return {"project": project.pk, "without_account": unmatched}

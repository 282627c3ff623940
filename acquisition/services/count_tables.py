"""Importing, finding and deleting a project's count tables."""

from collections.abc import Sequence

from django.core.files import File
from django.db import IntegrityError
from django.utils.translation import gettext as _

from acquisition.count_tables import checked_size, column_suffix
from acquisition.count_tables.tables import StoredCounts
from acquisition.models.count_tables import CountTable
from acquisition.tasks.count_tables import count_table_import
from workspace.errors import ConflictError, InputError
from workspace.jobs.outputs import output_delete
from workspace.jobs.services import job_start
from workspace.models import Ability, Job, Member, Project
from workspace.uploads import atomic_with_uploads, upload_name


def count_table_create(
    *, by: Member, files: Sequence[File], name: str = "", words: int | None = None
) -> CountTable:
    """Queue the reading of the files. `words` is the size of the text that was counted."""
    by.require(Ability.CURATE)
    if not files:
        raise InputError(_("Choose at least one file."), field="file")
    names = [upload_name(file) for file in files]
    table = CountTable(project=by.project, name=column_suffix(name or names[0].partition(".")[0]))
    arguments = {"file_names": names, "words": checked_size(words)}
    with atomic_with_uploads(by.project, dict(enumerate(files)), lambda: table.upload_folder):
        try:
            table.save()
        except IntegrityError:
            cause = _("There is already a count table called “%s”.") % table.name
            raise InputError(cause, field="name") from None
        table.job = job_start(
            count_table_import,
            project=by.project,
            title=_("Reading %(name)s") % {"name": table.name},
            user=by.user,
            arguments={"count_table": table.pk, **arguments},
        )
        table.save(update_fields=["job"])
    return table


def count_table_delete(*, by: Member, table: CountTable) -> None:
    """Finished runs keep the columns that they took from it."""
    by.require(Ability.CURATE)
    running = by.project.runs.filter(job__state__in=Job.UNFINISHED)
    if any(table.pk in (run.specification.get("count_tables") or ()) for run in running):
        raise ConflictError(_("A run is reading this table. Wait for it, or cancel it."))
    output_delete(table, table.folder)


def count_tables_named(*, project: Project, ids: Sequence[int]) -> dict[str, StoredCounts]:
    """The counts of tables that are ready, by name, for ids from a request's body."""
    tables = list(project.count_tables.filter(pk__in=ids, ready=True).order_by("pk"))
    if len(tables) != len(set(ids)):
        raise InputError(_("The project has no such count table."), field="count_tables")
    return {table.name: StoredCounts.open(table.counts_folder) for table in tables}

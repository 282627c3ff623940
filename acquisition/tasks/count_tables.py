"""Reading uploaded n-gram counts."""

from acquisition.count_tables.reading import CountFiles
from acquisition.count_tables.tables import store
from acquisition.languages import get_language
from acquisition.models.count_tables import CountTable
from workspace.files import remove
from workspace.jobs.kinds import job_kind
from workspace.models import Job
from workspace.progress import Progress


def _discard(job: Job) -> None:
    tables = CountTable.objects.filter(pk=job.arguments["count_table"])
    tables.filter(ready=False).delete()
    if not tables.exists():
        remove(CountTable(pk=job.arguments["count_table"], project=job.project).folder)


@job_kind("count_table_import", clean_up=_discard)
def count_table_import(job: Job, progress: Progress) -> dict[str, int]:
    table = CountTable.objects.select_related("project").get(pk=job.arguments["count_table"])
    if not table.ready:
        names = enumerate(job.arguments["file_names"])
        files = CountFiles(
            [(table.upload_folder / str(number), name) for number, name in names],
            get_language(table.project.language),
            job.arguments["words"],
        )
        counts = store(files, table.counts_folder, progress)
        CountTable.objects.filter(pk=table.pk).update(
            ready=True, words=counts.size, rows=counts.rows, lengths=sorted(counts.lengths)
        )
    remove(table.upload_folder)
    return {"count_table": table.pk}

"""Reading uploaded n-gram counts."""

from operator import attrgetter

from acquisition.count_tables.reading import CountFiles
from acquisition.count_tables.tables import store
from acquisition.languages import get_language
from acquisition.models.count_tables import CountTable
from workspace.files import remove
from workspace.jobs.kinds import job_kind
from workspace.jobs.outputs import discarding
from workspace.models import Job
from workspace.progress import Progress


@job_kind(
    "count_table_import", clean_up=discarding(CountTable, "count_table", attrgetter("folder"))
)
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

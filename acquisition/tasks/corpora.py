"""Indexing an uploaded corpus."""

from operator import attrgetter

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from acquisition.corpus.build import build_index
from acquisition.models import Corpus, Run
from acquisition.readers import ReadReport, read_files
from acquisition.services.reading import read_options, report_as_json
from workspace.jobs.kinds import job_kind
from workspace.jobs.outputs import discarding, output_delete
from workspace.models import Job
from workspace.progress import Progress, stage


@job_kind("corpus_index", clean_up=discarding(Corpus, "corpus", attrgetter("folder")))
def corpus_index(job: Job, progress: Progress) -> dict[str, int]:
    corpus = Corpus.objects.select_related("project").get(pk=job.arguments["corpus"])
    if not corpus.ready:
        report = ReadReport()
        blocks = read_files(corpus.files, read_options(corpus), stage(progress, 0, 0.95), report)
        index = build_index(blocks, corpus.index_folder, language=corpus.language)
        with transaction.atomic():
            Corpus.objects.filter(pk=corpus.pk).update(
                ready=True,
                words=index.words,
                sentences=index.sentence_count,
                documents=index.document_count,
                layers=sorted(index.layers),
                report=report_as_json(report),
            )
            _retire(job.arguments["replaces"], corpus)
    return {"corpus": corpus.pk}


def _retire(old_id: int | None, successor: Corpus) -> None:
    """Runs point into the old index, so it stays for as long as one of them does."""
    old = Corpus.objects.select_for_update().filter(pk=old_id or 0).first()
    if old is None:
        return
    if Run.objects.filter(Q(corpora=old) | Q(reference=old)).exists():
        name = _("%(name)s (earlier reading)") % {"name": old.name[:160]}
        Corpus.objects.filter(pk=old.pk).update(name=name)
    else:
        old.taggers.update(corpus=successor)
        output_delete(old, old.folder)

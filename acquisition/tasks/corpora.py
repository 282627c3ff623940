"""Indexing an uploaded corpus."""

from functools import partial

from django.db import transaction
from django.db.models import Q

from acquisition.corpus.build import build_index
from acquisition.models import Corpus, Run
from acquisition.readers import ReadReport, read_files
from acquisition.services.reading import read_options, report_as_json
from workspace.files import remove
from workspace.jobs.kinds import job_kind
from workspace.models import Job
from workspace.progress import Progress, stage


def corpus_remove(corpus: Corpus) -> None:
    with transaction.atomic():
        Corpus.objects.filter(pk=corpus.pk).delete()
        transaction.on_commit(partial(remove, corpus.folder))


def _discard(job: Job) -> None:
    """A corpus that could not be read leaves nothing behind. Its job keeps the reason."""
    if not Corpus.objects.filter(pk=job.arguments["corpus"], ready=True).exists():
        corpus_remove(Corpus(pk=job.arguments["corpus"], project=job.project))


@job_kind("corpus_index", clean_up=_discard)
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
        Corpus.objects.filter(pk=old.pk).update(name=f"{old.name[:180]} (earlier reading)")
    else:
        old.taggers.update(corpus=successor)
        corpus_remove(old)

"""What identification jobs have found."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from django.core.cache import cache
from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.corpus.arrays import changes, ranges
from acquisition.models import Corpus
from acquisition.services.indexes import corpora_open
from annotation.services import marked_text
from annotation.spans.handover import Origin, described, hand_over
from lexicon.identification.stored import marked_in, rows_at
from workspace.errors import ConflictError
from workspace.files import remove
from workspace.jobs import job_access
from workspace.models import Ability, Job, Member

JOB_KIND = "identify"
KEPT_IDENTIFICATIONS = 10
LISTED_EXPRESSIONS = 100


@dataclass
class Identification:
    """A job's findings. They last as long as their corpus, while among the member's latest."""

    job: Job
    corpus: Corpus | None  # None for pasted text

    @property
    def learned(self) -> bool:
        return bool(self.job.arguments["train_corpus"] or self.job.arguments["train_campaign"])

    @property
    def file(self) -> Path:
        if self.corpus:
            return self.corpus.folder / "identifications" / f"{self.job.pk}.arrow"
        return pasted_folder(self.job) / "found.arrow"

    @cached_property
    def text(self) -> index.Corpus:
        if self.corpus:
            return corpora_open([self.corpus])
        return index.Corpus.open(pasted_folder(self.job) / "index")

    @cached_property
    def table(self) -> pl.LazyFrame:
        if self.job.state != Job.State.DONE:
            raise ConflictError(self.job.error or _("This identification has not finished."))
        return pl.scan_ipc(self.file, glob=False)

    def commonest(self) -> tuple[list[dict[str, Any]], int]:
        """The `headword` and `count` of the commonest expressions, and how many there are."""

        def count() -> tuple[list[dict[str, Any]], int]:
            counts = self.table.group_by("headword").len("count").collect()
            ranked = counts.sort("count", "headword", descending=[True, False])
            return ranked.head(LISTED_EXPRESSIONS).to_dicts(), counts.height

        key = f"identified:{self.job.pk}:{self.job.created_at.timestamp()}"
        return cache.get_or_set(key, count, 3_600) or ([], 0)

    @cached_property
    def _sentence_of_row(self) -> np.ndarray:
        return self.table.select("sentence").collect().to_series().to_numpy()

    def sentences(self, headword: str = "") -> np.ndarray:
        """The numbers of those with this expression, or with any. Pasted text is shown whole."""
        numbers = self._sentence_of_row
        if headword:
            named = self.table.select(pl.col("headword") == headword).collect()
            numbers = numbers[named.to_series().to_numpy()]
        elif not self.corpus:
            return np.arange(self.text.sentence_count)
        return numbers[changes(numbers)]

    def described(self, numbers: np.ndarray) -> list[dict[str, Any]]:
        if not len(numbers):
            return []
        starts, ends = (self._sentence_of_row.searchsorted(numbers + n) for n in (0, 1))
        rows = rows_at(self.table, ranges(starts, ends - starts))
        return list(described(self.text, numbers, marked_in(rows, numbers.tolist(), details=True)))

    def export(self, form: str) -> StreamingHttpResponse:
        marked = marked_in(self.table, range(self.text.sentence_count), details=form == "json")

        def chunks() -> Iterator[bytes]:
            corpus = self.corpus
            origin = marked_text.corpus_origin(corpus, form) if corpus else Origin(self.text)
            yield from hand_over(origin, marked, form)

        name = self.corpus.name.partition(".")[0] if self.corpus else "text"
        return marked_text.download(chunks(), name, form)


def pasted_folder(job: Job) -> Path:
    return job.project.folder / "pasted" / str(job.pk)


def identifications_of(by: Member) -> list[Identification]:
    """The member's finished ones, newest first."""
    by.require(Ability.CURATE)
    jobs = _jobs(by).filter(state=Job.State.DONE)[:KEPT_IDENTIFICATIONS]
    return [each for each in _of_jobs(by, jobs) if each.file.exists()]


def identification_access(user: Any, job_id: int) -> tuple[Member, Identification]:
    by, _job = job_access(user, job_id)
    by.require(Ability.CURATE)
    for found in _of_jobs(by, _jobs(by).filter(pk=job_id)):
        if found.job.state != Job.State.DONE or found.file.exists():
            return by, found
    raise Http404(_("You have no such identification, or it is no longer kept."))


def identifications_make_room(by: Member) -> None:
    """Remove the oldest, so that one more can be kept."""
    for old in _of_jobs(by, _jobs(by).filter(state=Job.State.DONE)[KEPT_IDENTIFICATIONS - 1 :]):
        remove(old.file if old.corpus else pasted_folder(old.job))


def _jobs(by: Member) -> QuerySet[Job]:
    """A member sees only their own, since another's may show entries that are hidden from them."""
    jobs = Job.objects.filter(project=by.project, kind=JOB_KIND, created_by=by.user)
    return jobs.select_related("project").order_by("-pk")


def _of_jobs(by: Member, jobs: QuerySet[Job]) -> list[Identification]:
    """Without those whose corpus has been deleted."""
    corpora: dict[int | None, Corpus | None] = {None: None, **by.project.corpora.in_bulk()}
    return [
        Identification(job, corpora[job.arguments["corpus"]])
        for job in jobs
        if job.arguments["corpus"] in corpora
    ]

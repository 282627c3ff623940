"""Finding the lexicon's expressions in pasted text, or in a corpus by a job."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.utils.translation import gettext as _

from acquisition.corpus.build import build_index
from acquisition.languages import get_language
from acquisition.models import Corpus
from acquisition.readers import ReadOptions, read_files
from acquisition.services.indexes import corpora_named, corpora_open
from annotation.kinds.sentences import SENTENCE
from annotation.models import Campaign
from annotation.services import marked_text
from annotation.spans.handover import described, hand_over
from lexicon.identification.explanation import explained
from lexicon.identification.identifier import Identifier, annotations_in
from lexicon.identification.stored import as_table, marked_in
from lexicon.services.blindness import entries_seen
from lexicon.services.confirmations import track_records
from lexicon.services.finding import approved_documents
from lexicon.services.matches import known_version
from workspace.errors import ConflictError, InputError
from workspace.files import remove, scratch_folder, staged
from workspace.jobs import job_access
from workspace.jobs.kinds import job_kind
from workspace.jobs.services import job_start
from workspace.models import Ability, Job, Member
from workspace.progress import Progress, stage

MAX_PASTED_CHARACTERS = 100_000
KEPT_IDENTIFICATIONS = 10
KEPT_LEXICONS = 3

_identifiers: dict[Hashable, Identifier] = {}


def identifier_of(by: Member) -> Identifier:
    """The approved entries that the member may see. It is made again when they change."""
    by.require(Ability.READ)
    project = by.project
    key = (project.pk, project.created_at, project.language, known_version(by))
    identifier = _identifiers.pop(key, None)
    identifier = identifier or Identifier(
        list(approved_documents(by)), get_language(project.language)
    )
    _identifiers[key] = identifier
    for stale in list(_identifiers)[:-KEPT_LEXICONS]:
        _identifiers.pop(stale, None)
    return identifier


def text_identify(*, by: Member, text: str) -> list[dict[str, Any]]:
    """Each sentence of the text, with its expressions."""
    identifier = identifier_of(by)
    if not 0 < len(text.strip()) <= MAX_PASTED_CHARACTERS:
        cause = _("Give a text of up to %s characters. A longer one can be added as a corpus.")
        raise InputError(cause % f"{MAX_PASTED_CHARACTERS:,}", field="text")
    language = by.project.language
    options = ReadOptions(language=language, format="text", keep_other_languages=True)
    with scratch_folder() as folder:
        file = folder / "text"
        file.write_text(text.replace("\0", " "), "utf-8-sig", errors="replace", newline="")
        try:
            blocks = read_files([(file, "text")], options)
            corpus = build_index(blocks, folder / "index", language=language)
        except InputError as error:
            raise InputError(error.cause, field="text") from None
        outcomes = identifier.outcomes(corpus, records=track_records(by), senses=True)
        sentences = [s for o in outcomes for s in described(corpus, o.text.sentences, explained(o))]
    entries_seen(by, {found["entry"] for each in sentences for found in each["expressions"]})
    return sentences


def corpus_identify(
    *, by: Member, corpus: int, train_corpus: int | None = None, train_campaign: int | None = None
) -> Job:
    """Start marking a corpus: from the lexicon, or as learned from annotated text."""
    by.require(Ability.CURATE)
    (chosen,) = corpora_named(project=by.project, ids=[corpus], field="corpus")
    teacher = _teacher(by, train_corpus, train_campaign)
    arguments = {"corpus": corpus, "train_corpus": train_corpus, "train_campaign": train_campaign}
    title = _("%(corpus)s, learning from %(teacher)s") if teacher else _("%(corpus)s, by lexicon")
    title %= {"corpus": chosen, "teacher": teacher}
    return job_start(identify, project=by.project, title=title, user=by.user, arguments=arguments)


def _teacher(by: Member, corpus: int | None, campaign: int | None) -> Corpus | Campaign | None:
    if corpus and campaign:
        raise InputError(_("Learn from a corpus or from a campaign, not both."))
    if corpus:
        (found,) = corpora_named(project=by.project, ids=[corpus], field="train_corpus")
        if "mwe" not in found.layers:
            raise InputError(_("“%s” was not read from cupt files.") % found, field="train_corpus")
        return found
    campaigns = by.project.campaigns.filter(kind=SENTENCE, pk=campaign or 0)
    if campaign and not campaigns:
        raise InputError(
            _("The project has no such campaign on sentences."), field="train_campaign"
        )
    return campaigns.first()


@job_kind("identify")
def identify(job: Job, progress: Progress) -> dict[str, int]:
    by = Member.objects.filter(project=job.project, user=job.created_by_id or 0).first()
    if by is None:
        raise InputError(_("Whoever asked for this has left the project."))
    (corpus,) = corpora_named(project=by.project, ids=[job.arguments["corpus"]])
    teacher = _teacher(by, job.arguments["train_corpus"], job.arguments["train_campaign"])
    identifier, index, model = identifier_of(by), corpora_open([corpus]), None
    with ExitStack() as stack:
        if isinstance(teacher, Campaign):
            spans = marked_text.campaign_spans(by=by, campaign=teacher)
            (training, _files), spans = stack.enter_context(
                marked_text.campaign_text(teacher, spans)
            )
        elif teacher:
            training = corpora_open([teacher])
            spans = annotations_in(training)
        if teacher:
            model = identifier.learn(training, spans, index, progress=stage(progress, 0, 0.5))
    rest = stage(progress, 0.5 if model else 0, 1)
    table = as_table(identifier.outcomes(index, model, track_records(by), True, rest))
    file = _file(corpus, job)
    file.parent.mkdir(exist_ok=True)
    with staged(file) as draft:
        table.write_ipc(draft, compression="zstd")
    for old in _jobs(by).filter(state=Job.State.DONE)[KEPT_IDENTIFICATIONS - 1 :]:
        remove(_file(Corpus(pk=old.arguments["corpus"], project=by.project), old))
    entries_seen(by)
    return {"occurrences": table.height}


def _file(corpus: Corpus, job: Job) -> Path:
    return corpus.folder / "identifications" / f"{job.pk}.arrow"


def _jobs(by: Member) -> QuerySet[Job]:
    """A member sees only their own, since another's may show entries that are hidden from them."""
    jobs = Job.objects.filter(project=by.project, kind=identify.name, created_by=by.user)
    return jobs.order_by("-pk")


@dataclass
class Identification:
    """A job's findings. They last as long as their corpus, while among the member's latest."""

    job: Job
    corpus: Corpus

    @property
    def learned(self) -> bool:
        return bool(self.job.arguments["train_corpus"] or self.job.arguments["train_campaign"])

    @cached_property
    def table(self) -> pl.DataFrame:
        if self.job.state != Job.State.DONE:
            raise ConflictError(self.job.error or _("This identification has not finished."))
        return pl.read_ipc(_file(self.corpus, self.job).read_bytes())

    def expressions(self) -> pl.DataFrame:
        """The `headword`, `entry` and `count` of each, commonest first."""
        counts = self.table.group_by("headword", "entry").len("count")
        return counts.sort("count", "headword", descending=[True, False])

    def sentences(self, headword: str = "") -> np.ndarray:
        """The numbers of those that hold an expression, or this one."""
        rows = self.table.filter(headword=headword) if headword else self.table
        return rows["sentence"].unique(maintain_order=True).to_numpy()

    def described(self, numbers: np.ndarray) -> list[dict[str, Any]]:
        if not len(numbers):
            return []
        rows = self.table.filter(pl.col("sentence").is_in(numbers.tolist()))
        marked = marked_in(rows, numbers.tolist(), details=True)
        return list(described(corpora_open([self.corpus]), numbers, marked))

    def export(self, form: str) -> StreamingHttpResponse:
        marked = marked_in(self.table, range(self.corpus.sentences), details=form == "json")

        def chunks() -> Iterator[bytes]:
            yield from hand_over(marked_text.corpus_origin(self.corpus, form), marked, form)

        return marked_text.download(chunks(), self.corpus.name.partition(".")[0], form)


def identifications_of(by: Member) -> list[Identification]:
    """The member's finished ones, newest first."""
    by.require(Ability.CURATE)
    corpora = by.project.corpora.in_bulk()
    return [
        Identification(job, corpus)
        for job in _jobs(by).filter(state=Job.State.DONE)[:KEPT_IDENTIFICATIONS]
        if (corpus := corpora.get(job.arguments["corpus"])) and _file(corpus, job).exists()
    ]


def identification_access(user: Any, job_id: int) -> tuple[Member, Identification]:
    by, job = job_access(user, job_id)
    by.require(Ability.CURATE)
    if _jobs(by).filter(pk=job_id).exists():
        corpus = by.project.corpora.filter(pk=job.arguments["corpus"]).first()
        if corpus and (job.state != Job.State.DONE or _file(corpus, job).exists()):
            return by, Identification(job, corpus)
    raise Http404(_("You have no such identification, or it is no longer kept."))

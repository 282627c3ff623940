"""Finding expressions in pasted text at once, or by a job that may learn first."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.corpus.build import build_index
from acquisition.models import Corpus
from acquisition.readers import ReadOptions, read_files
from acquisition.services.indexes import corpora_named, corpora_open
from annotation.kinds.sentences import SENTENCE
from annotation.learning.services.toolbox import encoder_required
from annotation.models import Campaign
from annotation.services import marked_text
from annotation.spans.handover import described
from annotation.spans.span import Span
from lexicon.identification.explanation import explained
from lexicon.identification.identifier import Identifier, annotations_in
from lexicon.identification.stored import as_table, save
from lexicon.services.blindness import entries_seen
from lexicon.services.confirmations import track_records
from lexicon.services.identified import (
    JOB_KIND,
    Identification,
    identifications_make_room,
    pasted_folder,
)
from lexicon.services.identifiers import identifier_for, identifier_of
from workspace.errors import InputError
from workspace.files import remove, scratch_folder, staged
from workspace.jobs.kinds import job_kind
from workspace.jobs.services import job_member, job_start
from workspace.models import Ability, Job, Member, Project
from workspace.progress import Progress, stage

if TYPE_CHECKING:
    from lexicon.identification.model import Model

MAX_PASTED_CHARACTERS = 100_000

_latest_model: list[tuple[object, "Model"]] = []  # with what it was made from


def text_identify(*, by: Member, text: str) -> list[dict[str, Any]]:
    """Each sentence of the text, with the lexicon's expressions."""
    by.require(Ability.READ)
    with scratch_folder() as folder:
        corpus = _indexed(by.project, text, folder)
        identifier = identifier_for(by, corpus)
        outcomes = identifier.outcomes(corpus, records=track_records(by), senses=True)
        sentences = [s for o in outcomes for s in described(corpus, o.text.sentences, explained(o))]
    entries_seen(by, {found["entry"] for each in sentences for found in each["expressions"]})
    return sentences


def _check_pasted(text: str) -> None:
    if not text.strip():
        raise InputError(_("There is no text here."), field="text")
    if len(text) > MAX_PASTED_CHARACTERS:
        cause = _("Give a text of up to %s characters. A longer one can be added as a corpus.")
        raise InputError(cause % f"{MAX_PASTED_CHARACTERS:,}", field="text")


def _indexed(project: Project, text: str, folder: Path) -> index.Corpus:
    _check_pasted(text)
    file = folder / "text"
    file.write_text(text.replace("\0", " "), "utf-8-sig", errors="replace", newline="")
    options = ReadOptions(language=project.language, format="text", keep_other_languages=True)
    try:
        blocks = read_files([(file, "text")], options)
        return build_index(blocks, folder / "index", language=project.language)
    except InputError as error:
        raise InputError(error.cause, field="text") from None


def identification_start(
    *,
    by: Member,
    corpus: int | None = None,
    text: str = "",
    train_corpus: int | None = None,
    train_campaign: int | None = None,
    use_encoder: bool = False,
) -> Job:
    """Start marking a corpus or a pasted text: from the lexicon, or as learned from a teacher."""
    by.require(Ability.CURATE)
    if corpus:
        name = corpora_named(project=by.project, ids=[corpus], field="corpus")[0].name
    else:
        _check_pasted(text)
        name = _("Pasted text")
    teacher = _teacher(by, train_corpus, train_campaign)
    if use_encoder and not teacher:
        raise InputError(_("The encoder helps only in learning from text."), field="use_encoder")
    arguments = {
        "corpus": corpus or None,
        "text": text.replace("\0", " ").encode(errors="replace").decode(),
        "train_corpus": train_corpus,
        "train_campaign": train_campaign,
        "use_encoder": use_encoder and bool(encoder_required(by.project)),
    }
    title = _("%(text)s, learning from %(teacher)s") if teacher else _("%(text)s, by lexicon")
    title %= {"text": name, "teacher": teacher}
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


@job_kind(JOB_KIND, clean_up=lambda job: remove(pasted_folder(job)))
def identify(job: Job, progress: Progress) -> dict[str, int]:
    by = job_member(job)
    if job.arguments["corpus"]:
        (corpus,) = corpora_named(project=by.project, ids=[job.arguments["corpus"]])
        found = Identification(job, corpus)
    else:
        found = Identification(job, None)
        remove(pasted_folder(job))
        pasted_folder(job).mkdir(parents=True)
        _indexed(by.project, job.arguments["text"], pasted_folder(job))
    identifier = identifier_of(by)
    model = _model(by, identifier, found, stage(progress, 0, 0.5)) if found.learned else None
    rest = stage(progress, 0.5 if model else 0, 1)
    table = as_table(identifier.outcomes(found.text, model, track_records(by), True, rest))
    found.file.parent.mkdir(exist_ok=True)
    with staged(found.file) as draft:
        save(table, draft)
    identifications_make_room(by)
    entries_seen(by)
    return {"occurrences": table.height}


def _model(
    by: Member, identifier: Identifier, found: Identification, progress: Progress
) -> "Model":
    """The latest is kept, since someone who pastes one text will paste another."""
    arguments = found.job.arguments
    teacher = _teacher(by, arguments["train_corpus"], arguments["train_campaign"])
    encoder = encoder_required(by.project) if arguments.get("use_encoder") else None
    assert teacher
    spans: dict[int, list[Span]] = {}
    if isinstance(teacher, Campaign):
        spans = marked_text.campaign_spans(by=by, campaign=teacher)
    key = (identifier, teacher, spans, found.text.layers, encoder)
    if _latest_model and _latest_model[0][0] == key:
        return _latest_model[0][1]
    _latest_model.clear()
    with ExitStack() as stack:
        if isinstance(teacher, Campaign):
            (training, _files), spans = stack.enter_context(
                marked_text.campaign_text(teacher, spans)
            )
        else:
            training = corpora_open([teacher])
            spans = annotations_in(training)
        model = identifier.learn(training, spans, found.text, encoder, progress)
    if not found.corpus:
        _latest_model.append((key, model))
    return model

"""The text of a campaign on sentences, with what was marked in it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from acquisition.corpus.build import build_index
from acquisition.corpus.tokens import Token, blocks_of
from acquisition.models import Corpus
from acquisition.services.indexes import corpora_open
from annotation.kinds.sentences import SENTENCE
from annotation.models import Assignment, Campaign, Content, Item
from annotation.services import blindness
from annotation.spans.answers import spans_in
from annotation.spans.handover import FORMS, Marked, Origin, conllu_files, hand_over
from annotation.spans.span import Span
from workspace.errors import InputError
from workspace.files import scratch_folder
from workspace.models import Ability, Member

_NUMBER = "item__content__data__sentence"


def require_sentences(campaign: Campaign) -> None:
    if campaign.kind != SENTENCE:
        raise InputError(_("“%(name)s” is not a campaign on sentences.") % {"name": campaign})


def source_corpus(campaign: Campaign) -> Corpus | None:
    """The corpus that the items came from, unless it has been deleted."""
    details = campaign.selections.values_list("details", flat=True).first() or {}
    return campaign.project.corpora.filter(pk=details.get("corpus", 0)).first()


def campaign_spans(*, by: Member, campaign: Campaign, annotator: str = "") -> dict[int, list[Span]]:
    """By sentence: the decided spans, or one annotator's. The latest round's stand."""
    require_sentences(campaign)
    by.require(Ability.CURATE)
    visible = campaign.items.exclude(blindness.hidden(by, campaign))
    if annotator != by.user.username:
        blindness.votes_seen(by, campaign)
    if not annotator:
        decided = visible.filter(state=Item.State.DECIDED).order_by("round__number")
        rows = decided.values_list("content__data__sentence", "decision__answers")
        return {sentence: spans_in(answers) for sentence, answers in rows}
    if not campaign.annotators.filter(name=annotator).exists():
        cause = _("“%(name)s” does not judge in this campaign.") % {"name": annotator}
        raise InputError(cause, field="annotator")
    seats = campaign.assignments.filter(annotator__name=annotator, item__in=visible)
    judged = seats.filter(state=Assignment.State.JUDGED).order_by("item__round__number")
    return {number: spans_in(answers) for number, answers in judged.values_list(_NUMBER, "answers")}


def corpus_origin(corpus: Corpus, form: str) -> Origin:
    index = corpora_open([corpus])
    paths = [path for path, _name in corpus.files]
    return Origin(index, conllu_files(paths, index) if form == "cupt" else ())


@contextmanager
def campaign_text(
    campaign: Campaign, spans: dict[int, list[Span]], form: str = ""
) -> Iterator[tuple[Origin, dict[int, list[Span]]]]:
    """The corpus with the spans. Once it is deleted, the items' own copies stand in for it."""
    if corpus := source_corpus(campaign):
        yield corpus_origin(corpus, form), spans
        return
    contents = Content.objects.filter(item__campaign=campaign).values_list("data", flat=True)
    copies = dict(sorted({data["sentence"]: data for data in contents}.items()))
    sentences = (
        [
            Token(word, lemma, tag or None, space_after=space)
            for word, lemma, tag, space in zip(
                data["words"], data["lemmas"], data["tags"], data["spaces"], strict=True
            )
        ]
        for data in copies.values()
    )
    with scratch_folder() as folder:
        blocks = blocks_of(sentences, campaign.name)
        index = build_index(blocks, folder / "index", language=campaign.project.language)
        yield Origin(index), {n: spans[old] for n, old in enumerate(copies) if old in spans}


def campaign_export(
    *, by: Member, campaign: Campaign, form: str, annotator: str = ""
) -> StreamingHttpResponse:
    """The whole corpus, in which sentences without such an answer are unread."""
    spans = campaign_spans(by=by, campaign=campaign, annotator=annotator)

    def chunks() -> Iterator[bytes]:
        with campaign_text(campaign, spans, form) as (origin, found):
            marked = (Marked(found.get(n)) for n in range(origin.corpus.sentence_count))
            yield from hand_over(origin, marked, form)

    return download(chunks(), f"{campaign.name} {annotator or 'decided'}", form)


def download(chunks: Iterator[bytes], title: str, form: str) -> StreamingHttpResponse:
    if form not in FORMS:
        raise InputError(_("Choose one of: %s.") % ", ".join(FORMS), field="form")
    response = StreamingHttpResponse(chunks, f"{FORMS[form].media_type}; charset=utf-8")
    name = f"{slugify(title, allow_unicode=True) or 'text'}.{FORMS[form].extension}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response

"""Choosing sentences to annotate, with or without a pre-annotation."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from acquisition.corpus.display import render
from acquisition.models import Corpus
from annotation.kinds import sentences
from annotation.services.sources import Choice, Draft
from annotation.spans.answers import as_answers, checked_categories
from annotation.spans.span import ANY_CATEGORY, Span, as_category
from lexicon.identification.identifier import annotations_in
from lexicon.identification.stored import marked_in
from lexicon.identification.text import Text
from lexicon.services.confirmations import track_records
from lexicon.services.identified import identifications_of
from lexicon.services.identifiers import identifier_of
from lexicon.services.text_sources import (
    CORPUS,
    DEFAULT_SENTENCES,
    LEXICON,
    MAX_SENTENCE_WORDS,
    TITLE_CHARACTERS,
    TextSource,
    contexts_of,
    source_opened,
)
from workspace.errors import InputError
from workspace.models import Member


def sentences_chosen(by: Member, source: TextSource) -> Choice:
    corpus, opened = source_opened(by, source)
    first = (source.first or 1) - 1
    if first >= opened.sentence_count:
        cause = _("“%(name)s” ends with sentence %(n)s.")
        raise InputError(cause % {"name": corpus, "n": f"{corpus.sentences:,}"}, field="first")
    last = min(first + (source.size or DEFAULT_SENTENCES), opened.sentence_count)
    numbers = np.arange(first, last)
    numbers = numbers[opened.extent(numbers)[1] <= MAX_SENTENCE_WORDS]
    if not len(numbers):
        raise InputError(_("These sentences all have over %d words.") % MAX_SENTENCE_WORDS)
    text = Text(opened, numbers)
    proposed, proposer, used = _preannotation(by, source, corpus, text)
    categories = checked_categories(source.categories or sorted(used - {ANY_CATEGORY}))
    everywhere = np.arange(text.size)
    words, tags = (text.values(layer, everywhere).to_list() for layer in ("word", "upos"))
    lemmas = opened.keys().values.gather(text.keys).to_list()
    written, drafts = render(opened, numbers), []
    for row, context in enumerate(contexts_of(opened, numbers)):
        own = slice(text.starts[row], text.starts[row] + text.lengths[row])
        at = slice(written.firsts[row], written.firsts[row] + text.lengths[row])
        starts, ends = written.starts[at], written.ends[at]
        # The words of a multiword token have the same place, and are set apart to be chosen.
        spaces = [*(starts[1:] != ends[:-1]).tolist(), False]
        # A proposal whose category is not on offer waits for the annotator to give one.
        spans = [
            Span(s.words, as_category(s.category) * (as_category(s.category) in categories))
            for s in proposed[row]
        ]
        content: dict[str, Any] = {
            "words": words[own],
            "lemmas": lemmas[own],
            "tags": tags[own],
            "spaces": spaces,
            **context,
            "form": written.texts[row][:TITLE_CHARACTERS],
            "sentence": int(numbers[row]),
            "place": f"{corpus.pk}:{numbers[row]}",
            "categories": categories,
            "preannotation": as_answers(spans)["spans"] if proposer else None,
        }
        drafts.append(Draft(None, content["form"], content=content))
    if source.disputed_first:
        disputes = _disputes(by, source, text, proposed)
        drafts = [drafts[row] for row in np.argsort(-disputes, kind="stable")]
    description = _("Sentences %(first)s to %(last)s of %(corpus)s")
    description %= {"first": f"{first + 1:,}", "last": f"{last:,}", "corpus": corpus}
    if proposer:
        description += _(", pre-annotated from %s") % proposer
    if long := last - first - len(numbers):
        description += _(", without %d that are too long") % long
    details = {"corpus": corpus.pk, "last": last, "preannotation": proposer}
    details["source"] = vars(replace(source, categories=categories))
    return Choice(sentences.SENTENCE, description, drafts, details)


def _preannotation(
    by: Member, source: TextSource, corpus: Corpus, text: Text
) -> tuple[list[list[Span]], str, set[str]]:
    """Each sentence's proposed spans, what proposed them, and the categories that it uses."""
    numbers = text.sentences.tolist()
    if not source.preannotation:
        return [[] for _number in numbers], "", set()
    if source.preannotation == LEXICON:
        return _by_lexicon(by, text), _("the lexicon"), set()
    if source.preannotation == CORPUS:
        if not (own := annotations_in(text.corpus)):
            raise InputError(_("This corpus has no annotation of its own."), field="preannotation")
        used = {span.category for spans in own.values() for span in spans}
        return [own.get(number, []) for number in numbers], _("the corpus’s own annotation"), used
    for found in identifications_of(by):
        if found.corpus == corpus and str(found.job.pk) == source.preannotation:
            marked = marked_in(found.table, numbers, details=False)
            categories = found.table.select("category").unique().collect()
            used = set(categories.to_series()) if found.learned else set()
            return [list(each.spans or ()) for each in marked], f"“{found.job.title}”", used
    raise InputError(_("You have no such identification of this corpus."), field="preannotation")


def _by_lexicon(by: Member, text: Text) -> list[list[Span]]:
    return identifier_of(by).identify(text, records=track_records(by)).spans()


def _disputes(by: Member, source: TextSource, text: Text, proposed: list[list[Span]]) -> Any:
    """For each sentence, one minus the F over words between the lexicon and the other proposal."""
    if source.preannotation in ("", LEXICON):
        cause = _("This needs a pre-annotation that can differ from the lexicon’s.")
        raise InputError(cause, field="disputed_first")
    disputes = []
    for versions in zip(proposed, _by_lexicon(by, text), strict=True):
        one, other = ({word for span in spans for word in span.words} for spans in versions)
        disputes.append(len(one ^ other) / (len(one) + len(other) or 1))
    return np.array(disputes)

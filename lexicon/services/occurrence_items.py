"""Choosing occurrences of entries to confirm."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from django.db.models import Count
from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.corpus.display import render
from acquisition.languages import get_language
from annotation.kinds.occurrences import OCCURRENCE
from annotation.models import Content
from annotation.services.selections import adding_stop, choice_deliver
from annotation.services.sources import Choice, Draft
from lexicon.entries import shape
from lexicon.identification.explanation import suggested_sense
from lexicon.identification.identifier import Identifier
from lexicon.identification.sampling import occurrences_of, sampled
from lexicon.identification.text import Text
from lexicon.models import Mention
from lexicon.services.blindness import entries_seen
from lexicon.services.finding import entries_approved
from lexicon.services.identifiers import identifier_of
from lexicon.services.text_sources import (
    MAX_ITEMS,
    TITLE_CHARACTERS,
    TextSource,
    contexts_of,
    source_opened,
)
from workspace.columns import table_of
from workspace.errors import InputError
from workspace.jobs.kinds import job_kind
from workspace.jobs.services import job_member
from workspace.models import Job, Member
from workspace.progress import Progress

# Beyond either, the lexicon is compiled and the corpus searched by a job.
QUICK_WORDS, QUICK_ENTRIES = 200_000, 2_000
_NAMED = pl.Schema({"uid": pl.String, "headword": pl.String})


def with_entry_ids(by: Member, source: TextSource) -> TextSource:
    """The entries that it names by id or headword, by id alone."""
    language = get_language(by.project.language)
    asked = {language.fold(name.strip()) for name in source.entries if name.strip()}
    if not asked:
        return replace(source, entries=())
    names = table_of(entries_approved(by).values_list(*_NAMED), _NAMED)
    names = names.with_columns(language.fold_column(pl.col("headword")))
    found = names.filter(pl.any_horizontal(pl.all().is_in(list(asked))))
    if missing := asked - {*found["uid"], *found["headword"]}:
        raise InputError(_("There is no approved entry “%s”.") % min(missing), field="entries")
    return replace(source, entries=found["uid"].to_list())


def most_senses(by: Member, source: TextSource) -> int:
    """Of any entry that `source` asks for."""
    senses = Mention.objects.filter(project=by.project, kind=Mention.Kind.SENSE)
    several = senses.values("entry").annotate(senses=Count("pk")).filter(senses__gt=1)
    counts, wanted = dict(several.values_list("entry", "senses")), set(source.entries)
    rows = entries_approved(by).filter(pk__in=several.values("entry")).values_list("pk", "uid")
    # An entry may gain a sense between the two queries.
    return max((counts.get(pk, 1) for pk, uid in rows if not wanted or uid in wanted), default=1)


def occurrences_chosen(by: Member, source: TextSource, senses: int) -> Choice:
    """A seeded sample of each entry's occurrences that no campaign has yet, entry by entry."""
    corpus, opened = source_opened(by, source)
    description = _("Up to %(n)d occurrences of each entry in %(corpus)s")
    description %= {"n": source.per_entry, "corpus": corpus}
    choice = Choice(OCCURRENCE, description, [], {"corpus": corpus.pk})
    if opened.words > QUICK_WORDS or entries_approved(by)[QUICK_ENTRIES:].exists():
        choice.later = add_occurrences, {"source": vars(source), "senses": senses}
    else:
        choice.drafts = _sampled_drafts(by, source, senses)
    return choice


@job_kind("add_occurrences", clean_up=adding_stop)
def add_occurrences(job: Job, progress: Progress) -> None:
    source, senses = TextSource(**job.arguments["source"]), job.arguments["senses"]
    choice_deliver(job, progress, lambda: _sampled_drafts(job_member(job), source, senses))


def _sampled_drafts(by: Member, source: TextSource, senses: int) -> list[Draft]:
    corpus, opened = source_opened(by, source)
    identifier, wanted = identifier_of(by), set(source.entries)
    earlier = Content.objects.filter(
        item__campaign__in=by.project.campaigns.filter(kind=OCCURRENCE)
    )
    numbers = {
        entry.id: n
        for n, entry in enumerate(identifier.entries)
        if not wanted or entry.id in wanted
    }
    places = (place.split(":") for place in earlier.values_list("data__place", flat=True))
    asked = [
        (numbers[entry], int(sentence), int(word))
        for corpus_id, sentence, entry, word in places
        if corpus_id == str(corpus.pk) and entry in numbers
    ]
    found = occurrences_of(identifier, opened, list(numbers.values()), without=asked)
    sample = sampled(found, source.per_entry, source.size or MAX_ITEMS, seed=corpus.pk)
    chosen = [
        (entry := identifier.entries[n], row, words, f"{corpus.pk}:{row}:{entry.id}:{words[0]}")
        for n, row, words in sample
    ]
    if not chosen:
        cause = _("“%s” has no occurrences of approved entries that are not in a campaign already.")
        raise InputError(cause % corpus, field="corpus")
    entries_seen(by, list({entry.id for entry, *_rest in chosen}))
    return _occurrence_drafts(identifier, opened, chosen, senses)


def _occurrence_drafts(
    identifier: Identifier,
    corpus: index.Corpus,
    chosen: list[tuple[shape.Entry, int, tuple[int, ...], str]],
    offered: int,
) -> list[Draft]:
    numbers = np.array([number for _entry, number, *_rest in chosen])
    outcome = identifier.identify(Text(corpus, np.unique(numbers)), senses=True)
    taken = outcome.taken()
    suggestions = {
        (int(outcome.text.sentences[outcome.row(match)]), span.words): sense
        for match, span in zip(taken.tolist(), outcome.spans_at(taken), strict=True)
        if (sense := suggested_sense(outcome, match))
    }
    written, contexts, drafts = render(corpus, numbers), contexts_of(corpus, numbers), []
    for row, (entry, number, words, place) in enumerate(chosen):
        senses = [
            {"id": sense.id, "definition": sense.definition or "; ".join(sense.paraphrases)}
            for sense in entry.senses[: offered if len(entry.senses) > 1 else 1]
        ]
        source = dict.fromkeys([corpus.name, contexts[row]["document"]])
        content: dict[str, Any] = {
            "text": written.texts[row],
            "spans": written.spans(row, words),
            **contexts[row],
            "entry": entry.id,
            "form": entry.headword,
            "senses": senses,
            "place": place,
            "source": ", ".join([*filter(None, source), f"sentence {number + 1}"]),
        }
        if len(senses) > 1 and (sense := suggestions.get((number, words))):
            content["origin"] = {"suggested": sense["id"], "most_frequent": sense["most_frequent"]}
        start = max(content["spans"][0][0] - TITLE_CHARACTERS // 4, 0)
        title = f"{entry.headword}: {'…' * bool(start)}{content['text'][start:]}"
        drafts.append(Draft(None, title[:TITLE_CHARACTERS], content=content))
    return drafts

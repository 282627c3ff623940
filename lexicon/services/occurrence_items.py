"""Choosing occurrences of entries to confirm."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.corpus.display import render
from annotation.kinds.occurrences import MAX_SENSES, OCCURRENCE
from annotation.models import Content
from annotation.services.sources import Choice, Draft
from lexicon.entries import shape
from lexicon.identification.explanation import suggested_sense
from lexicon.identification.identifier import Identifier
from lexicon.identification.sampling import occurrences_of, sampled
from lexicon.identification.text import Text
from lexicon.services.blindness import entries_seen
from lexicon.services.identifiers import identifier_of
from lexicon.services.text_sources import (
    MAX_ITEMS,
    TITLE_CHARACTERS,
    TextSource,
    contexts_of,
    source_opened,
)
from workspace.errors import InputError
from workspace.models import Member


def occurrences_chosen(by: Member, source: TextSource, most_senses: int = MAX_SENSES) -> Choice:
    """A seeded sample of each entry's occurrences that no campaign has yet, entry by entry."""
    corpus, opened = source_opened(by, source)
    identifier = identifier_of(by)
    wanted = _entries_named(identifier, source.entries)
    earlier = Content.objects.filter(
        item__campaign__in=by.project.campaigns.filter(kind=OCCURRENCE)
    )
    numbers = {entry.id: n for n, entry in enumerate(identifier.entries) if entry.id in wanted}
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
    description = _("Up to %(n)d occurrences of each entry in %(corpus)s")
    description %= {"n": source.per_entry, "corpus": corpus}
    drafts = _occurrence_drafts(identifier, opened, chosen, most_senses)
    return Choice(OCCURRENCE, description, drafts, {"corpus": corpus.pk})


def _entries_named(identifier: Identifier, names: Sequence[str]) -> dict[str, shape.Entry]:
    """By id: the approved entries with these ids or headwords, or else all."""
    fold = identifier.language.fold
    asked = {fold(name.strip()) for name in names if name.strip()}
    found = [e for e in identifier.entries if not asked or {e.id, fold(e.headword)} & asked]
    if missing := asked - {name for e in found for name in (e.id, fold(e.headword))}:
        raise InputError(_("There is no approved entry “%s”.") % min(missing), field="entries")
    return {entry.id: entry for entry in found}


def _occurrence_drafts(
    identifier: Identifier,
    corpus: index.Corpus,
    chosen: list[tuple[shape.Entry, int, tuple[int, ...], str]],
    most_senses: int,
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
            for sense in entry.senses[: most_senses if len(entry.senses) > 1 else 1]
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

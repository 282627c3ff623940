"""Which of a corpus's text goes into a campaign."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.corpus.display import render
from acquisition.models import Corpus
from acquisition.services.indexes import corpora_named, corpora_open
from lexicon.entries import shape
from workspace.errors import InputError
from workspace.models import Member

MAX_ITEMS = 20_000
DEFAULT_SENTENCES = 500
DEFAULT_PER_ENTRY = 20
# Beyond this, a "sentence" is a table or a list that no screen can show.
MAX_SENTENCE_WORDS = 500
TITLE_CHARACTERS = 200
LEXICON, CORPUS = "lexicon", "corpus"


@dataclass
class TextSource:
    """`preannotation` is "", LEXICON, CORPUS (its own cupt column) or an identification's id."""

    corpus: int
    size: int | None = None
    # For sentences:
    first: int | None = None
    categories: Sequence[str] = ()
    preannotation: str = ""
    disputed_first: bool = False
    # For occurrences:
    entries: Sequence[str] = ()
    per_entry: int = DEFAULT_PER_ENTRY


def source_opened(by: Member, source: TextSource) -> tuple[Corpus, index.Corpus]:
    if not 0 < (source.size or 1) <= MAX_ITEMS:
        raise InputError(_("Add at most %s items at once.") % f"{MAX_ITEMS:,}", field="size")
    (corpus,) = corpora_named(project=by.project, ids=[source.corpus], field="corpus")
    return corpus, corpora_open([corpus])


def contexts_of(corpus: index.Corpus, numbers: np.ndarray) -> list[dict[str, str]]:
    """Each sentence's document, and its neighbours there."""
    documents = corpus.document_of(numbers)
    contexts = [{"document": name} for name in corpus.documents["name"].gather(documents)]
    for side, step in (("before", -1), ("after", 1)):
        others = (numbers + step).clip(0, corpus.sentence_count - 1)
        shown = (others != numbers) & (corpus.document_of(others) == documents)
        for context, text, show in zip(contexts, render(corpus, others).texts, shown, strict=True):
            context[side] = text[: shape.MAX_TEXT] if show else ""
    return contexts

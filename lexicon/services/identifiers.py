"""The approved entries that a member may see, made ready for marking text."""

from collections.abc import Hashable

import polars as pl

from acquisition.corpus.index import Corpus
from acquisition.languages import get_language
from lexicon.entries import shape
from lexicon.entries.headwords import articles_of
from lexicon.identification.identifier import Identifier
from lexicon.services.finding import approved_documents, entries_approved
from lexicon.services.matches import known_version
from lexicon.services.outline import every_key
from lexicon.services.storage import in_batches
from workspace.models import Ability, Member

KEPT_LEXICONS = 3

_identifiers: dict[Hashable, Identifier] = {}


def identifier_of(by: Member) -> Identifier:
    """With all the entries. It is made again when they change."""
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


def identifier_for(by: Member, text: Corpus) -> Identifier:
    """With only the entries whose words all stand in a short text, so the rest stay unread."""
    language = get_language(by.project.language)
    values = pl.concat(text.keys(layer).values for layer in ("word", "lemma"))
    # An occurrence may do without its article.
    present = [*values.str.split(" ").explode(), *articles_of(language)]
    words = pl.col("value").str.split(" ")
    keys = every_key(by.project).filter(pl.col("value").str.splitn(" ", 2).struct[0].is_in(present))
    possible = keys.filter(words.list.eval(pl.element().is_in(present)).list.all())["entry"]
    rows = entries_approved(by).order_by("pk")
    documents = [
        shape.decode(document)
        for some in in_batches(possible.unique().sort().to_list())
        for document in rows.filter(pk__in=some).values_list("revision__json", flat=True)
    ]
    return Identifier(documents, language)

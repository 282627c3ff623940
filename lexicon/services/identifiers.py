"""The approved entries that a member may see, made ready for marking text."""

from collections.abc import Hashable
from functools import lru_cache

import polars as pl

from acquisition.corpus.index import Corpus
from acquisition.languages import get_language
from lexicon.entries import shape
from lexicon.entries.headwords import articles_of
from lexicon.identification.identifier import Identifier
from lexicon.models import Mention
from lexicon.services.finding import approved_documents, entries_visible
from lexicon.services.matches import known_version
from lexicon.services.storage import in_batches, lexicon_of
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
    project, language = by.project, get_language(by.project.language)
    values = pl.concat(text.keys(layer).values for layer in ("word", "lemma"))
    # An occurrence may do without its article.
    present = [*values.str.split(" ").explode(), *articles_of(language)]
    words = _words_of_keys(project.pk, (project.created_at, lexicon_of(project).changes))
    met = words.filter(pl.col("word").is_in(present))
    possible = met.filter(pl.len().over("key") == pl.col("size"))["entry"].unique().sort()
    rows = entries_visible(by).filter(status="approved").order_by("pk")
    documents = [
        shape.decode(document)
        for some in in_batches(possible.to_list())
        for document in rows.filter(pk__in=some).values_list("revision__json", flat=True)
    ]
    return Identifier(documents, language)


@lru_cache(maxsize=KEPT_LEXICONS)
def _words_of_keys(project: int, _version: Hashable) -> pl.DataFrame:
    """A row for each word of each spelling of each entry."""
    kinds = (Mention.Kind.KEY, Mention.Kind.NEAR_KEY)
    rows = Mention.objects.filter(project=project, kind__in=kinds).values_list("entry", "value")
    keys = pl.DataFrame(list(rows), {"entry": pl.Int64, "word": pl.String}, orient="row")
    split = keys.with_row_index("key").with_columns(pl.col("word").str.split(" "))
    return split.with_columns(size=pl.col("word").list.len()).explode("word")

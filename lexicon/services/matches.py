"""Which candidates the lexicon already has."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import polars as pl
from django.db.models import QuerySet

from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates
from lexicon.entries import shape
from lexicon.entries.headwords import POSSESSIVES, articles_of, bare_key
from lexicon.entries.validation import one_line
from lexicon.models import Entry, Mention
from lexicon.services.blindness import hidden_entries
from lexicon.services.entries import entry_amend, live
from lexicon.services.finding import KNOWN, entries_visible
from lexicon.services.storage import lexicon_of, writing
from workspace.models import Ability, Member

MAX_MATCHES = 200
MAX_EQUIVALENTS = 12


class Match(NamedTuple):
    """A candidate that is spelt unlike an entry. A doubtful one is not yet treated as known."""

    expression: str
    form: str
    freq: int
    entry: Entry
    doubtful: bool


def _known(by: Member) -> QuerySet[Mention]:
    mentions = Mention.objects.filter(project=by.project, kind__in=KNOWN)
    rejected = Entry.objects.filter(project=by.project, status="rejected")
    return mentions.exclude(entry__in=hidden_entries(by)).exclude(entry__in=rejected)


def known_keys(by: Member) -> Iterator[str]:
    return _known(by).values_list("value", flat=True).iterator()


def known_version(by: Member) -> Hashable:
    return lexicon_of(by.project).changes, hidden_entries(by)


def run_matches(*, by: Member, run: Run) -> list[Match]:
    """The run's best candidates that match an entry only nearly; doubtful ones first."""
    by.require(Ability.CURATE)
    language = get_language(by.project.language)
    mentions = list(_known(by).values_list("kind", "value", "entry"))
    exact = {key: pk for kind, key, pk in mentions if kind == Mention.Kind.KEY}
    near = {key: pk for kind, key, pk in mentions if kind == Mention.Kind.NEAR_KEY}
    bare = {bare_key(key, language): pk for key, pk in exact.items()}
    others = Mention.objects.filter(project=by.project, kind=Mention.Kind.OTHER)
    refused = set(others.values_list("entry", "value"))
    droppable = [*articles_of(language), *POSSESSIVES.get(language.base, ())]
    key = pl.col("expression")
    words = key.str.split(" ").list.filter(~pl.element().is_in(droppable)).list.join(" ")
    candidates = (
        run_candidates(run)
        .select(key, "form", "freq", bare=words)
        .filter(~key.is_in(list(exact)), key.is_in(list(near)) | pl.col("bare").is_in(list(bare)))
        .unique("expression", keep="first", maintain_order=True)
    )
    found = [
        (expression, form, freq, near.get(expression) or bare[stripped], expression not in near)
        for expression, form, freq, stripped in candidates.iter_rows()
        if expression in near or (" " in stripped and (bare[stripped], expression) not in refused)
    ]
    found = [
        *[each for each in found if each[4]][:MAX_MATCHES],
        *[each for each in found if not each[4]][:MAX_MATCHES],
    ]
    rows = entries_visible(by).in_bulk([each[3] for each in found])
    return [Match(*each[:3], rows[each[3]], each[4]) for each in found if each[3] in rows]


def match_settle(*, by: Member, entry: Entry, expression: str, same: bool) -> None:
    """Say whether the expression with this key is the entry."""
    by.require(Ability.CURATE)
    key = get_language(by.project.language).fold(one_line(expression))[: shape.MAX_HEADWORD]
    if same:
        entry_amend(by=by, entry=entry, amend=lambda document: document.aliases.append(key))
        return
    with writing(by.project):
        mentions = live(by, entry).mentions
        mentions.filter(kind=Mention.Kind.NEAR_KEY, value=key).delete()
        mentions.get_or_create(project=by.project, kind=Mention.Kind.OTHER, value=key)


def equivalents_offered(*, by: Member, language: str, start: str) -> list[tuple[str, int]]:
    """Forms and frequencies of the candidates in another language that contain what was typed."""
    by.require(Ability.CURATE)
    profile = get_language(language)
    typed = profile.fold(one_line(start))
    offered: dict[str, int] = {}
    for run in by.project.runs.filter(ready=True).order_by("-pk") if typed else ():
        if get_language(run.specification.get("language")).base == profile.base:
            texts = pl.col("expression"), pl.col("form").str.to_lowercase()
            hit = pl.any_horizontal(text.str.contains(typed, literal=True) for text in texts)
            best = run_candidates(run).filter(hit).head(MAX_EQUIVALENTS).select("form", "freq")
            offered |= {form: freq for form, freq in best.iter_rows() if form not in offered}
        if len(offered) >= MAX_EQUIVALENTS:
            break
    return list(offered.items())[:MAX_EQUIVALENTS]

"""Which candidates the lexicon already has."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_stamp
from lexicon.entries import shape
from lexicon.entries.headwords import POSSESSIVES, articles_of
from lexicon.entries.validation import one_line
from lexicon.models import Entry, Mention
from lexicon.services.blindness import hidden_entries
from lexicon.services.entries import entry_amend, live
from lexicon.services.finding import KNOWN
from lexicon.services.outline import keys_outline, told_apart
from lexicon.services.storage import lexicon_of, writing
from workspace.models import Ability, Member

MAX_MATCHES = 200
MAX_EQUIVALENTS = 12
# The best candidates come first, and so many of them usually fill a list.
SEARCHED_FIRST = 100_000


class Match(NamedTuple):
    """A candidate that is spelt unlike an entry. A doubtful one is not yet treated as known."""

    expression: str
    form: str
    freq: int
    entry: Entry
    doubtful: bool


def known_keys(by: Member) -> pl.Series:
    return keys_outline(by)["value"]


def known_version(by: Member) -> Hashable:
    return lexicon_of(by.project).changes, hidden_entries(by)


def run_matches(*, by: Member, run: Run) -> list[Match]:
    """The run's best candidates that match an entry only nearly; doubtful ones first."""
    by.require(Ability.CURATE)
    candidates = _without_articles(run, by.project.language, run_stamp(run)[0])
    keys, denied = keys_outline(by), told_apart(by.project)
    found = _matching(candidates.head(SEARCHED_FIRST), keys, denied)
    if len(found) < 2 * MAX_MATCHES and len(candidates) > SEARCHED_FIRST:
        found = _matching(candidates, keys, denied)
    rows = Entry.objects.only("uid", "headword").in_bulk(found["entry"].to_list())
    return [
        Match(expression, form, freq, rows[entry], doubtful)
        for expression, form, freq, entry, doubtful in found.iter_rows()
    ]


def _matching(candidates: pl.DataFrame, keys: pl.DataFrame, denied: pl.DataFrame) -> pl.DataFrame:
    exact, near = (keys.filter(kind=kind.value) for kind in KNOWN)
    exact_bare = exact.filter(pl.col("bare").str.contains(" ", literal=True))
    likely = pl.any_horizontal(
        pl.col("expression_hash").is_in(near["value"].hash().implode()),
        pl.col("bare_hash").is_in(exact_bare["bare"].hash().implode()),
    )
    return (
        candidates.lazy()
        .filter(likely, ~pl.col("expression_hash").is_in(exact["value"].hash().implode()))
        .join(near.lazy().select(expression="value", known="entry"), on="expression", how="left")
        .join(exact_bare.lazy().select("bare", alike="entry"), on="bare", how="left")
        .with_columns(entry=pl.coalesce("known", "alike"), doubtful=pl.col("known").is_null())
        .drop_nulls("entry")
        .join(
            denied.lazy(), left_on=["entry", "expression"], right_on=["entry", "value"], how="anti"
        )
        .sort(~pl.col("doubtful"), "id", "entry")
        .filter(pl.col("id").is_first_distinct())
        .filter(pl.int_range(pl.len()).over("doubtful") < MAX_MATCHES)
        .select("expression", "form", "freq", "entry", "doubtful")
        .collect()
    )


@lru_cache(maxsize=2)
def _without_articles(run: Run, language_code: str, version: Hashable) -> pl.DataFrame:
    """Each expression once, and `bare` of articles and possessives. Hashes are quick to seek."""
    language, key = get_language(language_code), pl.col("expression")
    droppable = [*articles_of(language), *POSSESSIVES.get(language.base, ())]
    # With each word between spaces of its own, neighbouring articles are all found.
    spaced = " " + key.str.replace_all(" ", "  ", literal=True) + " "
    stripped = (
        spaced.str.replace_many({f" {word} ": "" for word in droppable}) if droppable else spaced
    )
    bare = stripped.str.replace_all("  ", " ", literal=True).str.strip_chars(" ")
    return (
        run_candidates(run)
        .select("id", key, "form", "freq", bare=bare, expression_hash=key.hash())
        .filter(pl.col("expression_hash").is_first_distinct())
        .with_columns(bare_hash=pl.col("bare").hash())
    )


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
            for part in (
                run_candidates(run).select("expression", "form", "freq").iter_slices(SEARCHED_FIRST)
            ):
                for _key, form, freq in part.filter(hit).head(MAX_EQUIVALENTS).iter_rows():
                    offered.setdefault(form, freq)
                if len(offered) >= MAX_EQUIVALENTS:
                    return list(offered.items())[:MAX_EQUIVALENTS]
    return list(offered.items())

"""Choosing a campaign's items: from a run's candidates, or from a list."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from acquisition.analysis.headwords import analyse_headwords
from acquisition.languages import get_language
from acquisition.measures import MEASURES
from acquisition.models import Run
from acquisition.models.expressions import MAX_KEY_LENGTH
from acquisition.services.candidates import run_candidates, run_measures
from acquisition.services.word_lists import word_list_named, word_list_rows
from annotation.models import Campaign
from annotation.rules import sampling
from annotation.services.left_out import LeftOut
from workspace.errors import ConflictError, InputError
from workspace.jobs.kinds import JobKind
from workspace.models import Member, Project
from workspace.tables import read_expressions
from workspace.tables.rows import MAX_TABLE_BYTES

MAX_ITEMS_AT_ONCE = 200_000
MAX_POOLED_MEASURES = 30


@dataclass
class Source:
    """Which items to add. With a run: `top`, `sample` or `candidates`. Without: a list."""

    run: int | None = None
    top: int | None = None
    measures: Sequence[str] = ()
    sample: int | None = None
    stratified: bool = False
    bands: Sequence[int] = ()
    seed: int | None = None
    candidates: Sequence[int] = ()  # in the order wanted
    ranking: str = ""  # what put them in that order
    expressions: Sequence[str] = ()
    file: UploadedFile | None = None
    word_list: int | None = None
    include_judged: bool = False
    shuffle: bool | None = None


@dataclass
class Draft:
    """An item to be. Without `content`, its evidence is looked up when it is stored."""

    key: str | None
    text: str = ""
    candidate: int | None = None
    band: int = 0
    content: dict[str, Any] | None = None
    votes: list[tuple[int, str]] = field(default_factory=list)  # imported: (annotator id, label)
    overlap: int = 1
    reserve: bool = False
    literal: str | None = None  # a listed text's key if its words are lemmas already

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.key, self.literal) if key]


@dataclass
class Choice:
    method: str
    description: str
    drafts: list[Draft]
    details: dict[str, Any] = field(default_factory=dict)
    # In place of drafts that take long to choose: the job that will, and its arguments.
    later: tuple[JobKind, dict[str, Any]] | None = None


def choose(by: Member, campaign: Campaign, source: Source) -> Choice:
    """The items that `source` asks for, in the order in which they will be judged."""
    if sum(map(bool, (source.run, source.expressions, source.file, source.word_list))) != 1:
        raise InputError(_("Give either a run or a list of expressions."), field="run")
    seed = secrets.randbelow(10**6) if source.seed is None else source.seed
    fresh_only = not source.include_judged
    ranked = bool(source.run and not source.candidates)
    left_out = LeftOut(by, campaign, judged=fresh_only, entries=fresh_only and ranked)
    if source.run is None:
        choice = _from_list(_listed(campaign.project, source), left_out)
    else:
        choice = _from_run(campaign.project, source, left_out, seed)
    if not choice.drafts:
        raise InputError(
            _("Nothing is left to add: all are in this campaign, already judged or in the lexicon.")
            if choice.details["left_out"]
            else _("There are no expressions to judge in this selection.")
        )
    check_size(len(choice.drafts))
    drawn = choice.method in ("pool", "random", "stratified")
    if drawn if source.shuffle is None else source.shuffle:
        random.Random(seed).shuffle(choice.drafts)
    choice.details["seed"] = seed
    return choice


def check_size(items: int) -> None:
    if items > MAX_ITEMS_AT_ONCE:
        raise InputError(
            _("That is %(items)s items. At most %(limit)s can be added at once.")
            % {"items": f"{items:,}", "limit": f"{MAX_ITEMS_AT_ONCE:,}"}
        )


def listed_drafts(project: Project, texts: Sequence[str]) -> list[Draft]:
    """A draft for each text, analysed like corpus text so that it meets its occurrences."""
    check_size(len(texts))
    if long := next((text for text in texts if len(text) > MAX_KEY_LENGTH), None):
        raise InputError(
            _("“%(start)s…” is too long for an expression: the limit is %(limit)d characters.")
            % {"start": long[:40], "limit": MAX_KEY_LENGTH}
        )
    language = get_language(project.language)
    return [
        Draft(
            language.key(word.lemma for word in words),
            " ".join(text.split()),
            literal=language.key(text.split()),
        )
        for text, words in zip(texts, analyse_headwords(texts, language), strict=True)
    ]


def _listed(project: Project, source: Source) -> list[Draft]:
    if source.word_list:
        stored = word_list_named(project=project, word_list_id=source.word_list, field="word_list")
        rows = word_list_rows(stored).select("key", "text", "literal").iter_rows()
        return [Draft(key, text, literal=literal) for key, text, literal in rows]
    if source.file:
        data, code_page = (
            source.file.read(MAX_TABLE_BYTES + 1),
            get_language(project.language).code_page,
        )
        listed = read_expressions(data, source.file.name, code_page=code_page)
        return listed_drafts(project, [expression.text for expression in listed])
    return listed_drafts(project, source.expressions)


def _from_list(listed: Sequence[Draft], left_out: LeftOut) -> Choice:
    distinct: dict[str | None, Draft] = {}
    for draft in listed:
        if draft.key:
            distinct.setdefault(draft.key, draft)
    taken = left_out.among([key for draft in distinct.values() for key in draft.keys])
    drafts = [draft for draft in distinct.values() if taken.isdisjoint(draft.keys)]
    return Choice(
        "list", _("A list of expressions"), drafts, {"left_out": len(distinct) - len(drafts)}
    )


def _from_run(project: Project, source: Source, left_out: LeftOut, seed: int) -> Choice:
    run = Run.objects.filter(project=project, pk=source.run or 0).first()
    if run is None:
        raise InputError(_("This project has no such run."), field="run")
    if not run.ready:
        raise ConflictError(_("This run has not finished."))
    if source.top and source.sample:
        raise InputError(_("Ask for the top or for a sample, not both."), field="sample")
    measures = list(dict.fromkeys(source.measures))
    known = ["freq", *run_measures(run)]
    if any(measure not in known for measure in measures) or len(measures) > MAX_POOLED_MEASURES:
        cause = _("This run can be ranked by: %(measures)s.") % {"measures": ", ".join(known)}
        raise InputError(cause, field="measures")
    frame = run_candidates(run).select(*dict.fromkeys(["id", "expression", "freq", *measures]))
    if source.candidates:
        ids = pl.Series(source.candidates).unique(maintain_order=True)
        if not ids.is_between(1, len(frame)).all():
            raise InputError(_("This run has no such candidate."), field="candidates")
        frame = frame[ids - 1]
    fresh = _Fresh(left_out)
    if source.sample:
        choice = _sample(fresh.first(frame), source, seed)
    else:
        choice = _top(frame, fresh, source, measures)
    choice.details |= {"run": run.pk, "run_name": run.name, "left_out": len(fresh.passed_over)}
    if len(frame) < run.candidate_count and choice.method != "picked":
        words = {"n": f"{len(frame):,}", "all": f"{run.candidate_count:,}"}
        choice.description += _(", after filtering %(all)s candidates down to %(n)s") % words
    return choice


@dataclass
class _Fresh:
    """Takes candidates from the head of a ranking, looking no further down than it must."""

    left_out: LeftOut
    passed_over: set[str] = field(default_factory=set)

    def first(self, ranked: pl.DataFrame, wanted: int | None = None) -> pl.DataFrame:
        wanted = wanted or len(ranked)
        looked_at = 2 * wanted
        while True:
            head = ranked.head(looked_at).unique("expression", keep="first", maintain_order=True)
            found = pl.Series(
                list(self.left_out.among(head["expression"].to_list())), dtype=pl.String
            )
            taken = head["expression"].is_in(found.implode())
            if (~taken).sum() >= wanted or looked_at >= len(ranked):
                break
            looked_at *= 16
        self.passed_over.update(head["expression"].filter(taken & ((~taken).cum_sum() < wanted)))
        return head.filter(~taken).head(wanted)


def _drafts(frame: pl.DataFrame, band: int = 0) -> list[Draft]:
    check_size(len(frame))
    rows = frame.select("id", "expression").iter_rows()
    return [Draft(key, candidate=candidate, band=band) for candidate, key in rows]


def _top(frame: pl.DataFrame, fresh: _Fresh, source: Source, measures: list[str]) -> Choice:
    def best(measure: str | None) -> pl.DataFrame:
        ranked = frame
        if measure:
            ranked = frame.sort(
                pl.col(measure).cast(pl.Float64).fill_nan(None),
                descending=not (measure in MEASURES and MEASURES[measure].ascending),
                nulls_last=True,
                maintain_order=True,
            )
        return fresh.first(ranked, source.top)

    if len(measures) > 1:
        pool: dict[str | None, Draft] = {}
        for bit, measure in enumerate(measures):
            for draft in _drafts(best(measure)):
                pool.setdefault(draft.key, draft).band |= 1 << bit
        words = {"k": source.top or len(frame), "measures": ", ".join(measures)}
        description = _("The top %(k)d by each of %(measures)s, pooled") % words
        return Choice("pool", description, list(pool.values()), {"measures": measures})
    drafts = _drafts(best(measures[0] if measures else None))
    if source.candidates and not source.top:
        return Choice("picked", _("Hand-picked candidates"), drafts)
    words = {
        "k": len(drafts),
        "measure": measures[0] if measures else source.ranking or _("the run’s ranking"),
    }
    return Choice("top", _("The top %(k)d by %(measure)s") % words, drafts, {"measures": measures})


def _sample(frame: pl.DataFrame, source: Source, seed: int) -> Choice:
    size = source.sample or 0
    words = {"n": min(size, len(frame)), "population": f"{len(frame):,}", "seed": seed}
    if not (source.stratified or source.bands):
        description = _("A random sample of %(n)d from %(population)s, seed %(seed)d") % words
        return Choice("random", description, _drafts(frame[sampling.draw(len(frame), size, seed)]))
    freqs = frame["freq"].cast(pl.Int64).to_numpy()
    bounds = sorted(set(source.bands)) or sampling.tertiles(freqs)
    drafts = [
        draft
        for band, rows in enumerate(sampling.stratified(freqs, size, bounds, seed))
        for draft in _drafts(frame[rows], band)
    ]
    bands = [
        {"from": low, "population": len(rows)}
        for low, rows in zip([1, *bounds], sampling.band_members(freqs, bounds), strict=True)
    ]
    description = _("A sample of %(n)d from %(population)s, stratified by frequency, seed %(seed)d")
    return Choice("stratified", description % words, drafts, {"bands": bands})

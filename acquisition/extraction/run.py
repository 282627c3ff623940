"""Counting a plan's parts, in one process or in many, and ranking what they found.

The candidates come as a frame, best first:

expression    the run's key, joined by spaces
identity      the project-wide key; it differs only if the run goes by form or keeps case
form          the commonest spelling
pos           the commonest tags
freq          and `freq_<corpus>` for each of several corpora, `freq_reference` for a reference
<measure>     null where undefined
nested_in     the most frequent candidate that contains this one, and
nested_share  the share of this one's occurrences that it accounts for

A plan without `forms` leaves out `identity`, `form` and the last two.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from acquisition.corpus.display import joined, spell
from acquisition.extraction.filters import passing
from acquisition.extraction.methods import METHODS
from acquisition.extraction.ngrams import ngram_levels
from acquisition.extraction.plan import Plan
from acquisition.extraction.scoring import Scorer
from acquisition.extraction.tally import Found, describe, tally_matches
from acquisition.measures import MEASURES
from acquisition.patterns.budget import explosion
from acquisition.patterns.matcher import find_matches
from acquisition.threads import in_threads
from workspace.progress import Progress, stage, unreported

# The words of all a run's matches, which the merge must hold at once.
MAX_MATCHED_WORDS = 120_000_000


def extract(plan: Plan, progress: Progress = unreported) -> pl.DataFrame:
    """The whole run, in this process."""

    def parts() -> Iterator[pl.DataFrame]:
        if plan.parts == 1:
            yield count_part(plan, 0, stage(progress, 0, 0.7))
            return
        for done, part in enumerate(in_threads(partial(count_part, plan), range(plan.parts)), 1):
            progress(0.7 * done / plan.parts)
            yield part

    return merge_parts(plan, parts(), stage(progress, 0.7, 1))


def count_part(plan: Plan, part: int, progress: Progress = unreported) -> pl.DataFrame:
    """One of `plan.parts` independent pieces of work, as a frame that can be saved and merged."""
    spec, frames = plan.spec, []
    if spec.ngrams and not spec.method:
        levels = ngram_levels(plan.keys, spec.ngrams, plan.min_freq, part, plan.parts)
        for n, first, rows, sizes in levels:
            if len(sizes):
                found = describe(plan, [first, *(first + i for i in range(1, n))], rows, sizes)
                columns = {"written": found.written[0], "tagged": found.tagged[0], **found.figures}
                frames.append(pl.DataFrame(columns).with_columns(length=n))
    else:
        if spec.method:
            matches = METHODS[spec.method].find(plan, progress)
        else:
            shard = plan.corpus.shards[part]
            matches = find_matches(plan.corpus, plan.patterns, shard, spec.mode, spec.overlap)
            # If this shard's share is far too large, the others need not be tried.
            if sum(each.size for each in matches.values()) * plan.parts > 2 * MAX_MATCHED_WORDS:
                raise explosion()
        for n, positions in matches.items():
            flat = positions.astype(np.uint32).ravel()
            frames.append(pl.DataFrame({"length": [n], "positions": pl.Series(flat).implode()}))
    return pl.concat(frames) if frames else pl.DataFrame(schema={"length": pl.Int32})


def merge_parts(
    plan: Plan, parts: Iterable[pl.DataFrame], progress: Progress = unreported
) -> pl.DataFrame:
    """Apply thresholds and filters, score and rank. Give the parts in their order."""
    found = {}
    for n, each in _gathered(plan, parts):
        if each and (kept := passing(plan, each.written)).any():
            found[n] = each if kept.all() else each.only(kept)
    progress(0.4)
    scorer = Scorer(plan, found)
    jobs: list[Callable[[], Mapping[str, Any]]] = [
        partial(_spellings, plan, scorer),
        partial(_tags, plan, scorer),
        scorer.columns,
    ]
    texts, tags, scores = in_threads(lambda job: job(), jobs)
    progress(0.8)
    frame = pl.DataFrame({**texts, **tags, "freq": scorer.freq, **scores}, nan_to_null=True)
    if plan.forms:
        containers, shares = scorer.nesting.containers()
        rows = pl.Series(containers).set(pl.Series(containers < 0), None)
        frame = frame.with_columns(
            nested_in=frame["expression"].gather(rows),
            nested_share=pl.Series(shares, nan_to_null=True),
        )
    if plan.spec.exclude:
        listed = pl.Series(plan.spec.exclude).to_frame("key")
        excluded = listed.select(plan.corpus.language.fold_column(pl.col("key"))).to_series()
        frame = frame.filter(~pl.col("identity").is_in(excluded.implode()))
        frame = frame if plan.forms else frame.drop("identity")
    ascending = plan.sort != "freq" and MEASURES[plan.sort].ascending
    order = {plan.sort: not ascending, "freq": True, "expression": False, "pos": False}
    # Polars sorts several times slower when told where nulls go, even if there are none.
    has_nulls = frame[plan.sort].has_nulls()
    return frame.sort(list(order), descending=list(order.values()), nulls_last=has_nulls)


def _gathered(plan: Plan, parts: Iterable[pl.DataFrame]) -> Iterator[tuple[int, Found | None]]:
    """The frequent candidates of each length, shortest first."""
    pieces: dict[int, list[pl.DataFrame]] = {}
    matched = 0
    for part in parts:
        for (n,), piece in part.partition_by("length", as_dict=True, include_key=False).items():
            pieces.setdefault(n, []).append(piece)
            matched += piece["positions"].list.len()[0] if "positions" in piece else 0
        if plan.patterns and matched > MAX_MATCHED_WORDS:
            raise explosion()

    def gather(n: int) -> tuple[int, Found | None]:
        frame = pl.concat(pieces.pop(n))
        if "positions" in frame:
            arrays = [each.to_numpy().reshape(n, -1) for each in frame["positions"]]
            return n, tally_matches(plan, np.concatenate(arrays, axis=1))
        figures = {column.name: column.to_numpy() for column in frame}
        steps = np.arange(n)[:, None]
        return n, Found(figures.pop("written") + steps, figures.pop("tagged") + steps, figures)

    return in_threads(gather, sorted(pieces))


def _column(pieces: Iterable[pl.Series]) -> pl.Series:
    return pl.concat([pl.Series(dtype=pl.String), *pieces], rechunk=True)


def _spellings(plan: Plan, scorer: Scorer) -> dict[str, pl.Series]:
    corpus, keys, found = plan.corpus, plan.keys, scorer.found.values()
    texts = {"expression": _column(joined([*map(keys.text, w)]) for w in scorer.words.values())}
    if plan.forms or plan.spec.exclude:
        texts["identity"] = texts["expression"]
        if plan.spec.key != "lemma" or plan.spec.keep_case:
            lemmas = corpus.keys()
            texts["identity"] = _column(
                joined([lemmas.text(lemmas.at(row)) for row in each.written]) for each in found
            )
    if plan.forms:
        texts["form"] = _column(spell(corpus, list(each.written)) for each in found)
    return texts


def _tags(plan: Plan, scorer: Scorer) -> dict[str, pl.Series]:
    if not (layer := plan.spec.tags):
        return {"pos": pl.repeat("", len(scorer.freq), eager=True)}
    names, codes = plan.corpus.vocabulary(layer).replace("", "_"), plan.corpus.column(layer)
    found = scorer.found.values()
    return {"pos": _column(joined([names.gather(codes[at]) for at in f.tagged]) for f in found)}

"""A run from its plan to ranked candidates.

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

import polars as pl

from acquisition.corpus.display import joined, spell
from acquisition.extraction.counting import Counted, count_part, merge_parts, parts_for
from acquisition.extraction.filters import passing
from acquisition.extraction.plan import Plan
from acquisition.extraction.scoring import Scorer
from acquisition.measures import MEASURES
from acquisition.threads import in_threads
from workspace.progress import Progress, stage, unreported


def extract(plan: Plan, progress: Progress = unreported) -> pl.DataFrame:
    """The whole run, in this process."""
    parts = parts_for(plan, workers=1)

    def counted() -> Iterator[Counted]:
        if parts == 1:
            yield count_part(plan, 0, 1, stage(progress, 0, 0.7))
            return
        for done, part in enumerate(
            in_threads(partial(count_part, plan, parts=parts), range(parts))
        ):
            progress(0.7 * (done + 1) / parts)
            yield part

    return rank(plan, merge_parts(counted()), stage(progress, 0.7, 1))


def rank(plan: Plan, counted: Counted, progress: Progress = unreported) -> pl.DataFrame:
    """Filter, score and sort."""
    found = {}
    for n, each in counted.items():
        if (kept := passing(plan, each.written)).any():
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

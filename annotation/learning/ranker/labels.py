"""Labels from files: a table of judged expressions, or a gold list."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from acquisition.evaluation.gold import comparable, listed_gold
from acquisition.languages import Language
from annotation.learning.ranker.model import Labels
from workspace.errors import InputError
from workspace.tables import EXPRESSION_COLUMNS, Table, read_table
from workspace.tables.lists import expression_column, expressions_in
from workspace.wording import gettext as _

LABEL_COLUMNS = ("label", "decision", "judgement", "judgment", "class", "gold", "answer")
MAX_NAMED_LABELS = 10
NO_ANSWER = {"?", "na", "n/a", "#n/a", "nan", "null", "skip", "skipped"}


def read_labels(path: Path, positives: Iterable[str], language: Language) -> pl.DataFrame:
    """Each row's `expression`, and whether it is `admitted`. A row with no label is left out."""
    known = [*EXPRESSION_COLUMNS, *LABEL_COLUMNS]
    table = read_table(path, known=known, code_page=language.code_page)
    if table.width < 2:
        cause = _(
            "expected a column of expressions and one of labels; for a plain list, use --gold"
        )
        raise InputError(cause, table.name)
    wanted = {_plain(label) for label in positives}
    main = expression_column(table)
    column = _label_column(table, main, wanted)
    texts = dict(expressions_in(table, main))
    given = [(texts[r.line], _plain(r.cells[column])) for r in table.rows if r.line in texts]
    used = sorted({label for _, label in given if label})
    if unknown := sorted(wanted - set(used)):
        listed = ", ".join(used[:MAX_NAMED_LABELS]) or "none"
        raise InputError(
            _(
                "nothing is labelled “{unknown}”; the labels are: {listed}",
                unknown=unknown[0],
                listed=listed,
            ),
            table.name,
        )
    rows = [(text, label in wanted) for text, label in given if label]
    return pl.DataFrame(rows, schema=["expression", "admitted"], orient="row")


def _plain(label: str) -> str:
    """Without the ways in which one label gets typed; empty if it is no answer."""
    label = unicodedata.normalize("NFKC", label).casefold().strip(" .")
    return "" if label in NO_ANSWER else label


def _label_column(table: Table, main: int, wanted: set[str]) -> int:
    named = table.find(*LABEL_COLUMNS)
    if named is not None:
        return named
    others = [index for index in range(table.width) if index != main]
    holding = [n for n in others if any(_plain(row.cells[n]) in wanted for row in table.rows)]
    if len(holding) > 1:
        names = ", ".join(table.columns[n] for n in holding)
        raise InputError(
            _("any of {names} may hold the labels: call one “label”", names=names), table.name
        )
    return (holding or others)[0]


def match_labels(
    candidates: pl.DataFrame, votes: pl.DataFrame, language: Language
) -> tuple[Labels, int]:
    """The candidates' labels by majority, and the number of expressions that meet no candidate."""
    votes = votes.with_columns(key=comparable(votes["expression"], language)).with_row_index(
        "order"
    )
    keys = comparable(candidates["expression"], language).to_frame("key").with_row_index("row")
    met = votes.join(keys, on="key").select("row", "key", "order", "admitted")
    rest = votes.join(keys, on="key", how="anti")
    if rest.height:
        # Only what is not a key as it stands is analysed, and it never overrules what is.
        gold = listed_gold(rest["expression"], language)
        entries = comparable(pl.Series(gold.entries), language).to_frame("key")
        loose = gold.meetings(candidates).join(entries.with_row_index("entry"), on="entry")
        loose = loose.join(met, on="row", how="anti").join(rest, on="key")
        met = pl.concat([met, loose.select(met.columns)])
    unmet = votes["key"].n_unique() - met["key"].n_unique()
    return by_majority(met), unmet


def by_majority(votes: pl.DataFrame) -> Labels:
    """From `row`, `order` and `admitted`, in the order of first votes. A tie teaches nothing."""
    tallied = votes.group_by("row").agg(pl.col("admitted").mean(), pl.col("order").min())
    clear = tallied.filter(pl.col("admitted") != 0.5).sort("order", "row")
    return Labels(clear["row"].to_numpy().astype(np.int64), (clear["admitted"] > 0.5).to_numpy())


def gold_labels(candidates: pl.DataFrame, entries: Iterable[str], language: Language) -> Labels:
    """Every candidate: admitted if the list has it."""
    admitted = np.zeros(candidates.height, bool)
    admitted[listed_gold(entries, language).meetings(candidates)["row"].to_numpy()] = True
    return Labels(np.arange(candidates.height), admitted)

"""Judgements from a table: wide (an annotator a column) or long (a judgement a row)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from annotation.agreement.counts import Ratings
from annotation.rules.schemes import MAX_LABELS, numbers
from workspace.errors import InputError
from workspace.tables import EXPRESSION_COLUMNS, Table, read_table
from workspace.tables.reading import column_key
from workspace.wording import gettext as _

MAX_ANNOTATORS = 2_000
ID_COLUMNS = ("item id", "id", "no", "number", "#")
ITEM_COLUMNS = ("item", *EXPRESSION_COLUMNS, "items", "unit", "subject", "text", *ID_COLUMNS)
ANNOTATOR_COLUMNS = ("annotator", "rater", "judge", "coder", "reviewer", "worker", "user")
LABEL_COLUMNS = ("label", "rating", "judgement", "judgment", "category", "answer", "score")
# Columns that sit beside annotators' in a working sheet. A settled label is nobody's judgement.
OTHER_COLUMNS = (
    *("comment", "comments", "note", "notes", "remark", "remarks", "example", "examples", "date"),
    *("freq", "frequency", "count", "pos", "form", "rank", "round", "total", "sum", "mean"),
    *("average", "majority", "gold", "final", "decision", "adjudicated", "consensus", "agreement"),
)
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", ".", "-", "–", "—", "*"}


@dataclass(frozen=True)
class Judgements:
    """`ratings` numbers `items`, `annotators` and `labels`. `notes` say how the table was read."""

    layout: str
    items: list[str]
    lines: list[int]
    annotators: list[str]
    labels: list[str]
    ratings: Ratings
    notes: list[str]

    def with_labels(self, labels: Sequence[str]) -> "Judgements":
        """The same judgements under a given list of labels, which must hold all that were used."""
        place = {_label_key(label): n for n, label in enumerate(labels)}
        if len(place) < len(labels):
            raise InputError(_("a label is given twice"), field="labels")
        for label in self.labels:
            if _label_key(label) not in place:
                cause = _(
                    "the table has the label “{label}”, which is not among {names}",
                    label=label,
                    names=", ".join(labels),
                )
                raise InputError(cause, field="labels")
        moved = np.array([place[_label_key(label)] for label in self.labels])
        ratings = replace(self.ratings, labels=moved[self.ratings.labels])
        return replace(self, labels=list(labels), ratings=ratings)


def read_judgements(
    source: Path | bytes,
    name: str | None = None,
    *,
    header: bool | None = None,
    columns: Sequence[str] = (),
    code_page: str | None = None,
) -> Judgements:
    """`columns` names the annotators' columns of a wide table; by default they are recognised."""
    known = (*ITEM_COLUMNS, *ANNOTATOR_COLUMNS, *LABEL_COLUMNS, *columns)
    table = read_table(source, name, header=header, known=known, code_page=code_page)
    if header is None and table.header and _are_judgements(table):
        table = read_table(source, name, header=False, code_page=code_page)
    if not table.rows:
        raise InputError(_("this table has a header and no judgements"), table.name)
    if table.header and not columns and table.find(*ANNOTATOR_COLUMNS) is not None:
        return _read_long(table)
    if not table.header and _is_long(table):
        return _read_long(replace(table, header=["item", "annotator", "label"]))
    return _read_wide(table, columns)


def _are_judgements(table: Table) -> bool:
    """Whether the supposed header is data, whose item happens to be a word such as "term"."""
    first, *cells = map(_label_key, table.header or [])
    if not first or len(set(cells)) == len(cells):
        return False
    below = {cell for row in table.rows for cell in row.cells[1:]}
    return set(cells) <= set(map(_label_key, below))


def _is_long(table: Table) -> bool:
    """Three bare columns are long if items repeat, each under several names that are not labels."""
    if table.width != 3:
        return False
    items, names, labels = ({row.cells[n].casefold() for row in table.rows} for n in range(3))
    return len(items) < len(table.rows) and len(names) > 1 and not names & labels


def _read_long(table: Table) -> Judgements:
    who, what = table.require(*ANNOTATOR_COLUMNS), table.require(*LABEL_COLUMNS)
    item = table.require(*ITEM_COLUMNS)
    # Where items have both an id and a text, the id tells them apart and the text names them.
    text = table.find(*(name for name in EXPRESSION_COLUMNS if name != "item"))
    rounds = table.find("round")
    names = _column(table, who)
    rows = pl.DataFrame(
        {
            "id": _column(table, item),
            "round": "" if rounds is None else _column(table, rounds),
            "shown": _column(table, item if text is None else text),
            "name": names,
            "person": names.replace({name: name.casefold() for name in names.unique()}),
            "label": _column(table, what),
        }
    ).with_row_index("row")
    for row in rows.filter((pl.col("id") == "") | (pl.col("name") == ""))["row"]:
        raise table.error(_("a judgement needs an item and an annotator"), table.rows[row])
    rows = rows.with_columns(item=_numbered("id", "round"), annotator=_numbered("person"))
    items = rows.filter(pl.col("item").is_first_distinct())
    annotators = rows.filter(pl.col("annotator").is_first_distinct())["name"].to_list()
    cells = rows.group_by("item", "annotator", maintain_order=True).agg(pl.last("label", "row"))
    notes = []
    if repeats := len(table.rows) - len(cells):
        notes.append(
            _(
                "{repeats:,} row(s) repeat an item and annotator; the last of each counts.",
                repeats=repeats,
            )
        )
    if (spanned := items["round"].n_unique()) > 1:
        notes.append(
            _("The table holds {spanned} rounds, which are counted together.", spanned=spanned)
        )
    named = [
        (shown or own, table.rows[row].line)
        for shown, own, row in items.select("shown", "id", "row").iter_rows()
    ]
    return _number(table, "long", named, annotators, cells, notes)


def _column(table: Table, column: int) -> pl.Series:
    return pl.Series([row.cells[column] for row in table.rows], dtype=pl.String)


def _numbered(*names: str) -> pl.Expr:
    """The same number for rows that agree in these columns, from 0 in order of appearance."""
    return pl.col("row").min().over(names).rank("dense") - 1


def _read_wide(table: Table, names: Sequence[str]) -> Judgements:
    judges = [table.require(name) for name in names] or _annotator_columns(table)
    others = [column for column in range(table.width) if column not in judges]
    item = table.find(*(name for name in ITEM_COLUMNS if name != "item")) if table.header else None
    if others and (item not in others or column_key(table.columns[item]) in ID_COLUMNS):
        item = max(others, key=lambda column: _wordiness(table, column))
    notes = [] if table.header else [_("The table has no header, so annotators are numbered.")]
    if ignored := [table.columns[column] for column in others if column != item]:
        notes.append(_("Not read as judgements: {names}.", names=", ".join(ignored)))
    annotators = [
        table.columns[column] if table.header else _("annotator {number}", number=number)
        for number, column in enumerate(judges, 1)
    ]
    if twice := [name for name, n in Counter(map(str.casefold, annotators)).items() if n > 1]:
        raise InputError(
            _("two columns are called “{twice}”: rename one", twice=twice[0]), table.name
        )
    items = [(row.cells[item] if item in others else "", row.line) for row in table.rows]
    rows, people = np.divmod(np.arange(len(items) * len(judges)), len(judges))
    labels = [row.cells[column] for row in table.rows for column in judges]
    cells = pl.DataFrame({"item": rows, "annotator": people, "label": labels, "row": rows})
    return _number(table, "wide", items, annotators, cells, notes)


def _wordiness(table: Table, column: int) -> tuple[bool, int]:
    texts = {row.cells[column] for row in table.rows if any(map(str.isalpha, row.cells[column]))}
    return len(texts) > len(table.rows) / 2, -column


def _annotator_columns(table: Table) -> list[int]:
    """The columns that draw on one small stock of labels."""
    named = {*ITEM_COLUMNS, *OTHER_COLUMNS}
    stock = {
        column: {_label_key(cell) for cell in {row.cells[column] for row in table.rows}} - MISSING
        for column in range(table.width)
        if column_key(table.columns[column]) not in named
    }
    if 0 in stock:
        rest = set().union(*(labels for column, labels in stock.items() if column))
        unique = len(stock[0]) > 0.8 * len(table.rows)
        if (unique and len(table.rows) > 2) or not stock[0] & rest:
            del stock[0]
    few = {column: labels for column, labels in stock.items() if 0 < len(labels) <= MAX_LABELS}
    uses = Counter(label for labels in few.values() for label in labels)

    def stands_apart(labels: set[str]) -> bool:
        own = sum(uses[label] == 1 for label in labels)
        return own > max(len(labels) / 2, min(len(table.rows) / 2, 8), 2)

    judges = [column for column, labels in few.items() if not stands_apart(labels)]
    shared = [column for column in judges if any(uses[label] > 1 for label in few[column])]
    if shared and (odd := [table.columns[column] for column in judges if column not in shared]):
        raise InputError(
            _(
                "“{odd}” shares no label with the other columns. Name the annotators’ columns, "
                "or remove this one if it is nobody’s judgements",
                odd=odd[0],
            ),
            table.name,
            field="columns",
        )
    if not judges:
        raise InputError(
            _(
                "no column looks like judgements. Give each annotator a column, with at most "
                "{most} different labels, or name three columns item, annotator and label",
                most=MAX_LABELS,
            ),
            table.name,
        )
    return judges


def _number(
    table: Table,
    layout: str,
    items: list[tuple[str, int]],
    annotators: list[str],
    cells: pl.DataFrame,
    notes: list[str],
) -> Judgements:
    """`cells` has the numbers of an `item` and an `annotator`, a `label`, and its `row`."""
    if len(annotators) > MAX_ANNOTATORS:
        raise InputError(
            _("a table may have at most {most:,} annotators", most=MAX_ANNOTATORS), table.name
        )
    written = Counter(dict(cells.group_by("label", maintain_order=True).len().iter_rows()))
    missing = MISSING - ({"-", "–"} if "+" in written else set())
    spelling: dict[str, str] = {}
    for text, _count in written.most_common():
        if text.casefold() not in missing:
            spelling.setdefault(_label_key(text), text)
    if not spelling:
        raise InputError(_("this table holds no judgements"), table.name)
    if len(spelling) > MAX_LABELS:
        rare = list(spelling.values())[-1]
        cause = _(
            "there are more than {most} different labels, such as “{rare}”",
            most=MAX_LABELS,
            rare=rare,
        )
        raise table.error(cause, table.rows[cells.filter(label=rare)["row"][0]])
    if blanks := sorted(text for text in written if text and text.casefold() in missing):
        notes.append(
            _("Read as no judgement: {names}.", names=", ".join(f"“{text}”" for text in blanks))
        )
    keys = sorted(spelling, key=float if numbers(list(spelling)) else str)
    place = {text: keys.index(key) for text in written if (key := _label_key(text)) in spelling}
    judged = cells.select("item", "annotator", pl.col("label").replace_strict(place, default=None))
    labels = [key if numbers([key]) else spelling[key] for key in keys]
    ratings = Ratings(*judged.drop_nulls().cast(pl.Int64).to_numpy().T)
    texts, lines = [text for text, _ in items], [line for _, line in items]
    return Judgements(layout, texts, lines, annotators, labels, ratings, notes)


def _label_key(text: str) -> str:
    """Yes and yes are one label, and so are 1, 1.0 and 1,0."""
    value = numbers([text.replace("−", "-")])
    return f"{value[0]:z.12g}" if value else " ".join(text.casefold().split())

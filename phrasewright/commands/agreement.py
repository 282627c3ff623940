"""Measure agreement between annotators in a table of judgements.

The table is wide (an item a row, an annotator a column; the header is optional) or long (columns
item, annotator and label), in CSV, TSV, XLSX or ODS. An empty cell is a missing judgement.
Given two cupt or CoNLL-U files, it compares their expressions or their parses.

Example: phrasewright agreement judgements.xlsx --json
"""

import argparse
import json
from pathlib import Path

import numpy as np

from annotation.agreement.coefficients import bootstrap
from annotation.agreement.counts import Floats
from annotation.agreement.report import figures_text
from annotation.agreement.summary import Summary, summarise_table
from annotation.agreement.tables import read_judgements
from annotation.rules.schemes import numbers, scale_values
from phrasewright.terminal import add_output_option, note, output
from workspace.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument(
        "other", type=Path, nargs="?", metavar="OTHER", help="compare two cupt or CoNLL-U files"
    )
    parser.add_argument("--json", action="store_true", help="every figure, as the API gives them")
    parser.add_argument(
        "--scale", type=_names, metavar="A,B,C", help="the labels form this scale, lowest first"
    )
    parser.add_argument(
        "--weights",
        metavar="ROW;ROW",
        help="costs of disagreement for a weighted kappa, in the labels' order: 0,1,3;1,0,6;3,6,0",
    )
    parser.add_argument(
        "--intervals", action="store_true", help="add bootstrap intervals for the team's figures"
    )
    parser.add_argument(
        "--columns", type=_names, default=[], metavar="A,B", help="the annotators' columns"
    )
    parser.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the table has a header"
    )
    add_output_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.other:
        from annotation.spans.compare import compare_files  # a table needs no corpus reader

        figures, text = compare_files(args.table, args.other)
    else:
        figures = _table_figures(args)
        text = figures_text(figures)
    if args.json:
        text = json.dumps(figures, ensure_ascii=False, indent=2)
    with output(args.output) as stream:
        stream.write(f"{text.rstrip()}\n".encode())


def _table_figures(args: argparse.Namespace) -> Summary:
    table = read_judgements(args.table, header=args.header, columns=args.columns)
    if args.scale:
        table = table.with_labels(args.scale)
    values = scale_values(table.labels) if args.scale else numbers(table.labels)
    weights = _weights(args.weights, table.labels) if args.weights else None
    summary = summarise_table(table, values, weights, ordinal=bool(args.scale))
    if args.intervals:
        summary["intervals"] = bootstrap(table.ratings, len(table.labels), values)
    for message in table.notes:
        note(message)
    return summary


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _weights(text: str, labels: list[str]) -> Floats:
    rows = [numbers(_names(row)) or [] for row in text.split(";")]
    if [len(row) for row in rows] == [len(labels)] * len(labels):
        costs = np.array(rows)
        if costs.min() == 0 < costs.max() and not costs.diagonal().any():
            return costs
    raise InputError(
        f"--weights needs a row and a column for each of {', '.join(labels)}, "
        "with zeros on the diagonal and positive costs elsewhere"
    )

"""Tabulate which nouns stand in which patterns: the variation matrix.

A candidate's pattern is its words with N for its noun, as in "make N".

Example: phrasewright matrix candidates.tsv --pattern "make N" --pattern "take N"
"""

import argparse
import json
from pathlib import Path
from typing import Any

from phrasewright.terminal import add_output_option, output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidates", type=Path, metavar="CANDIDATES", help="what extract wrote")
    parser.add_argument(
        "--pattern", action="append", default=[], help="a column; by default, the commonest"
    )
    parser.add_argument("--columns", type=int, metavar="N", help="how many of the commonest (10)")
    parser.add_argument("--slot", choices=["first", "last"], help="which of two nouns (last)")
    parser.add_argument("--counts", metavar="COLUMN", help="the counts to use (freq)")
    parser.add_argument(
        "--accepted", type=int, metavar="N", help="a noun accepts a pattern from this count (3)"
    )
    parser.add_argument("--json", action="store_true", help="write JSON, not a table")
    add_output_option(parser)


def run(args: argparse.Namespace) -> None:
    from acquisition.candidate_files.reading import read_candidates
    from acquisition.collocations.matrix import matrix_cells, matrix_table, variation_matrix
    from workspace.tables import CONTENT_TYPES, write_table

    def given(*names: str) -> dict[str, Any]:
        return {name: getattr(args, name) for name in names if getattr(args, name) is not None}

    cells = matrix_cells(read_candidates(args.candidates), **given("slot", "counts"))
    matrix = variation_matrix(cells, patterns=args.pattern, **given("columns", "accepted"))
    suffix = args.output.suffix.lower()[1:] if args.output else ""
    with output(args.output) as stream:
        if args.json:
            whole = {**vars(matrix), "nouns": matrix.nouns[:]}
            stream.write(json.dumps(whole, ensure_ascii=False).encode() + b"\n")
        else:
            format = suffix if suffix in CONTENT_TYPES else "tsv"
            stream.writelines(write_table(*matrix_table(matrix), format))

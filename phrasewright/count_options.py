"""The options that score candidates by imported n-gram counts."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from phrasewright.terminal import progress_bar
from workspace.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from acquisition.languages import Language


def add_count_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("imported n-gram counts").add_argument
    add(
        "--counts",
        action="append",
        type=_named_path,
        default=[],
        metavar="[NAME=]PATH",
        help="a file or folder in Web 1T's or Google Books' layout; adds freq_NAME, pmi_NAME and "
        "so on. Paths with the same name, or with none, make one table",
    )
    add(
        "--counts-words",
        type=int,
        metavar="N",
        help="the size of the text that was counted (default: from the files)",
    )


def _named_path(text: str) -> tuple[str, Path]:
    name, named, path = text.partition("=")
    if not named or Path(text).exists():
        name, path = "counts", text
    if not path or not Path(path).exists():
        raise argparse.ArgumentTypeError(f"there is no file or folder “{path}”")
    return name, Path(path)


def with_counts(
    args: argparse.Namespace,
    candidates: "pl.DataFrame",
    language: "Language",
    measures: Sequence[str],
) -> "pl.DataFrame":
    from acquisition.count_tables import checked_size, column_suffix
    from acquisition.count_tables.reading import CountFiles
    from acquisition.count_tables.scores import with_table_scores
    from acquisition.readers.sources import list_files

    paths: dict[str, list[Path]] = {}
    for name, path in args.counts:
        paths.setdefault(column_suffix(name), []).append(path)
    size = checked_size(args.counts_words)
    if size and len(paths) != 1:
        raise InputError("--counts-words is for one table; give each of several a file “total”")
    tables = {name: CountFiles(list_files(own), language, size) for name, own in paths.items()}
    with progress_bar("Looking up") as progress:
        return with_table_scores(candidates, tables, language, measures, progress)

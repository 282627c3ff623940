"""The CORPUS arguments of the file commands: files, folders and indexes."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from acquisition.corpus.build import build_index
from acquisition.corpus.index import Corpus, is_index
from acquisition.patterns.syntax import PatternError
from phrasewright.reading import add_read_options, print_notes, read_options
from phrasewright.terminal import progress_bar
from workspace.errors import InputError
from workspace.files import scratch_folder


def add_corpus_arguments(
    parser: argparse.ArgumentParser, indexes: bool = True, count: str = "+"
) -> None:
    kinds = "a file, a folder or an index" if indexes else "a file or a folder"
    parser.add_argument("corpus", nargs=count, type=Path, metavar="CORPUS", help=kinds)
    add_read_options(parser)


def index_files(
    paths: Sequence[Path],
    folder: Path,
    args: argparse.Namespace,
    columns: frozenset[str] | None = None,
) -> Corpus:
    from acquisition.readers import ReadReport, read_corpus

    options, report = read_options(args, columns), ReadReport()
    with progress_bar("Reading") as progress:
        corpus = build_index(
            read_corpus(paths, options, progress, report),
            folder,
            language=lambda: options.language or report.language,
            columns=columns,
        )
    print_notes(report)
    return corpus


@contextmanager
def opened(
    paths: Sequence[Path],
    args: argparse.Namespace,
    columns: frozenset[str] | None = None,
    separately: bool = False,
) -> Iterator[list[Corpus]]:
    """Each index is a corpus. The other paths make one more, or `separately` one each.

    Those are indexed, with only the `columns` named, into a folder that lasts for the block.
    """
    corpora = [Corpus.open(path) for path in paths if is_index(path)]
    files = [path for path in paths if not is_index(path)]
    if not files:
        yield corpora
        return
    with scratch_folder() as scratch:
        for number, group in enumerate([[file] for file in files] if separately else [files]):
            folder = index_files(group, scratch / str(number), args, columns).folder
            name = group[0].resolve().name if len(group) == 1 else "the corpus"
            corpora.append(Corpus.open(folder, name))
        yield corpora


@contextmanager
def pointing_at_faults() -> Iterator[None]:
    """Show a faulty pattern under its message, with a mark at the column."""
    try:
        yield
    except PatternError as error:
        raise InputError(f"{error}\n{error.pointer()}".rstrip()) from None

"""The CORPUS arguments of the file commands: files, folders and indexes."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from acquisition.corpus.build import build_index
from acquisition.corpus.index import Corpus, is_index
from acquisition.patterns.syntax import PatternError
from phrasewright.reading import add_read_options, print_notes, read_options
from phrasewright.terminal import progress_bar
from workspace.errors import InputError


def add_corpus_arguments(parser: argparse.ArgumentParser, indexes: bool = True) -> None:
    kinds = "a file, a folder or an index" if indexes else "a file or a folder"
    parser.add_argument("corpus", nargs="+", type=Path, metavar="CORPUS", help=kinds)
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
    # Windows cannot delete a file that is still mapped.
    with tempfile.TemporaryDirectory(prefix="phrasewright-", ignore_cleanup_errors=True) as scratch:
        for number, group in enumerate([[file] for file in files] if separately else [files]):
            folder = index_files(group, Path(scratch, str(number)), args, columns).folder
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

"""From files to blocks of words (see `acquisition.corpus.tokens`)."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from acquisition.corpus.tokens import Block
from acquisition.readers.annotated import checked
from acquisition.readers.duplicates import without_duplicates
from acquisition.readers.formats import FORMATS, recognise
from acquisition.readers.options import ReadOptions, ReadReport
from acquisition.readers.sources import Source, Unpacker, list_files
from acquisition.readers.spool import spooled
from workspace.errors import InputError
from workspace.progress import Progress, stage, unreported
from workspace.wording import gettext as _

if TYPE_CHECKING:
    from acquisition.analysis.pipeline import RawText

__all__ = ["FORMATS", "ReadOptions", "ReadReport", "read_corpus", "read_files"]

# Of the time that raw text takes, the share spent before it is tagged.
_TOKENISING_SHARE = 0.3


def read_corpus(
    paths: Sequence[Path],
    options: ReadOptions,
    progress: Progress = unreported,
    report: ReadReport | None = None,
) -> Iterator[Block]:
    """Read files, and the files in folders and archives.

    A bad file is left out whole and named in `report`. If no file is good, its error is raised.
    """
    return read_files(list_files(paths), options, progress, report)


def read_files(
    files: Sequence[tuple[Path, str]],
    options: ReadOptions,
    progress: Progress = unreported,
    report: ReadReport | None = None,
) -> Iterator[Block]:
    """`read_corpus` for files that are known by other names than their paths'."""
    report = report or ReadReport()
    blocks = _Reading(options, report).blocks(files, progress)
    return without_duplicates(blocks, report) if options.drop_duplicates else blocks


class _Reading:
    def __init__(self, options: ReadOptions, report: ReadReport) -> None:
        self.options, self.report = options, report
        self.resources = ExitStack()
        self.file_has_raw_text = False

    @cached_property
    def raw_text(self) -> "RawText":
        from acquisition.analysis.pipeline import RawText

        return RawText(self.options, self.report, self.resources.enter_context(spooled()))

    def blocks(self, files: Sequence[tuple[Path, str]], progress: Progress) -> Iterator[Block]:
        """Annotated files come first: raw text is tagged once all of it has been seen."""
        sizes = [path.stat().st_size for path, _ in files]
        total, done = sum(sizes) or 1, 0.0
        with self.resources:
            for (path, name), size in zip(files, sizes, strict=True):
                self.file_has_raw_text = False
                unpacker = Unpacker(size, self.report.left_out.append)
                with path.open("rb") as stream:

                    def advance(size: int = size, done: float = done) -> float:
                        read = min(stream.tell(), size) if stream.seekable() else 0
                        share = _TOKENISING_SHARE if self.file_has_raw_text else 1
                        progress((done + read * share) / total)
                        return size * share

                    for source in unpacker.sources(stream, name):
                        alone = len(files) == 1 and not unpacker.is_archive
                        for block in self._read(source, alone, advance):
                            yield block
                            advance()
                    done += advance()
            if not self.report.files:
                raise _nothing_read(self.report.left_out)
            if "raw_text" in vars(self):
                yield from self.raw_text.analyse(stage(progress, done / total, 1))

    def _read(self, source: Source, alone: bool, advance: Callable[[], object]) -> Iterator[Block]:
        try:
            key = self.options.format or recognise(source)
            read = FORMATS[key].load()
            if not FORMATS[key].annotated:
                self.file_has_raw_text = True
                self.raw_text.add(read(source, self.options), source.name, advance)
            elif alone:
                yield from checked(read(source, self.options, self.report), source.name)
            else:
                with spooled() as spool:
                    for block in checked(read(source, self.options, self.report), source.name):
                        spool.add(block)
                        advance()
                    yield from spool
        except InputError as error:
            # An error that names no file is in the options, and no other file would fare better.
            if alone or error.file is None:
                raise
            self.report.left_out.append(error)
        else:
            self.report.files.append((source.name, key))


def _nothing_read(errors: list[InputError]) -> InputError:
    if len(errors) == 1:
        return errors[0]
    return InputError(
        _("none of the {count} files could be read. {errors}", count=len(errors), errors=errors[0])
    )

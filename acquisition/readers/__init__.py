"""From files to blocks of words (see `acquisition.corpus.tokens`)."""

import gzip
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from acquisition.corpus.tokens import Block
from acquisition.readers.conllu import read_conllu
from workspace.progress import Progress, unreported


@dataclass(frozen=True)
class ReadOptions:
    language: str | None = None
    # The block columns that will be used, so that a reader may skip the rest. None asks for all.
    columns: frozenset[str] | None = None


def read_corpus(
    paths: Sequence[Path], options: ReadOptions, progress: Progress = unreported
) -> Iterator[Block]:
    """Read files, and the files in folders, in order."""
    files = [
        file
        for path in paths
        for file in (sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path])
    ]
    total, done = sum(file.stat().st_size for file in files) or 1, 0
    for file in files:
        with file.open("rb") as raw:
            stream = cast(BinaryIO, gzip.open(raw)) if file.suffix == ".gz" else raw
            for block in read_conllu(stream, file.name, options.columns):
                yield block
                progress((done + raw.tell()) / total)
        done += file.stat().st_size

"""Blocks held back for later, in flat memory."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import polars as pl

from acquisition.corpus.tokens import Block

_BYTES_IN_MEMORY = 2**26


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._sizes: list[int] = []
        self.words = 0

    def add(self, block: Block) -> None:
        self._sizes.append(self._file.write(block.write_ipc(None, compression="lz4").getbuffer()))
        self.words += block.height

    def __iter__(self) -> Iterator[Block]:
        self._file.seek(0)
        for size in self._sizes:
            yield pl.read_ipc(self._file.read(size))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Forget what was added inside if it raises."""
        count, words = len(self._sizes), self.words
        try:
            yield
        except Exception:
            del self._sizes[count:]
            self.words = words
            self._file.seek(sum(self._sizes))
            raise


@contextmanager
def spooled() -> Iterator[Spool]:
    with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as file:
        yield Spool(file)

"""Tab-separated lines taken apart as arrays, without making a string of each field.

A field is known by its bytes read as 64-bit numbers, so only the first sight of a value costs any
work in Python. A CSV parser spends most of its time on making and hashing the strings.
"""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Generic, TypeVar

import numpy as np
import polars as pl

from acquisition.corpus.arrays import extend, ranges

# What must follow the text, so that eight bytes can be read at any place in it.
PADDING = b" " * 8

_TAB, _NEWLINE = 9, 10
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)

Bounds = tuple[np.ndarray, np.ndarray]  # where some fields start, and their lengths
Table = TypeVar("Table", np.ndarray, pl.Series)


class Lines:
    """`data` is a newline, whole lines and PADDING."""

    def __init__(self, data: bytes) -> None:
        self.data, self.bytes = data, np.frombuffer(data, np.uint8)
        self._marks = np.flatnonzero(self.bytes <= _NEWLINE)
        kinds = self.bytes.take(self._marks)
        if kinds.min() < _TAB:
            self._marks, kinds = self._marks[kinds >= _TAB], kinds[kinds >= _TAB]
        self._breaks = np.flatnonzero(kinds == _NEWLINE)
        self.starts = self._marks.take(self._breaks) + 1  # and the end of the last
        self.widths = np.diff(self._breaks)  # each line's number of fields
        self._eights = np.ndarray(len(data) - 7, "V8", data, strides=(1,))

    def text(self, line: int) -> str:
        return self.data[self.starts[line] : self.starts[line + 1] - 1].decode()

    def fields(self, lines: np.ndarray) -> Callable[[int], Bounds]:
        """For these lines, a function from a field's number to its bounds."""
        breaks = self._breaks.take(lines)

        @cache
        def before(number: int) -> np.ndarray:
            return self._marks[number:].take(breaks)

        def bounds(number: int) -> Bounds:
            starts = before(number) + 1
            return starts, before(number + 1) - starts

        return bounds

    def texts(self, starts: np.ndarray, lengths: np.ndarray) -> list[str]:
        """The text of some fields."""
        with_ends = self.bytes[ranges(starts, lengths + 1)].tobytes()
        return with_ends.decode().replace("\n", "\t").split("\t")[:-1]

    def eight(self, starts: np.ndarray) -> np.ndarray:
        """The eight bytes from each start, as a number."""
        return self._eights[starts].view("<u8")

    def prints(self, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """A fingerprint of each field, which is exact up to eight bytes."""
        prints = self.eight(starts)
        prints &= _MASKS.take(lengths, mode="clip")
        rows, done = np.flatnonzero(lengths > 8), 8
        if len(rows):
            starts, lengths = starts[rows], lengths[rows]
            prints[rows] = extend(extend(None, prints[rows]), lengths)
            last = starts + lengths - 8
            while len(rows):
                prints[rows] = extend(prints[rows], self.eight(np.minimum(starts + done, last)))
                going = np.flatnonzero(lengths > (done := done + 8))
                rows, starts, lengths, last = (
                    rows[going],
                    starts[going],
                    lengths[going],
                    last[going],
                )
        return prints

    def find(self, text: bytes) -> np.ndarray:
        """Where a text of 8 to 16 bytes occurs."""
        places = np.flatnonzero(self.bytes[: -len(text)] == text[0])
        for offset in (0, len(text) - 8):
            piece = int.from_bytes(text[offset : offset + 8], "little")
            places = places[self.eight(places + offset) == piece]
        return places


class Values(Generic[Table]):
    """The distinct values of a field, each interpreted once. Threads may share it."""

    def __init__(self, grow: Callable[[Table, list[str]], Table], table: Table, width: int) -> None:
        """`grow` adds a row to the table for each new value. `width` is the cache size in bits."""
        self.table: Table = table
        self._grow: Callable[[Table, list[str]], Table] = grow
        self._rows: dict[int, int] = {}
        self._lock, self._shift = Lock(), np.uint64(64 - width)
        # A slot belongs to the first value that asks for it. No UTF-8 text is all ones.
        self._cached_prints = np.full(1 << width, _MASKS[8])
        self._cached_rows = np.zeros(1 << width, np.uint32)

    def rows(self, lines: Lines, bounds: Bounds) -> np.ndarray:
        """The row of each field in `table`."""
        prints = lines.prints(*bounds)
        slots = prints * _ODD
        slots >>= self._shift
        slots = slots.view(np.int64)
        missed = np.flatnonzero(self._cached_prints.take(slots) != prints)
        rows = self._cached_rows.take(slots)
        if len(missed):
            distinct, first, places = np.unique(
                prints[missed], return_index=True, return_inverse=True
            )
            first = missed[first]
            with self._lock:
                found = self._look_up(distinct, lines, bounds[0][first], bounds[1][first])
                free = np.flatnonzero(self._cached_prints[slots[first]] == _MASKS[8])
                # The row is written before the print by which another thread will trust it.
                taken, one_each = np.unique(slots[first[free]], return_index=True)
                self._cached_rows[taken] = found[free[one_each]]
                self._cached_prints[taken] = distinct[free[one_each]]
            rows[missed] = found[places]
        return rows

    def _look_up(
        self, prints: np.ndarray, lines: Lines, starts: np.ndarray, lengths: np.ndarray
    ) -> np.ndarray:
        known, before = self._rows, len(self._rows)
        found = np.array(
            [known.setdefault(each, len(known)) for each in prints.tolist()], np.uint32
        )
        if (new := found >= before).any():
            self.table = self._grow(self.table, lines.texts(starts[new], lengths[new]))
        return found

"""Tab-separated lines taken apart as arrays, without making a string of each field.

A field is known by its bytes read as 64-bit numbers, so only the first sight of a value costs any
work on text. A CSV parser spends most of its time on making and hashing the strings.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from acquisition.corpus.arrays import changes, extend, ranges

# What must follow the text, so that eight bytes can be read at any place in it.
PADDING = b" " * 8
# All that needs every byte is done on this much text at a time, while the processor has it cached.
SLICE_BYTES = 1 << 20

_TAB, _NEWLINE = 9, 10
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MASKS_BY_DISTANCE = np.append(_MASKS[0], _MASKS)  # from a field's start to the next one's
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Field(NamedTuple):
    """One field of some rows."""

    starts: np.ndarray
    lengths: np.ndarray
    openings: np.ndarray  # up to eight bytes, as a number

    def only(self, rows: np.ndarray) -> "Field":
        return Field(*(each.take(rows) for each in self))


class Lines:
    """`data` is a newline, whole lines and PADDING. Raises UnicodeError unless it is UTF-8.

    The rows are the lines with `width` fields. Of these, all rows' `read` can be asked for, and
    some rows' `spare`.
    """

    def __init__(
        self, data: bytes, width: int, read: Collection[int], spare: Collection[int]
    ) -> None:
        self.data, self.bytes = data, np.frombuffer(data, np.uint8)
        self._eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        self._read = sorted(read)
        self._edged = sorted({field + side for field in (*read, *spare) for side in (0, 1)})
        self.is_row, self.starts, self.initials, self._edges, self._openings = (
            np.concatenate(pieces, axis=-1) for pieces in zip(*self._slices(width), strict=True)
        )
        self.rows = np.flatnonzero(self.is_row)

    def _slices(self, width: int) -> Iterator[tuple[np.ndarray, ...]]:
        start, last = 0, len(self.data) - len(PADDING) - 1
        while True:
            end = self.data.find(b"\n", min(start + SLICE_BYTES, last))
            yield self._scan(start, end, width)
            if (start := end) == last:
                return

    def _scan(self, start: int, end: int, width: int) -> tuple[np.ndarray, ...]:
        """The lines between two newlines: which are rows, and their starts and first bytes; and
        where the rows' fields start, and their openings.
        """
        text = self.bytes[start : end + 1]
        if text.max() > 127:
            _check_utf8(self.data[start:end])
        [marks] = (text <= _NEWLINE).nonzero()
        kinds = text.take(marks, mode="wrap")
        if kinds.min() < _TAB:
            marks, kinds = marks[kinds >= _TAB], kinds[kinds >= _TAB]
        [breaks] = (kinds == _NEWLINE).nonzero()
        is_row = breaks[1:] - breaks[:-1] == width
        # Every place is that of the mark before, counted from `start`.
        lines = marks.take(breaks[:-1], mode="wrap")
        edges = marks.take(np.add.outer(self._edged, breaks[:-1].compress(is_row)), mode="wrap")
        openings = np.empty((len(self._read), edges.shape[1]), np.uint64)
        for row, at in zip(openings, map(self._edged.index, self._read), strict=True):
            masks = _MASKS_BY_DISTANCE.take(edges[at + 1] - edges[at], mode="clip")
            np.bitwise_and(self._eights[start + 1 :][edges[at]], masks, out=row)
        initials = text[1:].take(lines, mode="wrap")
        starts, edges = (np.add(each, start + 1, dtype=np.int32) for each in (lines, edges))
        return is_row, starts, initials, edges, openings

    def text(self, line: int) -> str:
        return self.data[self.starts[line] : self.data.find(b"\n", self.starts[line])].decode()

    def bounds(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """Where a field starts in each row, and its length."""
        at = self._edged.index(number)
        lengths = self._edges[at + 1] - self._edges[at]
        lengths -= 1
        return self._edges[at], lengths

    def openings(self, number: int) -> np.ndarray:
        return self._openings[self._read.index(number)]

    def field(self, number: int, rows: np.ndarray | None = None) -> Field:
        if rows is None:
            return Field(*self.bounds(number), self.openings(number))
        at = self._edged.index(number)
        starts, ends = self._edges[at : at + 2].take(rows, axis=1)
        lengths = ends - starts - 1
        return Field(starts, lengths, self.eight(starts) & _MASKS.take(lengths, mode="clip"))

    def texts(self, field: Field) -> list[str]:
        with_ends = self.bytes.take(ranges(field.starts, field.lengths + 1)).tobytes()
        return with_ends.decode().replace("\n", "\t").split("\t")[:-1]

    def eight(self, starts: np.ndarray) -> np.ndarray:
        """The eight bytes from each start, as a number."""
        return self._eights[starts.astype(np.intp, copy=False)]

    def prints(self, field: Field) -> np.ndarray:
        """A well-spread fingerprint of each text, which is exact up to eight bytes."""
        prints = field.openings * _ODD
        if len(rows := np.flatnonzero(field.lengths > 8)):
            starts, lengths, openings = field.only(rows)
            mixed = extend(
                extend(extend(None, openings), lengths), self.eight(starts + lengths - 8)
            )
            if len(long := np.flatnonzero(lengths > 16)):
                counts = (lengths[long] - 9) >> 3
                steps = ranges(np.ones_like(counts), counts)
                middle = extend(None, self.eight(starts[long].repeat(counts) + 8 * steps))
                mixed[long] += np.add.reduceat(extend(middle, steps), np.cumsum(counts) - counts)
            prints[rows] = mixed
        return prints

    def containing(self, number: int, text: bytes) -> np.ndarray:
        """The rows in which a field contains a text of 8 to 16 bytes."""
        starts, lengths = self.bounds(number)
        rows = np.flatnonzero(lengths >= len(text))
        counts = lengths[rows] - len(text) + 1
        places = ranges(starts[rows], counts)
        found = np.flatnonzero(self.bytes.take(places) == text[0])
        for offset in (0, len(text) - 8):
            piece = int.from_bytes(text[offset : offset + 8], "little")
            found = found[self.eight(places[found] + offset) == piece]
        return rows[np.searchsorted(np.cumsum(counts), found, "right")]


def _check_utf8(data: bytes) -> None:
    try:
        pl.Series([data]).cast(pl.String)  # the quickest check there is
    except pl.exceptions.PolarsError:
        raise UnicodeError from None


class Values:
    """Remembers the number that `interpret` gives each text of a field. Threads may share it.

    A fingerprint's high bits choose a slot, which holds the other bits and the number. One write
    fills a slot, so no lock is needed. A number too large to fit is asked for again each time.
    """

    def __init__(self, interpret: Callable[[list[str]], np.ndarray], bits: int = 16) -> None:
        self._interpret, self._bits = interpret, bits
        self._slots = np.full(1 << bits, _MASKS[8])

    def numbers(self, lines: Lines, field: Field) -> np.ndarray:
        prints, unknown = lines.prints(field), len(self._slots) - 1
        slots = (prints >> 64 - self._bits).view(np.int64)
        numbers = self._slots.take(slots, mode="wrap")
        numbers ^= prints << self._bits
        if len(missed := np.flatnonzero(numbers >= unknown)):
            missed = missed[np.argsort(prints[missed])]
            is_first = changes(prints[missed])
            first = missed[is_first]
            found = self._interpret(lines.texts(field.only(first)))
            self._slots[slots[first]] = prints[first] << self._bits | np.minimum(found, unknown)
            numbers[missed] = found[np.cumsum(is_first) - 1]
        return numbers.astype(np.uint32)


class Texts:
    """A field's texts as a Categorical. `unset` gives what stands for some: another, or null."""

    def __init__(self, unset: Mapping[str, str | None], bits: int = 16) -> None:
        # Polars numbers the values of a Categorical, for as long as one series of that type lives.
        self._unset = pl.Series(list(unset), dtype=pl.Categorical(pl.Categories.random()))
        self._standing_for = pl.Series(list(unset.values()), dtype=self._unset.dtype)
        self._values = Values(self._numbers, bits)

    def _numbers(self, texts: list[str]) -> np.ndarray:
        return pl.Series(texts).cast(self._unset.dtype).to_physical().to_numpy()

    def column(self, lines: Lines, field: Field, kept: np.ndarray | slice = np.s_[:]) -> pl.Series:
        numbers = self._values.numbers(lines, field)[kept]
        column = pl.Series(numbers).cat.to(self._unset.dtype)
        if len(rows := np.flatnonzero(numbers < len(self._unset))):
            column = column.scatter(rows, self._standing_for.gather(numbers[rows]))
        return column

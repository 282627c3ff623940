"""Grouping and looking up rows of integers.

NumPy sorts plain 64-bit values several times faster than it can sort anything else, so rows are
packed into such values, with the row's number in the low bits.
"""

from collections.abc import Iterable, Sequence

import numpy as np

_ODD = np.uint64(0x9E3779B97F4A7C15)
# Up to this many codes, comparing with each is faster than looking in a table.
_FEW_CODES = 5


def bits(size: int) -> int:
    """How many bits the numbers below `size` need."""
    return max(int(size) - 1, 1).bit_length()


def changes(values: np.ndarray) -> np.ndarray:
    """True where a run of equal values begins."""
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def run_lengths(starts: np.ndarray, total: int) -> np.ndarray:
    return np.diff(starts, append=total)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers of each range, one range after another."""
    numbers = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    numbers += np.arange(len(numbers))
    return numbers


def of_groups(values: np.ndarray, sizes: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Of values that come in groups of these sizes, those of the groups kept."""
    return values.take(ranges((np.cumsum(sizes) - sizes)[kept], sizes[kept]), mode="wrap")


def tally(codes: np.ndarray, size: int) -> np.ndarray:
    """`np.bincount` in slices, for it would first copy a whole column to 64 bits."""
    counts = np.zeros(size, np.int64)
    step = max(1 << 18, 2 * size)
    for start in range(0, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=size)
    return counts


def gather(column: np.ndarray, at: np.ndarray | slice) -> np.ndarray:
    """`column[at]`, by the quicker way for an array of places."""
    return column[at] if isinstance(at, slice) else column.take(at)


def translate(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """`table[codes]` in slices that stay in the processor's cache."""
    result = np.empty(len(codes), table.dtype)
    for start in range(0, len(codes), 1 << 16):
        piece = slice(start, start + (1 << 16))
        table.take(codes[piece], out=result[piece], mode="clip")
    return result


def among(codes: np.ndarray, table: np.ndarray, passing: np.ndarray) -> np.ndarray:
    """`table[codes]` for a boolean table that is true at `passing`."""
    if not 0 < len(passing) <= _FEW_CODES:
        return translate(table, codes)
    first, *others = passing.tolist()
    result = np.empty(len(codes), bool)
    for start in range(0, len(codes), 1 << 17):
        piece, out = codes[start : start + (1 << 17)], result[start : start + (1 << 17)]
        np.equal(piece, first, out=out)
        for code in others:
            out |= piece == code
    return result


def group(
    columns: Sequence[tuple[np.ndarray, int]], at_least: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Bring equal rows together, given each column and a bound above its values.

    Returns the rows' numbers, group by group and ascending in each, and the size of each group.
    Groups come in the order of their values. Those smaller than `at_least` are left out.
    """
    count = len(columns[0][0])
    row_bits = bits(count)
    packed, used, taken = np.zeros(count, np.uint64), 0, 0
    rows: np.ndarray | None = None
    while True:
        begun = taken
        for values, size in columns[taken:]:
            if used + bits(size) + row_bits > 64:
                break
            if used:
                packed <<= np.uint64(bits(size))
            np.bitwise_or(
                packed,
                values if rows is None else values[rows],
                out=packed,
                dtype=np.uint64,
                casting="unsafe",
            )
            used, taken = used + bits(size), taken + 1
        if taken == begun:
            values, size = columns[taken]
            low = bits(size) // 2
            halves = [(values >> low, 1 << bits(size) - low), (values & (1 << low) - 1, 1 << low)]
            columns = [*columns[:taken], *halves, *columns[taken + 1 :]]
            continue
        packed <<= np.uint64(row_bits)
        packed |= np.arange(len(packed), dtype=np.uint64)
        packed.sort()
        starts, sizes = _runs(packed >> np.uint64(row_bits), at_least)
        if at_least > 1:
            packed = packed.take(ranges(starts, sizes), mode="wrap")
        packed &= np.uint64((1 << row_bits) - 1)
        order = packed.view(np.int64)
        rows = order if rows is None else rows[order]
        if taken == len(columns):
            return rows, sizes
        # The columns so far shrink to their group's number, which leaves room for more.
        packed, used = np.arange(len(sizes), dtype=np.uint64).repeat(sizes), bits(len(sizes))


def _runs(ordered: np.ndarray, at_least: int) -> tuple[np.ndarray, np.ndarray]:
    """Where the runs of at least so many equal values start, and their lengths."""
    skipped = min(at_least - 1, len(ordered))
    edges = np.append(changes(ordered), True)
    if not skipped:
        starts = np.flatnonzero(edges[:-1])
        return starts, run_lengths(starts, len(ordered))
    reaches = ordered[skipped:] == ordered[:-skipped]
    starts = np.flatnonzero(reaches & edges[: len(reaches)])
    return starts, np.flatnonzero(reaches & edges[skipped + 1 :]) - starts + at_least


def fingerprint(columns: Iterable[np.ndarray]) -> np.ndarray:
    """A well-mixed 64-bit number for each row of one or more integer columns."""
    result = None
    for column in columns:
        result = extend(result, column)
    assert result is not None
    return result


def extend(prints: np.ndarray | None, column: np.ndarray) -> np.ndarray:
    """The fingerprints of rows that have grown by one more column."""
    mixed = column.astype(np.uint64)
    mixed += _ODD if prints is None else prints
    mixed *= _ODD
    mixed ^= mixed >> np.uint64(32)
    mixed *= _ODD
    return mixed


class Lookup:
    """A hash table of fingerprints that is built and searched a whole array at a time."""

    def __init__(self, prints: np.ndarray) -> None:
        width = bits(len(prints)) + 2
        self._shift = np.uint64(64 - width)
        order = np.argsort(prints)
        order = order[changes(prints[order])]
        # Linear probing in one step: in sorted order, each takes the first free slot from its own.
        steps = np.arange(len(order))
        slots = np.maximum.accumulate(self._home(prints[order]) - steps) + steps
        self._rows = np.full((1 << width) + len(order) + 1, -1, np.int32)
        self._rows[slots] = order
        self._prints = prints

    def _home(self, prints: np.ndarray) -> np.ndarray:
        return (prints >> self._shift).view(np.int64)

    def find(self, prints: np.ndarray) -> np.ndarray:
        """For each fingerprint, one row that has it (always the same one), or -1."""
        slots = self._home(prints)
        found = self._rows[slots]
        unsure = np.flatnonzero(found >= 0)
        while len(unsure := unsure[self._prints[found[unsure]] != prints[unsure]]):
            slots[unsure] += 1
            found[unsure] = self._rows[slots[unsure]]
            unsure = unsure[found[unsure] >= 0]
        return found

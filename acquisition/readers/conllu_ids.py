"""The IDs and HEADs of a CoNLL-U chunk, and the sentences and multiword tokens they make.

Errors carry the number of the line within the chunk.
"""

import re

import numpy as np

from acquisition.corpus.arrays import run_lengths
from acquisition.corpus.tokens import MAX_SENTENCE_WORDS
from acquisition.readers.fields import Lines, Values
from workspace.errors import InputError
from workspace.wording import gettext as _

# What an ID or a HEAD stands for, if it is not a number.
UNSET, _EMPTY_NODE, MALFORMED, _COMMENT, _RANGE = -1, -2, -3, -4, -5
_RANGE_BITS = MAX_SENTENCE_WORDS.bit_length()
# From a field's opening to its number, for those below 100.
_SHORT_NUMBERS = np.full(1 << 14, MALFORMED, np.int32)
_SHORT_NUMBERS[[int.from_bytes(b"%d" % n, "little") for n in range(100)]] = range(100)


def _number(text: str) -> int:
    """An ID or a HEAD."""
    if re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    if span := re.fullmatch(r"([1-9][0-9]{0,4})-([1-9][0-9]{0,4})", text):
        return _RANGE if max(int(span[1]), int(span[2])) <= MAX_SENTENCE_WORDS else MALFORMED
    if re.fullmatch(r"[0-9]+\.[1-9][0-9]*", text):
        return _EMPTY_NODE
    if text.startswith("#"):
        return _COMMENT
    return UNSET if text in ("_", "-", "") else MALFORMED


def _raised_numbers(texts: list[str]) -> np.ndarray:
    return np.array([_number(text) - _RANGE for text in texts], np.uint32)


def _packed_ranges(texts: list[str]) -> np.ndarray:
    ends = (map(int, text.split("-")) for text in texts)
    return np.array([low << _RANGE_BITS | high for low, high in ends], np.uint32)


class Numbers:
    """Reads IDs and HEADs, remembering the unusual ones from chunk to chunk."""

    def __init__(self) -> None:
        self._numbers, self._ranges = Values(_raised_numbers), Values(_packed_ranges, 1)

    def of(self, lines: Lines, field: int) -> np.ndarray:
        numbers = _SHORT_NUMBERS.take(lines.openings(field).view(np.int64), mode="clip")
        if len(rows := np.flatnonzero(numbers < 0)):
            found = self._numbers.numbers(lines, lines.field(field, rows))
            numbers[rows] = found.view(np.int32) + _RANGE
        return numbers

    def tokens(self, lines: Lines, ids: np.ndarray, not_words: np.ndarray) -> "Tokens":
        [places] = np.nonzero(ids[not_words] == _RANGE)
        rows = not_words[places]
        ends = self._ranges.numbers(lines, lines.field(0, rows)).view(np.int32)
        return Tokens(rows, rows - places, ends)


class Sentences:
    """Checks that the words' IDs count up from 1, and do so anew after a blank line."""

    def __init__(self, numbers: np.ndarray, lines: np.ndarray, blanks: np.ndarray) -> None:
        follows = np.zeros(len(numbers), bool)
        np.equal(numbers[1:], numbers[:-1] + 1, out=follows[1:])
        apart = np.flatnonzero(follows[1:] & (lines[1:] - lines[:-1] > 1)) + 1
        parted = apart[blanks.searchsorted(lines[apart - 1]) < blanks.searchsorted(lines[apart])]
        follows[parted] = False
        firsts = np.flatnonzero(~follows)
        for at in firsts[numbers[firsts] != 1][:1]:
            is_first = not at or ((lines[at - 1] < blanks) & (blanks < lines[at])).any()
            expected = 1 if is_first else numbers[at - 1] + 1
            cause = _(
                "this word has ID {found} where {expected} was expected",
                found=numbers[at],
                expected=expected,
            )
            raise InputError(cause, line=int(lines[at]) + 1)
        self.lengths = run_lengths(firsts, len(numbers)).astype(np.int32)
        if self.lengths.max(initial=0) > MAX_SENTENCE_WORDS:
            cause = _(
                "this sentence has more than {most:,} words; split it", most=MAX_SENTENCE_WORDS
            )
            raise InputError(cause, line=int(lines[numbers.argmax()]) + 1)

    def of_words(self) -> np.ndarray:
        return np.arange(len(self.lengths), dtype=np.int32).repeat(self.lengths)

    def check_heads(self, lines: Lines, words: np.ndarray, heads: np.ndarray, field: int) -> None:
        lengths = self.lengths.repeat(self.lengths)
        for at in np.flatnonzero((heads < UNSET) | (heads > lengths))[:1]:
            written = lines.text(words[at]).split("\t")[field][:40]
            cause = _(
                "HEAD is “{written}”; it must be a word's ID (1 to {last}), 0 or _",
                written=written,
                last=lengths[at],
            )
            raise InputError(cause, line=int(words[at]) + 1)


class Tokens:
    """The multiword tokens: each one's row, its first word, and how many more words it has."""

    def __init__(self, rows: np.ndarray, first: np.ndarray, ends: np.ndarray) -> None:
        self.low, self.high = np.divmod(ends, 1 << _RANGE_BITS)
        self.rows, self.first, self.more = rows, first, self.high - self.low

    def check(self, lines: Lines, numbers: np.ndarray) -> None:
        """`numbers` holds each word's ID, and they are known to be in order."""
        last = self.first + self.more
        sound = (self.more >= 0) & (last < len(numbers))
        sound[sound] = (numbers[self.first[sound]] == self.low[sound]) & (
            numbers[last[sound]] == self.high[sound]
        )
        for at in np.flatnonzero(~sound)[:1]:
            span = f"{self.low[at]}-{self.high[at]}"
            cause = _("the multiword token {span} must be followed by its words", span=span)
            raise InputError(cause, line=int(lines.rows[self.rows[at]]) + 1)

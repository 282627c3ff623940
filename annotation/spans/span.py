"""A marked expression, and how a cupt file's PARSEME:MWE column spells it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from workspace.errors import InputError
from workspace.wording import gettext as _

OUTSIDE = "*"
UNREAD = "_"
ANY_CATEGORY = "MWE"

_CODE = re.compile(r"\s*([0-9]{1,6})\s*(?::([^:]*))?")


class Span(NamedTuple):
    """Words of one sentence, numbered from 0 and ascending. They need not be neighbours."""

    words: tuple[int, ...]
    category: str = ANY_CATEGORY

    @property
    def gapped(self) -> bool:
        return self.words[-1] - self.words[0] >= len(self.words)


# The spans of each sentence that was read, by its number from 0. An empty list means "none here".
Annotations = Mapping[int, Sequence[Span]]


def spans_of(cells: Sequence[str]) -> list[Span] | None:
    """The spans in one sentence's column; None if unread. An error's `line` counts words from 0."""
    if cells.count(UNREAD) == len(cells):
        return None
    words: dict[int, dict[int, None]] = {}
    categories: dict[int, str] = {}
    for word, cell in enumerate(cells):
        if cell in (OUTSIDE, UNREAD):
            continue
        for code in cell.split(";"):
            if not (parts := _CODE.fullmatch(code)):
                cause = _(
                    "PARSEME:MWE is “{cell}”; expected *, _ or codes such as 1:VID;2",
                    cell=cell[:40],
                )
                raise InputError(cause, line=word)
            words.setdefault(int(parts[1]), {})[word] = None
            if parts[2]:
                categories.setdefault(int(parts[1]), parts[2].strip())
    return [Span(tuple(words[n]), categories.get(n, ANY_CATEGORY)) for n in sorted(words)]


def codes_of(spans: Iterable[Span]) -> dict[int, str]:
    """The cell of each word that is in a span."""
    cells: dict[int, str] = {}
    for number, span in enumerate(spans, 1):
        for word in span.words:
            code = f"{number}:{as_category(span.category)}" if word == span.words[0] else number
            cells[word] = f"{cells[word]};{code}" if word in cells else str(code)
    return cells


@lru_cache(maxsize=1024)
def as_category(name: str) -> str:
    """A name without the characters that separate codes and columns."""
    return re.sub(r"[\s:;]+", "_", name.strip()) or ANY_CATEGORY

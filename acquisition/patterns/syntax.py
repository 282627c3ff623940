"""The syntax tree of a pattern, whichever notation it was written in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_PATTERN_CHARACTERS = 20_000
MAX_NESTING = 40
MAX_REPEAT = 1_000
# mwetoolkit's `pos`: whichever layer holds the corpus's own tags.
OWN_TAG = "own tag"
REST = "*"  # in an output order, the words that no label names


class PatternError(InputError):
    """A fault in a pattern, with its `column` (from 1) and a `suggestion`, where there are any."""

    def __init__(
        self, problem: str, source: str = "", column: int | None = None, suggestion: str = ""
    ) -> None:
        self.problem, self.source = problem, source
        self.column, self.suggestion = column, suggestion
        cause = (
            _("column {column} of the pattern: {problem}", column=column, problem=problem)
            if column
            else problem
        )
        super().__init__(f"{cause}. {suggestion}" if suggestion else cause, field="patterns")
        self.args = (problem, source, column, suggestion)

    def pointer(self) -> str:
        """The pattern around the fault, and a mark under it."""
        if not self.column or not self.source:
            return ""
        start = max(self.column - 60, 0)
        shown = "".join(" " if c.isspace() else c for c in self.source[start : start + 100])
        return f"  {shown}\n  {' ' * (self.column - 1 - start)}^"


# Conditions on one word.


@dataclass(frozen=True)
class Value:
    """The whole value of a layer matches a regular expression, or equals a literal text."""

    layer: str
    text: str
    literal: bool = False
    ignore_case: bool = False
    ignore_accents: bool = False
    column: int | None = None


@dataclass(frozen=True)
class Same:
    """A layer's value equals that of a labelled word."""

    layer: str
    label: str
    other_layer: str
    ignore_case: bool = False
    ignore_accents: bool = False
    column: int | None = None


@dataclass(frozen=True)
class DependsOn:
    label: str
    column: int | None = None


@dataclass(frozen=True)
class Related:
    """A condition holds of the word's "head", or of at least one "child"."""

    relative: str
    condition: Condition
    column: int | None = None


@dataclass(frozen=True)
class At:
    """A condition holds of a labelled word."""

    label: str
    condition: Condition
    column: int | None = None


@dataclass(frozen=True)
class Not:
    condition: Condition


@dataclass(frozen=True)
class All:
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple[Condition, ...]


Condition = Value | Same | DependsOn | Related | At | Not | All | AnyOf
ANY_WORD = All()


# Stretches of words.


@dataclass(frozen=True)
class Word:
    condition: Condition = ANY_WORD


@dataclass(frozen=True)
class Series:
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Either:
    options: tuple[Node, ...]


@dataclass(frozen=True)
class Repeat:
    item: Node
    least: int
    most: int | None


@dataclass(frozen=True)
class Ignored:
    """Must match, but is left out of the expression."""

    item: Node


@dataclass(frozen=True)
class Labelled:
    name: str
    item: Node


@dataclass(frozen=True)
class Again:
    """The same forms as a labelled stretch."""

    label: str
    column: int | None = None


@dataclass(frozen=True)
class Edge:
    """The start or the end of the sentence."""

    start: bool


@dataclass(frozen=True)
class Link:
    """A dependency, at any distance, down to a dependent or up to the head."""

    down: bool
    relation: Condition  # on the dependent
    target: Tree
    column: int | None = None


@dataclass(frozen=True)
class Tree:
    """A word, and the words linked to it."""

    word: Word
    name: str | None = None
    ignored: bool = False
    links: tuple[Link, ...] = ()


Node = Word | Series | Either | Repeat | Ignored | Labelled | Again | Edge | Tree


@dataclass(frozen=True)
class Pattern:
    root: Node
    source: str = ""
    condition: Condition = ANY_WORD  # on labelled words, checked once the rest has matched
    order: tuple[str, ...] = ()  # labels, in the order in which their words make the expression
    line: int | None = None


def walk(part: object) -> Iterator[object]:
    """A part of a pattern and everything under it."""
    if isinstance(part, tuple):
        for each in part:
            yield from walk(each)
    elif hasattr(part, "__dataclass_fields__"):
        yield part
        for value in vars(part).values():
            if not isinstance(value, str | int | None):
                yield from walk(value)


def labels_used(part: object) -> set[str]:
    return {each.label for each in walk(part) if isinstance(each, Same | DependsOn | At | Again)}


def all_of(conditions: list[Condition]) -> Condition:
    return conditions[0] if len(conditions) == 1 else All(tuple(conditions))


def series_of(items: list[Node]) -> Node:
    return items[0] if len(items) == 1 else Series(tuple(items))


def repeat_bounds(text: str) -> tuple[int, int | None]:
    """Read `?`, `*`, `+`, `{2}`, `{1,3}`, `{2,}` or `{,3}`. Raises ValueError with the cause."""
    if text in ("?", "*", "+"):
        return int(text == "+"), 1 if text == "?" else None
    low, comma, high = (part.strip() for part in text[1:-1].partition(","))
    digits = low + high
    if text[:1] + text[-1:] != "{}" or not (digits.isascii() and digits.isdigit()):
        raise ValueError(_("“{text}” is not a repeat such as ?, *, +, {{2}} or {{1,3}}", text=text))
    if max(len(low), len(high)) > 6 or max(int(low or 0), int(high or 0)) > MAX_REPEAT:
        raise ValueError(_("a repeat may be at most {most:,}", most=MAX_REPEAT))
    least = int(low or 0)
    most = int(high) if high else None if comma else least
    if most is not None and most < least:
        raise ValueError(
            _(
                "the repeat {text} runs backwards; write {{{most},{least}}}",
                text=text,
                most=most,
                least=least,
            )
        )
    return least, most

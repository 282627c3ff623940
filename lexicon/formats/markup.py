"""Writing XML an entry at a time, and reading text back out of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lexicon.entries.reading import pieces
from lexicon.entries.shape import Example
from lexicon.entries.validation import one_line

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
# XML 1.0 cannot hold most control characters, even as references: they become spaces.
_SPECIAL = re.compile(r'[&<>"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]')


class Xml(str):
    """Markup. Any other string is text, and is escaped."""


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), text)


def joined(children: Iterable[Any]) -> Xml:
    """Text, markup and nested iterables of both; anything empty is passed over."""
    parts: list[str] = []
    for child in children:
        if isinstance(child, Xml):
            parts.append(child)
        elif child:
            parts.append(escaped(child) if isinstance(child, str) else joined(child))
    return Xml("".join(parts))


def opening(name: str, attributes: Mapping[str, object]) -> str:
    """A start tag, without the attributes that are empty."""
    given = [f' {key}="{escaped(str(value))}"' for key, value in attributes.items() if value]
    return f"<{name}{''.join(given)}>"


def tag(name: str, attributes: Mapping[str, object], *children: Any) -> Xml:
    start, content = opening(name, attributes), joined(children)
    return Xml(f"{start}{content}</{name}>" if content else f"{start[:-1]}/>")


def filled(name: str, attributes: Mapping[str, object], *children: Any) -> Xml:
    """An element that is left out when it would be empty."""
    content = joined(children)
    return tag(name, attributes, content) if content else content


def marked(
    text: str, spans: Iterable[Sequence[int]], name: str, attributes: Mapping[str, object]
) -> Xml:
    return joined(
        tag(name, attributes, piece) if inside else piece for piece, inside in pieces(text, spans)
    )


def text_of(element: "Element | None") -> str:
    return "" if element is None else one_line("".join(element.itertext()))


def example_of(element: "Element", highlights: Sequence["Element"], source: str) -> Example:
    """An element's text on one line, with the spans of some of its children."""
    text, spans = "", []

    def add(piece: str | None) -> None:
        nonlocal text
        piece = re.sub(r"\s+", " ", piece or "")
        text += piece.lstrip() if not text or text.endswith(" ") else piece

    add(element.text)
    for child in element:
        start = len(text)
        add("".join(child.itertext()) if isinstance(child.tag, str) else "")
        if child in highlights and text[start:].strip():
            spans.append((start, len(text.rstrip())))
        add(child.tail)
    return Example(text=text.rstrip(), spans=spans, source=source)

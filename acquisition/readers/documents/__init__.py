"""Readers of raw text. Each yields documents, which `acquisition.analysis` turns into words."""

from typing import NamedTuple


class Document(NamedTuple):
    name: str
    # No sentence runs from one into the next. A line feed inside one is only a wrapped line.
    paragraphs: list[str]

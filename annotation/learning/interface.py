"""What every method takes and gives. A method is a module with two functions:

study(materials, folder, progress) -> Findings     leaves in the folder what it needs later
suggest(folder, subject) -> list[Suggestion]
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import polars as pl

from acquisition.corpus.index import Corpus
from acquisition.languages import Language

if TYPE_CHECKING:
    from annotation.learning.encoder import Encoder


class File(NamedTuple):
    path: Path
    name: str


@dataclass(frozen=True)
class Materials:
    """What a method may study. Each takes what it needs."""

    language: Language
    candidates: pl.DataFrame | None = None
    corpus: Corpus | None = None
    encoder: "Encoder | None" = None
    files: Mapping[str, File] = field(default_factory=dict)  # by their role
    options: Mapping[str, Any] = field(default_factory=dict)


class Findings(NamedTuple):
    report: Mapping[str, Any]  # ready for JSON
    columns: pl.DataFrame | None = None  # numbers, with a row for each candidate


class Passage(TypedDict):
    text: str
    spans: list[list[int]]  # [start, end] of the marked words, in code points


@dataclass(frozen=True)
class Subject:
    """An expression about which suggestions are wanted."""

    key: str
    language: Language
    corpus: Corpus | None = None
    examples: Sequence[Passage] = ()
    pos: str = ""


@dataclass(frozen=True)
class Suggestion:
    """It changes nothing until a person accepts it."""

    kind: str  # a key of KINDS
    text: str
    score: float | None = None
    count: int | None = None
    note: str = ""
    language: str = ""  # of a translation
    inferred: bool = False  # not seen for this expression, but borrowed from similar ones
    examples: Sequence[Passage] = ()


KINDS = {
    "compositionality": "Compositionality",
    "translation": "Translations",
    "paraphrase": "Paraphrases",
    "relation": "Relation between its words",
    "reading": "In these sentences",
    "substitute": "Can a word be replaced?",
    "similar": "Similar expressions",
    "pause": "Typing pauses",
}

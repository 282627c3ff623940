"""What a run is asked to do, as plain data."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

from acquisition.extraction.methods import METHODS
from acquisition.languages import get_language
from acquisition.measures import MEASURES
from acquisition.patterns.matcher import MODES
from acquisition.patterns.notations import MAX_PATTERNS, labels_of, parse_patterns
from acquisition.patterns.syntax import REST, Pattern
from acquisition.presets import PRESETS
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_NGRAM = 12
KEYS = ("lemma", "word")
TAGS = ("upos", "xpos")


@dataclass(frozen=True)
class RunSpec:
    """None leaves a choice to the preset, or to the default. `from_json` checks the values."""

    # What to look for: one of these, though `ngrams` may give a method its lengths.
    preset: str | None = None
    patterns: tuple[str, ...] = ()
    pattern_file: str | None = None  # a file's contents, in any of the notations
    ngrams: tuple[int, int] | None = None
    method: str | None = None

    mode: str = "all"
    overlap: bool = True
    order: tuple[str, ...] = ()  # labels, for patterns that state no order of their own

    key: str = "lemma"
    by_pos: bool = False
    tags: str | None = None  # the layer that gives `pos`
    keep_case: bool = False
    language: str | None = None
    skip_duplicates: bool = False

    min_freq: int | None = None
    min_length: int | None = None
    max_length: int | None = None
    stop_words: bool | tuple[str, ...] | None = None  # at the edges; True takes the language's
    skip_punctuation: bool | None = None
    only_compounds: bool | None = None  # a one-word candidate must be made of other words
    exclude: tuple[str, ...] = ()  # identity keys

    measures: tuple[str, ...] = ()
    per_corpus: bool = False  # score in each of several corpora too
    sort: str | None = None

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "RunSpec":
        """Raises InputError, naming the field."""
        for name in data.keys() - _READERS.keys():
            raise InputError(_("a run has no setting “{name}”", name=name), field=name)
        given: dict[str, Any] = {}
        for name, value in data.items():
            if value is not None and value not in ("", [], ()):
                try:
                    given[name] = _READERS[name](value)
                except ValueError as error:
                    raise InputError(f"{name}: {error}", field=name) from None
        spec = RunSpec(**given)
        spec.check()
        return spec

    def to_json(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {
            field.name: list(value) if isinstance(value, tuple) else value
            for field, value in values
            if value != field.default
        }

    def check(self) -> None:
        sources = [self.preset, self.patterns or self.pattern_file, self.ngrams or self.method]
        if sum(map(bool, sources)) != 1:
            raise InputError(_("give one of these: a preset, patterns, or n-grams or a method"))
        if self.method and self.ngrams and (self.ngrams[0] < 2 or not METHODS[self.method].lengths):
            cause = _("{title} cannot take these lengths", title=METHODS[self.method].title)
            raise InputError(cause, field="ngrams")
        if (self.mode != "all" or self.order) and sources[2]:
            raise InputError(_("match modes and output order apply only to patterns"), field="mode")
        if self.mode == "all" and not self.overlap:
            cause = _("to leave out overlaps, choose the match mode longest or shortest")
            raise InputError(cause, field="mode")
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise InputError(_("the least length is above the greatest"), field="min_length")
        patterns = self.parsed_patterns()
        for label in set(self.order).difference({REST}, *map(labels_of, patterns)):
            raise InputError(
                _("the order names “{label}”, but no word has it", label=label), field="order"
            )

    def parsed_patterns(self, file_name: str = _("the pattern file")) -> list[Pattern]:
        patterns = [p for text in self.patterns for p in parse_patterns(text, None, self.order)]
        if self.pattern_file:
            patterns += parse_patterns(self.pattern_file, file_name, self.order)
        return patterns


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(_("expected text"))
    return value


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple | set | frozenset):
        raise ValueError(_("expected a list"))
    return tuple(map(_text, sorted(value) if isinstance(value, set | frozenset) else value))


def _names(value: object) -> tuple[str, ...]:
    names = re.findall(r"[^\s,:]+", value) if isinstance(value, str) else _texts(value)
    return tuple(dict.fromkeys(names))


def _patterns(value: object) -> tuple[str, ...]:
    patterns = (value,) if isinstance(value, str) else _texts(value)
    if len(patterns) > MAX_PATTERNS:
        raise ValueError(_("a run may have at most {most:,}", most=MAX_PATTERNS))
    return patterns


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(_("expected true or false"))
    return value


def _count(value: object) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", str(value)) or not int(str(value)):
        raise ValueError(_("expected a whole number from 1, not “{value}”", value=value))
    return int(str(value))


def _lengths(value: object) -> tuple[int, int]:
    parts = value if isinstance(value, list | tuple) else re.split(r"\s*[-:,]\s*", str(value))
    least, most = _count(parts[0]), _count(parts[-1])
    if len(parts) > 2 or not least <= most <= MAX_NGRAM:
        raise ValueError(
            _("expected a length or a range of them up to {most}, such as 2:3", most=MAX_NGRAM)
        )
    return least, most


def _choice(value: object, choices: Collection[str]) -> str:
    if (name := _text(value).strip().lower()) not in choices:
        raise ValueError(
            _("there is no “{value}”; choose from {names}", value=value, names=", ".join(choices))
        )
    return name


_READERS: dict[str, Callable[[Any], object]] = {field.name: _flag for field in fields(RunSpec)} | {
    "preset": lambda value: _choice(value, PRESETS),
    "patterns": _patterns,
    "pattern_file": _text,
    "ngrams": _lengths,
    "method": lambda value: _choice(value, METHODS),
    "mode": lambda value: _choice(value, MODES),
    "order": _names,
    "key": lambda value: _choice(value, KEYS),
    "tags": lambda value: _choice(value, TAGS),
    "language": lambda value: get_language(_text(value)).code,
    "min_freq": _count,
    "min_length": _count,
    "max_length": _count,
    "stop_words": lambda value: value if isinstance(value, bool) else _texts(value),
    "exclude": _texts,
    "measures": lambda value: tuple(_choice(n, MEASURES) for n in _names(value) if n != "freq"),
    "sort": lambda value: _choice(value, ["freq", *MEASURES]),
}

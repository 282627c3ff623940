"""Labelled examples for the classifiers, from a table or from JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from acquisition.languages import Language
from annotation.learning.interface import File, Passage
from workspace.errors import InputError
from workspace.tables import read_table
from workspace.tables.reading import column_key
from workspace.text import decode
from workspace.wording import gettext as _

MAX_FILE_BYTES = 64 * 2**20
MAX_SENTENCE_CHARACTERS = 5_000
TARGET = ("target", "target word", "span", "span text", "expression", "compound")
LABEL = ("label", "relation", "class")
STATEMENT = ("paraphrase", "statement")
COLUMNS = ("sentence", "start", "end", "target index", "modifier", "head")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}]+|\S", regex.V1)


class Example(NamedTuple):
    words: list[str]
    target: list[int]  # the words that the question is about
    statement: str = ""  # for a question such as "does this paraphrase fit?"
    label: str = ""

    @property
    def phrase(self) -> str:
        return " ".join(self.words[at] for at in self.target)


def example_of(passage: Passage, statement: str = "", label: str = "") -> Example:
    found = list(_WORD.finditer(passage["text"]))
    target = [
        at
        for at, word in enumerate(found)
        if any(start < word.end() and word.start() < end for start, end in passage["spans"])
    ]
    return Example([word[0] for word in found], target, statement, label)


def read_examples(file: File, language: Language, labelled: bool = True) -> list[Example]:
    """If they must be `labelled`, a row whose label is empty is left out."""
    examples = []
    for line, record in _records(file, language):
        if labelled and not record.keys() & LABEL:
            raise InputError(_("there is no column “label”"), file.name, line)
        label = _first(record, LABEL)
        if label or not labelled:
            try:
                examples.append(example_from(record)._replace(label=label))
            except InputError as error:
                raise InputError(error.cause, file.name, line) from None
    if not examples:
        raise InputError(_("there are no examples here"), file.name)
    return examples


def _records(file: File, language: Language) -> Iterator[tuple[int, dict[str, str]]]:
    if file.path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(
            _("examples may take at most {most} MB", most=MAX_FILE_BYTES // 2**20), file.name
        )
    data = file.path.read_bytes()
    if not data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        known = [*TARGET, *LABEL, *STATEMENT, *COLUMNS]
        table = read_table(data, file.name, known=known, code_page=language.code_page)
        names: Sequence[str] = [column_key(name) for name in table.columns]
        if not set(names) & set(known) and table.width in (2, 3):
            table = read_table(data, file.name, header=False, code_page=language.code_page)
            names = ["target", "label"] if table.width == 2 else ["modifier", "head", "label"]
        for row in table.rows:
            yield row.line, dict(zip(names, row.cells, strict=True))
        return
    for line, text in enumerate(decode(data, file.name, language.code_page).split("\n"), 1):
        if text.strip():
            try:
                fields = json.loads(text).items()
            except (ValueError, AttributeError, RecursionError):
                raise InputError(_("expected one JSON object a line"), file.name, line) from None
            yield line, {column_key(k): "" if v is None else str(v).strip() for k, v in fields}


def _first(record: dict[str, str], names: Sequence[str]) -> str:
    return next((record[name] for name in names if record.get(name)), "")


def example_from(record: dict[str, str]) -> Example:
    sentence, statement = record.get("sentence", ""), _first(record, STATEMENT)
    target = _first(record, TARGET) or f"{record.get('modifier', '')} {record.get('head', '')}"
    if max(map(len, [sentence, statement, target])) > MAX_SENTENCE_CHARACTERS:
        raise InputError(
            _("a text may have at most {most:,} characters", most=MAX_SENTENCE_CHARACTERS)
        )
    if sentence and (start := _first(record, ["start", "target index"])):
        words, end = sentence.split(), record.get("end") or start
        if not (start.isdecimal() and end.isdecimal() and float(start) <= float(end) < len(words)):
            raise InputError(
                _(
                    "{start} to {end} are not words of this sentence, counting from 0",
                    start=start,
                    end=end,
                )
            )
        return Example(words, list(range(int(start), int(end) + 1)), statement)
    if marks := list(regex.finditer(r"\[\[(.+?)\]\]", sentence)):
        spans = [[mark.start() - 4 * n, mark.end() - 4 * n - 4] for n, mark in enumerate(marks)]
        plain = regex.sub(r"\[\[(.+?)\]\]", r"\1", sentence)
        example = example_of(Passage(text=plain, spans=spans), statement)
        if example.target:
            return example
    wanted = _WORD.findall(target.replace("_", " "))
    if not wanted:
        raise InputError(
            _("give the words in question in a column “target”, or as [[these words]]")
        )
    if not sentence:
        words = target.replace("_", " ").split()
        return Example(words, list(range(len(words))), statement)
    words = _WORD.findall(sentence)
    folded, sought = ([word.casefold() for word in each] for each in (words, wanted))
    for at in range(len(words)):
        if folded[at : at + len(sought)] == sought:
            return Example(words, list(range(at, at + len(sought))), statement)
    raise InputError(
        _("“{target}” is not in the sentence as written: mark it as [[these words]]", target=target)
    )

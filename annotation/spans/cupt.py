"""cupt and CoNLL-U files line by line: reading their spans, and writing others in their place."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from acquisition.readers.sources import Source, Unpacker
from annotation.spans.span import OUTSIDE, UNREAD, Span, codes_of, spans_of
from workspace.errors import InputError
from workspace.text import decode, normalise
from workspace.wording import gettext as _

MWE = "PARSEME:MWE"
CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
HEADER = f"# global.columns = {' '.join(CONLLU)} {MWE}"
BOM = "\ufeff"

_COLUMNS = re.compile(r"\ufeff?#\s*global\.columns\s*=(.*)")
_NOT_A_WORD = re.compile(r"([0-9]{1,6})-([0-9]{1,6})|[0-9]+\.[0-9]+")
# Nearly every line is of a word after its sentence's first, and is dealt with by a shorter way.
_LATER_WORDS = {str(word + 1): word for word in range(1, 1_000)}


@dataclass
class Sentence:
    """`spans` is None where nobody has read the sentence."""

    fields: tuple[str, ...]
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    spans: list[Span] | None = None

    def column(self, name: str) -> list[str]:
        if name not in self.fields:
            return ["_"] * len(self.rows)
        at = self.fields.index(name)
        return [row[at] for row in self.rows]


def sources_of(path: Path, name: str = "") -> Iterator[Source]:
    """A file, or the files packed in it."""

    def refuse(error: InputError) -> None:
        raise error

    with path.open("rb") as stream:
        yield from Unpacker(path.stat().st_size, refuse).sources(stream, name or path.name)


def lines_of(source: Source) -> Iterator[str]:
    """Each line with its own line end."""
    if source.head.startswith((b"\xff\xfe", b"\xfe\xff")):
        yield from io.StringIO(decode(source.read(), source.name))
        return
    ends = "\n" if b"\n" in source.head else "\r"
    text = io.TextIOWrapper(source.stream, "utf-8", newline=ends)
    try:
        yield from text
    except UnicodeDecodeError:
        raise InputError(_("this is not UTF-8 text; save the file as UTF-8"), source.name) from None
    text.detach()


def read_cupt(path: Path) -> Iterator[Sentence]:
    found = False
    for source in sources_of(path):
        for sentence in parse(lines_of(source), source.name):
            found = True
            yield sentence
    if not found:
        raise InputError(_("this file holds no sentences"), path.name)


def parse(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    fields: tuple[str, ...] = ()
    sentence = Sentence(fields)
    tokens: list[tuple[range, str]] = []
    for number, line in enumerate(lines, 1):
        cells = line.rstrip().split("\t")
        if _LATER_WORDS.get(cells[0]) == len(sentence.rows) and len(cells) == len(fields):
            sentence.rows.append(cells)
            sentence.lines.append(number)
            continue
        ends_with_tab = line.rstrip("\r\n").endswith("\t")
        line = line.lstrip(BOM).rstrip()
        if not line or line[0] == "#":
            fields = _declared(line) or fields
            continue
        cells = line.split("\t")
        fields = fields or ((*CONLLU, MWE) if len(cells) > len(CONLLU) else CONLLU)
        if ends_with_tab and fields[len(cells) :] == (MWE,):
            cells.append(UNREAD)
        if len(cells) != len(fields):
            cause = _(
                "expected {count} columns separated by tabs, found {found}",
                count=len(fields),
                found=len(cells),
            )
            raise InputError(cause, name, number)
        if sentence.rows and cells[0].partition("-")[0] == "1":
            yield _with_spans(sentence, tokens, name)
            sentence, tokens = Sentence(fields), []
        if cells[0] == str(len(sentence.rows) + 1):
            sentence.fields = fields
            sentence.rows.append(cells)
            sentence.lines.append(number)
        elif not (other := _NOT_A_WORD.fullmatch(cells[0])):
            cause = _(
                "this word has ID {cells} where {count} was expected",
                cells=cells[0][:40],
                count=len(sentence.rows) + 1,
            )
            raise InputError(cause, name, number)
        elif other[1] and MWE in fields and cells[fields.index(MWE)] not in (OUTSIDE, UNREAD):
            tokens.append((range(int(other[1]) - 1, int(other[2])), cells[fields.index(MWE)]))
    if sentence.rows:
        yield _with_spans(sentence, tokens, name)


def _declared(line: str) -> tuple[str, ...]:
    declared = _COLUMNS.match(line)
    return tuple(declared[1].upper().split()) if declared else ()


def _with_spans(sentence: Sentence, tokens: list[tuple[range, str]], name: str) -> Sentence:
    cells = sentence.column(MWE)
    # A code on a multiword token's own line stands for all its words.
    for words, codes in tokens:
        for word in range(len(cells))[words.start : words.stop]:
            cells[word] = codes if cells[word] in (OUTSIDE, UNREAD) else f"{cells[word]};{codes}"
    try:
        sentence.spans = spans_of(cells)
    except InputError as error:
        raise InputError(error.cause, name, sentence.lines[error.line or 0]) from None
    return sentence


def rewrite(
    lines: Iterable[str], next_spans: Callable[[], Sequence[Span] | None], header: bool = True
) -> Iterator[str]:
    """The lines with a new PARSEME:MWE column, and every other character as it was.

    `next_spans` is called once for each sentence, in order; None leaves it unread.
    """
    fields: tuple[str, ...] = ()
    opening: list[str] | None = []  # held until the first word shows whether a header is needed
    codes: dict[int, str] = {}
    blank, has_words, place = UNREAD, True, 0
    for line in lines:
        word = _LATER_WORDS.get(line.partition("\t")[0])
        appending = has_words and opening is None and not place
        if word and appending and line[-1] == "\n" and line[-2] not in "\t\r\n":
            yield f"{line[:-1]}\t{codes.get(word, blank)}\n"
            continue
        body = line.rstrip("\r\n")
        end = line[len(body) :]
        label = body.partition("\t")[0].lstrip(BOM)
        if not label[:1].isdigit():
            if declared := _declared(body):
                fields = declared
                line = line if MWE in fields else f"{body.rstrip()} {MWE}{end}"
                line = line if header or opening is None else ""
            if opening is None:
                yield line
            else:
                opening.append(line)
            continue
        if opening is not None:
            if not fields:
                fields = (*CONLLU, MWE) if body.count("\t") >= len(CONLLU) else CONLLU
                opening, body = [each.lstrip(BOM) for each in opening], body.lstrip(BOM)
                if header:
                    yield HEADER + (end or "\n")
            yield from opening
            opening, place = None, fields.index(MWE) if MWE in fields else 0
        if has_words and (label == "1" or label.startswith(("1-", "0."))):
            spans, has_words = next_spans(), False
            codes, blank = codes_of(spans or ()), UNREAD if spans is None else OUTSIDE
        cell = blank
        if label.isdigit():
            has_words = True
            cell = codes.get(int(label) - 1, blank) if codes else blank
        if place:
            cells = body.split("\t")
            cells[place : place + 1] = [cell]
            yield "\t".join(cells) + end
        else:
            yield f"{body.rstrip(chr(9))}\t{cell}{end}"


def side_by_side(first: Path, second: Path) -> Iterator[tuple[Sentence, Sentence]]:
    """The sentences of two files of the same text, which must be split into the same words."""
    for number, (one, other) in enumerate(zip_longest(read_cupt(first), read_cupt(second))):
        if one is None or other is None:
            short, long = (first, second) if one is None else (second, first)
            raise InputError(
                _(
                    "this ends after {number:,} sentences; {name} goes on",
                    number=number,
                    name=long.name,
                ),
                str(short),
            )
        ours, theirs = one.column("FORM"), other.column("FORM")
        if ours != theirs:
            for at, (a, b) in enumerate(zip_longest(ours, theirs, fillvalue="")):
                if normalise(a) != normalise(b):
                    a, b = (f"“{w[:40]}”" if w else _("the end of the sentence") for w in (a, b))
                    line = one.lines[min(at, len(ours) - 1)]
                    cause = _(
                        "the words differ: {b} here, {a} on line {line} of {name}",
                        b=b,
                        a=a,
                        line=line,
                        name=first.name,
                    )
                    raise InputError(cause, str(second), other.lines[min(at, len(theirs) - 1)])
        yield one, other

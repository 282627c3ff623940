"""Reading patterns in whichever notation they come."""

import re
from dataclasses import replace

from acquisition.patterns.checks import check_pattern
from acquisition.patterns.cql import parse_cql
from acquisition.patterns.syntax import Pattern, PatternError, walk
from workspace.errors import InputError
from workspace.wording import gettext as _

MAX_PATTERNS = 1_000

_XML = re.compile(r"\s*<(\?xml|!|pat)")
_DECLARED_TEXTUAL = re.compile(r'filetype="?TextualPattern')
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
# What CQL never has outside quotes.
_TEXTUAL_ONLY = re.compile(r"\{\s*(id|repeat|ignore)=|\b(seq|either)\(|~/|≈≈|\b(syndep|surface)=")
_TEXTUAL_BARE = re.compile(r"""\b(lemma|pos)!?=(?!\w+\.[a-z])\w|^[\w\s()|-]+$""")


def parse_patterns(
    text: str, name: str | None = None, order: tuple[str, ...] = ()
) -> list[Pattern]:
    """One CQL pattern or, given a file's `name`, its contents: one pattern a line, or XML.

    mwetoolkit's XML and the telltale forms of its textual notation are recognised in both.
    `order` is the output order of the patterns that have its labels and no order of their own.
    """
    if _XML.match(text):
        from acquisition.patterns.mwetoolkit import parse_xml_patterns

        patterns = parse_xml_patterns(text, name or "the pattern")
    else:
        lines: list[tuple[int | None, str]] = [(None, text)]
        if name is not None:
            numbered = enumerate(text.splitlines(), 1)
            lines = [(n, line) for n, line in numbered if line.strip()[:1] not in ("", "#")]
        signs = (_TEXTUAL_ONLY, _TEXTUAL_BARE) if name else (_TEXTUAL_ONLY,)
        textual = _DECLARED_TEXTUAL.search(text) or any(
            sign.search(_QUOTED.sub('""', line)) for _, line in lines for sign in signs
        )
        patterns = [_parse_line(line, name, number, bool(textual)) for number, line in lines]
    if not 0 < len(patterns) <= MAX_PATTERNS:
        cause = _(
            "expected 1 to {most:,} patterns, found {count:,}",
            most=MAX_PATTERNS,
            count=len(patterns),
        )
        raise InputError(cause, name, field="patterns")
    for pattern in patterns:
        try:
            check_pattern(pattern)
        except PatternError as error:
            error.file, error.line = name, pattern.line
            raise
    return [_ordered(pattern, order) for pattern in patterns]


def _parse_line(line: str, name: str | None, number: int | None, textual: bool) -> Pattern:
    try:
        if textual:
            from acquisition.patterns.mwetoolkit import parse_textual

            return replace(parse_textual(line), line=number)
        return replace(parse_cql(line), line=number)
    except PatternError as error:
        error.file, error.line = name, number
        raise


def labels_of(pattern: Pattern) -> set[str]:
    return {name for part in walk(pattern) if (name := getattr(part, "name", None))}


def _ordered(pattern: Pattern, order: tuple[str, ...]) -> Pattern:
    applies = not pattern.order and labels_of(pattern) & set(order)
    return replace(pattern, order=order) if applies else pattern

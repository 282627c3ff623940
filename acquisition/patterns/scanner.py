"""What the parsers of one-line notations share: a place in the text, and errors pointing there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from acquisition.patterns.syntax import MAX_NESTING, MAX_PATTERN_CHARACTERS, PatternError
from workspace.wording import gettext as _


class Scanner:
    def __init__(self, source: str) -> None:
        if len(source) > MAX_PATTERN_CHARACTERS:
            raise PatternError(
                _("a pattern may have at most {most:,} characters", most=MAX_PATTERN_CHARACTERS)
            )
        self.source, self.at, self._depth = source, 0, 0

    @property
    def column(self) -> int:
        """Where the next thing stands, from 1."""
        while self.source[self.at : self.at + 1].isspace():
            self.at += 1
        return self.at + 1

    def sees(self, regex: str) -> re.Match[str] | None:
        return re.compile(regex).match(self.source, self.column - 1)

    def takes(self, regex: str) -> re.Match[str] | None:
        if found := self.sees(regex):
            self.at = found.end()
        return found

    def error(self, problem: str, suggestion: str = "", column: int | None = None) -> PatternError:
        return PatternError(problem, self.source, column or self.column, suggestion)

    def unexpected(self, wanted: str, suggestion: str = "") -> PatternError:
        found = self.sees(r"\w+|.")
        instead = f"found “{found[0]}”" if found else _("the pattern ends here")
        return self.error(
            _("expected {wanted}, but {instead}", wanted=wanted, instead=instead), suggestion
        )

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.error(_("a pattern may be nested at most {most} deep", most=MAX_NESTING))
        yield
        self._depth -= 1

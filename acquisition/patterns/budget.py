"""Limits on the work that a pattern may cause."""

from acquisition.patterns.syntax import PatternError
from workspace.wording import gettext as _

# For each word searched: how many word tests may be made, and how many matched words kept.
MAX_TESTS_A_WORD = 300
MAX_MATCHED_A_WORD = 40
# A step costs this many tests even if few words take it.
STEP_COST = 1_500
MAX_STEPS = 100_000
# A small corpus gets the allowance of one with this many words.
LEAST_WORDS = 200_000


def explosion(source: str = "") -> PatternError:
    return PatternError(
        _("this pattern can match in too many ways"),
        source,
        suggestion=_(
            "Give each gap and repeat a small limit, such as []{0,3} for []*, or test its words "
            "more narrowly"
        ),
    )


class Budget:
    def __init__(self, words: int, source: str, least_words: int = LEAST_WORDS) -> None:
        self.source, self._steps = source, MAX_STEPS
        self._tests = MAX_TESTS_A_WORD * max(words, least_words)
        self._matched = MAX_MATCHED_A_WORD * max(words, least_words)

    def step(self, tests: int) -> None:
        self._tests -= tests + STEP_COST
        self._steps -= 1
        if self._tests < 0 or self._steps < 0:
            raise explosion(self.source)

    def keep(self, words: int) -> None:
        self._matched -= words
        if self._matched < 0:
            raise explosion(self.source)

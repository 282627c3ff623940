"""How well two people agree on the spans, or on the parse, of the same sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from annotation.agreement.coefficients import cohen_kappa
from annotation.spans.span import Span
from workspace.wording import gettext_noop

# The attributes of a SpanAgreement that are sums over sentences.
COUNTS = (
    *("sentences", "verbs", "words", "both", "first_only", "second_only"),
    *("shared_words", "marked_words", "verbless"),
)


class SpanAgreement:
    """Counts over the sentences that both have read."""

    def __init__(self) -> None:
        self.sentences = self.verbs = self.words = 0
        self.both = self.first_only = self.second_only = 0
        self.shared_words = self.marked_words = 0
        self.verbless = 0
        self.categories: Counter[tuple[str, str]] = Counter()

    def add(self, first: Sequence[Span], second: Sequence[Span], tags: Sequence[str]) -> None:
        """`tags` holds each word's universal tag."""
        one, other = dict(first), dict(second)
        self.sentences += 1
        self.verbs += tags.count("VERB")
        self.words += len(tags) - tags.count("PUNCT")
        shared = one.keys() & other.keys()
        self.both += len(shared)
        self.first_only += len(one) - len(shared)
        self.second_only += len(other) - len(shared)
        self.categories.update((one[words], other[words]) for words in shared)
        ours, theirs = ({word for words in spans for word in words} for spans in (one, other))
        self.shared_words += len(ours & theirs)
        self.marked_words += len(ours) + len(theirs)
        self.verbless += sum(
            all(tags[word] not in ("VERB", "AUX") for word in words) for words in one | other
        )

    def figures(self) -> dict[str, Any]:
        """An undefined figure is None. Kappa needs a number of chances to mark a span: the verbs
        if nearly all spans are verbal, and otherwise the words."""
        a, b, c = self.both, self.first_only, self.second_only
        verbal = self.verbs > 0 and self.verbless <= (a + b + c) / 5
        chances = self.verbs if verbal else self.words
        table = {("y", "y"): a, ("y", "n"): b, ("n", "y"): c}
        table["n", "n"] = max(0, chances - a - b - c)
        return {
            "sentences": self.sentences,
            "both": a,
            "first_only": b,
            "second_only": c,
            "f_span": _share(2 * a, 2 * a + b + c),
            "f_token": _share(2 * self.shared_words, self.marked_words),
            "kappa_span": kappa_of(table),
            "kappa_category": kappa_of(self.categories),
            "chances": chances,
            "chances_are": gettext_noop("verbs") if verbal else gettext_noop("words"),
        }


class ParseAgreement:
    """Punctuation is left out."""

    def __init__(self) -> None:
        self.sentences = self.same_head = self.same_both = 0
        self.labels: Counter[tuple[str, str]] = Counter()

    def add(self, first: tuple[str, str], second: tuple[str, str]) -> None:
        """One word's head and label in each parse."""
        self.same_head += first[0] == second[0]
        self.same_both += first == second
        self.labels[first[1], second[1]] += 1

    def figures(self) -> dict[str, Any]:
        words = self.labels.total()
        return {
            "sentences": self.sentences,
            "words": words,
            "las": _share(self.same_both, words),
            "uas": _share(self.same_head, words),
            "kappa_label": kappa_of(self.labels),
        }


def kappa_of(cells: Mapping[tuple[str, str], int]) -> float | None:
    """Cohen's kappa, from how often each pair of labels was given."""
    places = {label: at for at, label in enumerate({label for pair in cells for label in pair})}
    table = np.zeros((len(places), len(places)), np.int64)
    for (one, other), count in cells.items():
        table[places[one], places[other]] = count
    kappa = float(cohen_kappa(table)[0]) if table.any() else np.nan
    return None if np.isnan(kappa) else kappa


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None

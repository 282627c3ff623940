"""Spans as annotators send them: {"spans": [{"words": [2, 5], "category": "VID"}]}.

Here, as in cupt and all JSON, words are numbered from 1.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from annotation.spans.span import Span, as_category
from workspace.errors import InputError
from workspace.wording import gettext as _

SPANS = "spans"
MAX_SPANS = 200
MAX_CATEGORIES = 28
MAX_CATEGORY_LENGTH = 40
PARSEME_CATEGORIES = ("VID", "LVC.full", "LVC.cause", "VPC.full", "VPC.semi", "IRV", "IAV", "MVC")


def spans_in(answers: Mapping[str, Any] | None) -> list[Span]:
    given = (answers or {}).get(SPANS, ())
    return [Span(tuple(word - 1 for word in each["words"]), each["category"]) for each in given]


def as_answers(spans: Iterable[Span]) -> dict[str, Any]:
    """In one order, so that equal answers are equal."""
    return {
        SPANS: [
            {"words": [word + 1 for word in span.words], "category": span.category}
            for span in sorted(spans)
        ]
    }


def checked_spans(answers: Mapping[str, Any], length: int, categories: Sequence[str]) -> list[Span]:
    given = answers.get(SPANS, [])
    if answers.keys() - {SPANS} or not isinstance(given, list) or len(given) > MAX_SPANS:
        _refuse(_("The answer on a sentence is “spans”, a list of up to {most}.", most=MAX_SPANS))
    spans: dict[tuple[int, ...], str] = {}
    for each in given:
        words = each.get("words") if isinstance(each, dict) else None
        if not (words and isinstance(words, list)) or not all(
            type(word) is int and 1 <= word <= length for word in words
        ):
            _refuse(_("A span needs “words”: numbers from 1 to {length}.", length=length))
        if each.get("category") not in categories:
            _refuse(_("A span needs a “category”: one of {names}.", names=", ".join(categories)))
        places = tuple(sorted({word - 1 for word in words}))
        if spans.setdefault(places, each["category"]) != each["category"]:
            _refuse(_("The same words are marked twice, with different categories."))
    return [Span(*each) for each in spans.items()]


def checked_categories(names: Iterable[str]) -> list[str]:
    categories = list(dict.fromkeys(as_category(name) for name in names if name.strip()))
    if len(categories) > MAX_CATEGORIES or any(len(c) > MAX_CATEGORY_LENGTH for c in categories):
        cause = _(
            "Give up to {most} categories of {longest} characters.",
            most=MAX_CATEGORIES,
            longest=MAX_CATEGORY_LENGTH,
        )
        raise InputError(cause, field="categories")
    return categories or list(PARSEME_CATEGORIES)


def by_majority(votes: Sequence[Sequence[Span]]) -> list[Span] | None:
    """The spans that most have marked, or None if there is a tie on words or on a category."""
    marks = Counter(span.words for spans in votes for span in spans)
    if any(2 * count == len(votes) for count in marks.values()):
        return None
    chosen = []
    for words in (words for words, count in marks.items() if 2 * count > len(votes)):
        ranked = Counter(s for spans in votes for s in spans if s.words == words).most_common(2)
        if len(ranked) == 2 and ranked[0][1] == ranked[1][1]:
            return None
        chosen.append(ranked[0][0])
    return chosen


def _refuse(cause: str) -> NoReturn:
    raise InputError(cause, field="answers")

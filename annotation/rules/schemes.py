"""A scheme: the labels an annotator chooses among, and the extra questions that follow."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any, NoReturn

from workspace.errors import InputError
from workspace.wording import gettext as _

Answers = dict[str, Any]

MAX_LABELS = 50
MAX_QUESTIONS = 50
MAX_NAME = 60
MAX_TEXT = 2000
# The judging screen keeps these letters for skip, undo, comment, flag, more, guidelines and so on.
RESERVED_KEYS = "sucfmglh"
FREE_KEYS = "1234567890" + "".join(c for c in "qwertyiopadjkzxvbn" if c not in RESERVED_KEYS)
QUESTION_TYPES = ("choice", "scale", "text")
# The name under which a question's condition refers to the label.
LABEL = "label"
# The answer that holds the true extent of an expression that was only a part of one.
BOUNDARIES = "boundaries"


@dataclass(frozen=True)
class Label:
    name: str
    key: str = ""
    admits: bool = False
    weight: float | None = None
    description: str = ""
    asks_boundaries: bool = False


@dataclass(frozen=True)
class Question:
    """Asked only if each earlier question named in `when` got one of the answers listed there."""

    name: str
    prompt: str = ""
    type: str = "choice"
    options: list[str] = field(default_factory=list)
    low: int = 1
    high: int = 5
    required: bool = True
    when: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def choices(self) -> Sequence[Any]:
        return range(self.low, self.high + 1) if self.type == "scale" else self.options

    def applies(self, given: Mapping[str, Any]) -> bool:
        return all(given.get(name) in wanted for name, wanted in self.when.items())


@dataclass(frozen=True)
class Scheme:
    labels: list[Label]
    questions: list[Question] = field(default_factory=list)
    ordinal: bool = False
    prompt: str = ""

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Scheme":
        """Rebuild a scheme that `checked` has passed."""
        labels = [Label(**label) for label in data["labels"]]
        questions = [Question(**question) for question in data.get("questions", [])]
        return cls(labels, questions, data.get("ordinal", False), data.get("prompt", ""))

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def admitting(self) -> list[str]:
        return [label.name for label in self.labels if label.admits]

    @cached_property
    def names(self) -> list[str]:
        return [label.name for label in self.labels]

    @property
    def values(self) -> list[float] | None:
        return scale_values(self.names) if self.ordinal else None

    @property
    def fingerprint(self) -> str:
        """Equal for schemes that ask the same thing, whatever their keys and order."""
        asked = [sorted(map(str.casefold, self.names)), sorted(q.name for q in self.questions)]
        return hashlib.sha256(json.dumps([asked, self.prompt]).encode()).hexdigest()[:32]

    def label(self, name: str) -> Label:
        for label in self.labels:
            if label.name.casefold() == name.strip().casefold():
                return label
        raise InputError(
            _("“{name}” is not a label here. Use {names}.", name=name, names=_either(self.names)),
            field="label",
        )

    def checked_answers(self, label: Label, answers: Answers, *, complete: bool = True) -> Answers:
        """The answers to the questions that this label leads to; any other is an error."""
        given: Answers = {LABEL: label.name}
        for question in self.questions:
            value = answers.get(question.name)
            if not question.applies(given):
                continue
            if value is not None and value != "":
                given[question.name] = _checked_answer(question, value)
            elif question.required and complete:
                _refuse(_("The question “{name}” needs an answer.", name=question.name), "answers")
        if label.asks_boundaries and answers.get(BOUNDARIES):
            question = Question(BOUNDARIES, type="text")
            given[BOUNDARIES] = _checked_answer(question, answers[BOUNDARIES])
        del given[LABEL]
        for name, value in answers.items():
            if name not in given and value is not None and value != "":
                _refuse(_("“{name}” is not asked after these answers.", name=name), "answers")
        return given

    def relevant(self, label: Label, answers: Answers) -> Answers:
        """Those of the answers that this label leads to."""
        given: Answers = {LABEL: label.name}
        for question in self.questions:
            if question.applies(given) and answers.get(question.name) not in (None, ""):
                given[question.name] = answers[question.name]
        del given[LABEL]
        return given

    def merged_answers(self, answers: Iterable[Answers]) -> Answers:
        """What several annotators said: a clear favourite, a mean, or each distinct text."""
        answers = list(answers)
        merged: Answers = {}
        for question in [*self.questions, Question(BOUNDARIES, type="text")]:
            given = [each[question.name] for each in answers if question.name in each]
            if not given:
                continue
            ranked = Counter(given).most_common(2)
            if question.type == "text":
                merged[question.name] = "; ".join(dict.fromkeys(given))
            elif question.type == "scale":
                merged[question.name] = fmean(given)
            elif len(ranked) == 1 or ranked[0][1] > ranked[1][1]:
                merged[question.name] = ranked[0][0]
        return merged


def numbers(names: Sequence[str]) -> list[float] | None:
    try:
        values = [float(name.replace(",", ".")) for name in names]
    except ValueError:
        return None
    return values if all(map(math.isfinite, values)) else None


def scale_values(names: Sequence[str]) -> list[float]:
    """Where labels lie on their scale: at their numbers, or else evenly spaced."""
    return numbers(names) or [float(n) for n in range(1, len(names) + 1)]


def checked(scheme: Scheme) -> Scheme:
    """The scheme with a key for every label, or an error that says what is wrong with it."""
    labels = [replace(x, name=x.name.strip(), key=x.key.lower()) for x in scheme.labels]
    if not 2 <= len(labels) <= MAX_LABELS:
        _refuse(_("A scheme needs between 2 and {most} labels.", most=MAX_LABELS), "labels")
    _check_names([label.name for label in labels], "label", "labels")
    keys = [label.key for label in labels if label.key]
    for key in keys:
        if len(key) != 1 or not key.isalnum() or key in RESERVED_KEYS:
            taken = ", ".join(RESERVED_KEYS)
            _refuse(
                _(
                    "“{key}” cannot be a key. Use a digit, or a letter other than {taken}.",
                    key=key,
                    taken=taken,
                ),
                "labels",
            )
        if keys.count(key) > 1:
            _refuse(_("Two labels have the key “{key}”.", key=key), "labels")
    # A label that is a digit is typed as that digit.
    own = {x.name for x in labels if x.name in set("0123456789") and not x.key} - set(keys)
    free = (key for key in FREE_KEYS if key not in keys and key not in own)
    labels = [
        replace(x, key=x.key or (x.name if x.name in own else next(free, ""))) for x in labels
    ]
    _check_questions(scheme.questions, [label.name for label in labels])
    return replace(scheme, labels=labels)


def _check_questions(questions: Sequence[Question], labels: Sequence[str]) -> None:
    if len(questions) > MAX_QUESTIONS:
        _refuse(_("A scheme can have at most {most} questions.", most=MAX_QUESTIONS))
    _check_names([question.name for question in questions], "question", "questions")
    earlier: dict[str, Sequence[Any]] = {LABEL: labels}
    for question in questions:
        name = question.name
        if name in (LABEL, BOUNDARIES):
            _refuse(
                _("“{name}” is kept for the scheme’s own use. Rename that question.", name=name)
            )
        if question.type not in QUESTION_TYPES:
            _refuse(
                _(
                    "The type of “{name}” must be {question_types}.",
                    name=name,
                    question_types=_either(QUESTION_TYPES),
                )
            )
        if question.type != "text" and not 2 <= len(question.choices) <= MAX_LABELS:
            _refuse(
                _(
                    "“{name}” needs between 2 and {most} possible answers.",
                    name=name,
                    most=MAX_LABELS,
                )
            )
        _check_names(question.options, "option", "questions")
        for other, wanted in question.when.items():
            if other not in earlier:
                _refuse(
                    _(
                        "“{name}” depends on “{other}”, which is not an earlier choice or scale.",
                        name=name,
                        other=other,
                    )
                )
            if not wanted or any(value not in earlier[other] for value in wanted):
                _refuse(
                    _(
                        "“{name}” must depend on answers of “{other}”: {earlier}.",
                        name=name,
                        other=other,
                        earlier=_either(earlier[other]),
                    )
                )
        if question.type != "text":
            earlier[name] = question.choices


def _check_names(names: Sequence[str], what: str, where: str) -> None:
    for name, times in Counter(name.casefold() for name in names).items():
        if not 0 < len(name) <= MAX_NAME:
            _refuse(
                _(
                    "Each {what} needs a name of at most {most} characters.",
                    what=what,
                    most=MAX_NAME,
                ),
                where,
            )
        if times > 1:
            _refuse(_("The {what} “{name}” is given twice.", what=what, name=name), where)


def _checked_answer(question: Question, value: Any) -> Any:
    if question.type == "text":
        if not isinstance(value, str) or len(value) > MAX_TEXT or "\0" in value:
            _refuse(
                _(
                    "“{name}” takes text of up to {most} characters.",
                    name=question.name,
                    most=MAX_TEXT,
                ),
                "answers",
            )
        return value.strip()
    if isinstance(value, bool) or value not in question.choices:
        _refuse(
            _("“{name}” takes {choices}.", name=question.name, choices=_either(question.choices)),
            "answers",
        )
    return value


def _either(choices: Sequence[Any]) -> str:
    *others, last = [f"“{choice}”" for choice in choices]
    return _("{names} or {last}", names=", ".join(others), last=last) if others else last


def _refuse(cause: str, where: str = "questions") -> NoReturn:
    raise InputError(cause, field=where)

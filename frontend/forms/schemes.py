"""The editor of a scheme's labels and extra questions."""

import re
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.rules.schemes import MAX_LABELS, MAX_QUESTIONS, Label, Question
from annotation.rules.templates import TEMPLATES
from workspace.errors import InputError

_RANGE = re.compile(r"(-?\d{1,3})\s*(?:-|–|to)\s*(-?\d{1,3})")


class Row(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.required = False
            field.widget.attrs["aria-label"] = field.label


class LabelForm(Row):
    name = forms.CharField(label=_("Label"))
    key = forms.CharField(label=_("Key"), max_length=1)
    description = forms.CharField(label=_("Meaning"), max_length=200)
    weight = forms.FloatField(label=_("Weight"))
    admits = forms.BooleanField(label=_("Admits"))
    asks_boundaries = forms.BooleanField(label=_("Correctable"))


class QuestionForm(Row):
    name = forms.CharField(label=_("Short name"))
    prompt = forms.CharField(label=_("Question"), max_length=200)
    options = forms.CharField(
        label=_("Answers"), widget=forms.TextInput({"placeholder": _("a, b, c   or   1-5")})
    )
    after = forms.CharField(
        label=_("Only after"), widget=forms.TextInput({"placeholder": _("label, or a short name")})
    )
    was = forms.CharField(label=_("…was one of"))
    optional = forms.BooleanField(label=_("Optional"))


class Rows(forms.BaseFormSet[Any]):
    @property
    def filled(self) -> list[dict[str, Any]]:
        return [row for row in self.cleaned_data if row.get("name") or row.get("prompt")]

    def labels(self) -> list[Label]:
        if not self.filled:
            raise InputError(str(_("Name at least two labels, or choose a ready-made scheme.")))
        return [Label(**row) for row in self.filled]

    def questions(self) -> list[Question]:
        found: dict[str, Question] = {}
        questions = []
        for row in self.filled:
            earlier = found.get(row["after"])
            known = {str(choice): choice for choice in earlier.choices} if earlier else {}
            wanted = [known.get(answer, answer) for answer in _split(row["was"])]
            when = {row["after"] or "label": wanted} if row["after"] or wanted else {}
            shape = _shape(row["options"])
            question = Question(
                row["name"], row["prompt"], required=not row["optional"], when=when, **shape
            )
            found[question.name] = question
            questions.append(question)
        return questions


LabelFormSet: Any = forms.formset_factory(LabelForm, Rows, extra=3, max_num=MAX_LABELS)
QuestionFormSet: Any = forms.formset_factory(QuestionForm, Rows, extra=0, max_num=MAX_QUESTIONS)


def template_rows() -> dict[str, dict[str, Any]]:
    """Each ready-made scheme as the editor's rows."""
    return {
        name: {
            "prompt": scheme.prompt,
            "ordinal": scheme.ordinal,
            "rule": rule,
            "labels": [asdict(label) for label in scheme.labels],
            "questions": [_question_row(question) for question in scheme.questions],
        }
        for name, (_title, scheme, rule) in TEMPLATES.items()
    }


def _question_row(question: Question) -> dict[str, Any]:
    after, was = next(iter(question.when.items()), ("", []))
    scale = f"{question.low}-{question.high}" if question.type == "scale" else ""
    return {
        "name": question.name,
        "prompt": question.prompt,
        "options": scale or ", ".join(question.options),
        "after": after,
        "was": ", ".join(map(str, was)),
        "optional": not question.required,
    }


def _shape(answers: str) -> dict[str, Any]:
    if scale := _RANGE.fullmatch(answers):
        return {"type": "scale", "low": int(scale[1]), "high": int(scale[2])}
    return {"type": "choice", "options": _split(answers)} if answers else {"type": "text"}


def _split(text: str) -> list[str]:
    return [part.strip() for part in re.split("[,;]", text) if part.strip()]

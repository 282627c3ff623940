from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from acquisition.collocations import matrix, sketch
from acquisition.models import WordList
from annotation.services.evaluation import campaigns_with_decisions
from workspace.models import Member, Project


class CountTableForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        required=False,
        help_text=_("A short one: with “web”, a run gets the columns freq_web and pmi_web."),
    )
    words = forms.IntegerField(
        label=_("Words in the text that was counted"),
        required=False,
        help_text=_("By default, what a file of totals says, or else the sum of the single words."),
    )


class QueryForm(forms.Form):
    """A form in the address, whose empty fields leave the service its defaults."""

    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}


def _number(label: Any, default: int, **options: Any) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": default})
    return forms.IntegerField(label=label, required=False, widget=widget, **options)


class EvaluationForm(QueryForm):
    against = forms.ChoiceField(label=_("Compare with"), required=False)
    attested = _number(
        _("Count only entries that occur this often"),
        0,
        min_value=0,
        help_text=_("No run can find what its corpus lacks. With 1, recall is of what is there."),
    )
    lemmatise = forms.BooleanField(
        label=_("Lemmatise the candidates too"),
        required=False,
        help_text=_("For a run by word forms: “stem cells” then meets the entry “stem cell”."),
    )

    def __init__(self, member: Member, data: QueryDict) -> None:
        super().__init__(data)
        lists = member.project.word_lists.filter(ready=True, kind=WordList.Kind.GOLD)
        groups = {
            _("Gold lists"): [
                (f"word_list-{each.pk}", each.name) for each in lists.order_by("-pk")
            ],
            _("Campaigns' decisions"): [
                (f"campaign-{each.pk}", each.name) for each in campaigns_with_decisions(member)
            ],
        }
        self.choices = [(title, group) for title, group in groups.items() if group]
        self.fields["against"].choices = self.choices  # type: ignore[attr-defined]

    def arguments(self) -> dict[str, Any]:
        arguments = super().arguments()
        kind, number = arguments.pop("against", self.choices[0][1][0][0]).split("-")
        return {**arguments, kind: int(number)}


class MatrixForm(QueryForm):
    patterns = forms.CharField(
        label=_("Patterns"),
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "make N\ntake N", "dir": "auto"}),
        help_text=_("One a line. By default, those that the most nouns stand in."),
    )
    columns = _number(_("Number of patterns"), matrix.DEFAULT_PATTERNS, min_value=1)
    accepted = _number(_("A noun accepts a pattern from"), matrix.DEFAULT_ACCEPTED, min_value=1)
    slot = forms.ChoiceField(
        label=_("Of two nouns, N is"),
        required=False,
        choices=[("", _("the last")), ("first", _("the first"))],
    )
    counts = forms.ChoiceField(label=_("Counts"), required=False)

    def __init__(self, count_columns: list[str], data: QueryDict) -> None:
        super().__init__(data)
        choices = [("", _("The run's")), *((name, name) for name in count_columns)]
        self.fields["counts"].choices = choices  # type: ignore[attr-defined]
        if not count_columns:
            del self.fields["counts"]

    def clean_patterns(self) -> list[str]:
        return [line for line in self.cleaned_data["patterns"].splitlines() if line.strip()]


class SketchForm(QueryForm):
    lemma = forms.CharField(
        label=_("Word"), required=False, widget=forms.TextInput({"autofocus": True, "dir": "auto"})
    )
    corpus = forms.TypedChoiceField(label=_("In"), required=False, coerce=int)
    pos = forms.CharField(required=False, widget=forms.HiddenInput)
    min_freq = _number(_("Minimum count"), sketch.DEFAULT_MIN_FREQ, min_value=1)
    top = _number(_("Collocates for each relation"), sketch.DEFAULT_TOP, min_value=1)

    def __init__(self, project: Project, data: QueryDict) -> None:
        super().__init__(data)
        self.corpora = list(project.corpora.filter(ready=True).values_list("pk", "name"))
        choices = [("", _("All corpora")), *self.corpora]
        self.fields["corpus"].choices = choices  # type: ignore[attr-defined]

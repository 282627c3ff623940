"""Choosing the text in which to find expressions."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.kinds.sentences import SENTENCE
from workspace.models import Project


class TextForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Paste a text"), widget=forms.Textarea({"rows": 6, "dir": "auto"})
    )


class CorpusForm(forms.Form):
    corpus = forms.TypedChoiceField(label=gettext_lazy("Corpus"), coerce=int)
    teacher = forms.ChoiceField(
        label=gettext_lazy("Learn from"),
        required=False,
        help_text=gettext_lazy(
            "Annotated text teaches which matches are real, and finds expressions that the "
            "lexicon lacks."
        ),
    )

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        fields: dict[str, Any] = self.fields
        corpora = list(project.corpora.filter(ready=True).order_by("-pk"))
        fields["corpus"].choices = [(corpus.pk, corpus.name) for corpus in corpora]
        campaigns = project.campaigns.filter(kind=SENTENCE)
        teachers = [(f"train_campaign:{each.pk}", each.name) for each in campaigns]
        teachers += [(f"train_corpus:{c.pk}", c.name) for c in corpora if "mwe" in c.layers]
        fields["teacher"].choices = [("", _("Nothing: use the lexicon alone")), *teachers]
        self.is_usable = bool(corpora)
        if not teachers:
            del fields["teacher"]

    def arguments(self) -> dict[str, int]:
        name, _colon, number = self.cleaned_data.get("teacher", "").partition(":")
        return {"corpus": self.cleaned_data["corpus"], **({name: int(number)} if name else {})}

"""Choosing the text in which to find expressions."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from acquisition.languages import get_language
from annotation.kinds.sentences import SENTENCE
from annotation.learning.services.toolbox import toolbox_of
from workspace.models import Ability, Member


class IdentifyForm(forms.Form):
    """One form with two buttons, so that both a text and a corpus can learn from a teacher."""

    text = forms.CharField(
        label=gettext_lazy("Paste a text"),
        required=False,
        widget=forms.Textarea({"rows": 6}),
    )
    corpus = forms.TypedChoiceField(
        label=gettext_lazy("Or a whole corpus"),
        coerce=int,
        required=False,
        widget=forms.Select({"form": "identify"}),
    )
    teacher = forms.ChoiceField(
        label=gettext_lazy("Learn from"),
        required=False,
        help_text=gettext_lazy(
            "Annotated text teaches which matches are real, and finds expressions that the "
            "lexicon lacks."
        ),
    )
    use_encoder = forms.BooleanField(
        label=gettext_lazy("In learning, use the project’s encoder too (slower)"), required=False
    )

    def __init__(self, by: Member, **options: Any) -> None:
        super().__init__(**options)
        fields: dict[str, Any] = self.fields
        language = get_language(by.project.language)
        fields["text"].widget.attrs |= {"lang": language.code, "dir": language.direction}
        corpora, teachers = [], []
        if by.can[Ability.CURATE]:
            corpora = list(by.project.corpora.filter(ready=True).order_by("-pk"))
            campaigns = by.project.campaigns.filter(kind=SENTENCE)
            teachers = [(f"train_campaign:{each.pk}", each.name) for each in campaigns]
            teachers += [(f"train_corpus:{c.pk}", c.name) for c in corpora if "mwe" in c.layers]
        fields["corpus"].choices = [(corpus.pk, corpus.name) for corpus in corpora]
        fields["teacher"].choices = [("", _("Nothing: use the lexicon alone")), *teachers]
        if teachers:
            fields["corpus"].help_text = _("“Learn from” holds for it too.")
        if not corpora:
            del fields["corpus"]
        if not teachers:
            del fields["teacher"]
        if not (teachers and toolbox_of(by.project).encoder):
            del fields["use_encoder"]

    def learning(self) -> dict[str, Any]:
        """The service's arguments that say how to learn; none for the lexicon alone."""
        name, _colon, number = self.cleaned_data.get("teacher", "").partition(":")
        use_encoder = self.cleaned_data.get("use_encoder", False)
        return {name: int(number), "use_encoder": use_encoder} if name else {}

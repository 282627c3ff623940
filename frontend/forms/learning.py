"""Forms for the ranker and for studies. The services check what is sent."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import Model
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotation.learning.catalogue import COMPOSITIONS, TOOLS
from annotation.learning.encoder import LARGER_ENCODER, SUGGESTED_ENCODER
from frontend.labels import choices_from


class RowChoice(forms.TypedChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(coerce=int, empty_value=None, **options)


class RowsForm(forms.Form):
    """A form whose `RowChoice` fields are given their rows by name."""

    def __init__(self, rows: dict[str, Iterable[Model]], **arguments: Any) -> None:
        super().__init__(**arguments)
        for name, listed in rows.items():
            field = self.fields[name]
            assert isinstance(field, RowChoice)
            nothing = [] if field.required else [("", _("None"))]
            field.choices = [*nothing, *((row.pk, str(row)) for row in listed)]


class GoldForm(RowsForm):
    gold = RowChoice(
        label=_("Learn from a gold list too"),
        required=False,
        help_text=_("Candidates that it lacks count as bad, unless they were judged good."),
    )


class BorrowingForm(RowsForm):
    from_run = RowChoice(label=_("Apply the ranker of another run"), required=False)
    file = forms.FileField(
        label=_("Or one that was exported"),
        required=False,
        help_text=_("It ranks until this run’s own ranker is better."),
    )


class ToolboxForm(forms.Form):
    tools = forms.MultipleChoiceField(
        label=_("Switched on in this project"),
        choices=choices_from(TOOLS),
        required=False,
        widget=forms.CheckboxSelectMultiple(attrs={"class": "choices"}),
    )
    use_encoder = forms.BooleanField(
        label=_("Use a pretrained encoder"),
        required=False,
        help_text=_(
            "It improves the ranker, and probing and relations need it. The server downloads it "
            "once from Hugging Face; none of your text is sent there."
        ),
    )
    encoder = forms.CharField(
        label=_("Encoder"),
        max_length=500,
        required=False,
        help_text=format_lazy(
            _(
                "For English: {small} (90 MB), or {large} (440 MB), which is slower and better at "
                "meaning. The site’s administrator can name another ONNX model, or a folder."
            ),
            small=SUGGESTED_ENCODER,
            large=LARGER_ENCODER,
        ),
    )

    def arguments(self) -> dict[str, Any]:
        data = self.cleaned_data
        encoder = (data["encoder"] or SUGGESTED_ENCODER) if data["use_encoder"] else ""
        return {"tools": data["tools"], "encoder": encoder}


class MeaningForm(forms.Form):
    use_encoder = forms.BooleanField(
        label=_("Use the project’s encoder, not vectors trained on the corpus"), required=False
    )
    composition = forms.ChoiceField(
        label=_("Composition"),
        choices=[
            ("", _("The best for these vectors and this language")),
            *choices_from(COMPOSITIONS),
        ],
        required=False,
    )


class ParallelForm(forms.Form):
    source = forms.FileField(
        label=_("The text in the project’s language, or a TMX file"),
        help_text=_("A sentence a line, or CoNLL-U."),
    )
    target = forms.FileField(
        label=_("Its translation"), required=False, help_text=_("Line for line. Not for TMX.")
    )
    target_language = forms.CharField(
        label=_("Language of the translation"),
        required=False,
        help_text=_("Its code, such as fr. By default it is recognised."),
    )
    alignments = forms.FileField(
        label=_("Word alignments"),
        required=False,
        help_text=_("Links such as 0-0 1-2, a line for each pair. By default they are learnt."),
    )


class ClassifierForm(RowsForm):
    question = forms.CharField(
        label=_("The question"),
        required=False,
        max_length=200,
        help_text=_("Such as: Literal here?"),
    )
    examples = forms.FileField(label=_("Labelled examples"), required=False)
    campaign = RowChoice(label=_("Or the decisions of a campaign"), required=False)
    field = forms.CharField(
        label=_("The campaign’s question to learn"),
        required=False,
        help_text=_("By default, its labels."),
    )
    test = forms.FileField(label=_("Other examples, to test on"), required=False)


class ProbeForm(forms.Form):
    sentence = forms.CharField(
        label=_("Sentence"), help_text=_("Mark the words in question: He [[kicked the bucket]].")
    )
    paraphrase = forms.CharField(label=_("Paraphrase"), required=False)


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class LogsForm(forms.Form):
    files = forms.Field(  # type: ignore[assignment]
        label=_("Keystroke logs"),
        widget=SeveralFiles,
        help_text=_("Inputlog IDFX, or CSV with the columns typist, key and press (in ms)."),
    )
    consent = forms.BooleanField(label=_("The typists have agreed to this use"), required=False)


class PausesForm(RowsForm):
    run = RowChoice(label=_("Run"), help_text=_("Its corpus says how predictable each word is."))

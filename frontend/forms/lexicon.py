"""Forms for releases, imports and the lexicon's settings."""

from typing import Any, Self

from django import forms
from django.utils.translation import gettext_lazy as _

from frontend.labels import choices_from
from lexicon.entries.shape import MAX_NAME, STATUSES
from lexicon.models import Lexicon


class LinesField(forms.CharField):
    """A list, typed an item a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class OutlineField(LinesField):
    """Names with their own lists: a name a line, and its items on lines that start with "-"."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return "\n".join("\n- ".join([name, *items]) for name, items in value.items())

    def clean(self, value: Any) -> dict[str, list[str]]:  # type: ignore[override]
        outline: dict[str, list[str]] = {}
        items = None
        for line in super().clean(value):
            if not line.startswith("-"):
                items = outline.setdefault(line, [])
            elif items is None:
                raise forms.ValidationError(_("The first line is a name, without a dash."))
            else:
                items.append(line[1:].strip())
        return outline


class CreditForm(forms.Form):
    licence = forms.CharField(
        label=_("Licence"),
        required=False,
        max_length=MAX_NAME,
        widget=forms.TextInput({"list": "licences", "placeholder": _("All rights reserved")}),
    )
    authors = LinesField(label=_("Authors"), help_text=_("One a line."))


class ReleaseForm(CreditForm):
    name = forms.CharField(label=_("Name"), widget=forms.TextInput({"placeholder": "1.0"}))
    status = forms.MultipleChoiceField(
        label=_("Entries to include"),
        choices=choices_from(STATUSES),
        initial=["approved"],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class LexiconSettingsForm(CreditForm):
    title = forms.CharField(
        label=_("Title"), required=False, help_text=_("In exports. By default, the project's name.")
    )
    needs_approval = forms.BooleanField(
        label=_("New entries wait for editorial approval"),
        required=False,
        help_text=_(
            "Otherwise an admitted expression is approved at once. A manager decides this."
        ),
    )
    typology = OutlineField(
        label=_("Types"), help_text=_("A type a line, with its subtypes below it after a dash.")
    )
    own_fields = OutlineField(
        label=_("Project fields"),
        help_text=_("A field a line. List choices below it after a dash, or none for free text."),
    )

    field_order = ["title", "licence", "authors", "needs_approval"]

    @classmethod
    def of(cls, lexicon: Lexicon, **options: Any) -> Self:
        header = lexicon.header
        initial = {
            name: getattr(header, name) for name in ("title", "licence", "authors", "typology")
        }
        initial["own_fields"] = {field.name: field.choices for field in header.fields}
        return cls(initial=initial | {"needs_approval": lexicon.needs_approval}, **options)

    def arguments(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        own = values.pop("own_fields").items()
        return values | {"fields": [{"name": name, "choices": choices} for name, choices in own]}


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("Excel, CSV, a plain list, TBX, TEI Lex-0, LIFT, WN-LMF or Phrasewright JSON."),
    )
    status = forms.ChoiceField(
        label=_("Status of new entries"),
        choices=choices_from(STATUSES),
        required=False,
        help_text=_("Unless the file gives their status."),
    )
    source = forms.CharField(
        label=_("Source name"),
        required=False,
        max_length=MAX_NAME,
        help_text=_(
            "By default, the file's name. To update from a renamed copy of a file, give the "
            "name that it was first imported under."
        ),
    )


class WordnetForm(forms.Form):
    file = forms.FileField(
        label=_("A WN-LMF file"),
        help_text=_("The XML in which Open English WordNet and most others are published."),
    )

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from acquisition.evidence.concordance import SORTS, View
from acquisition.patterns.matcher import MODES
from frontend.labels import choices_from
from workspace.models import Project

PAGE_SIZE = 50


class ViewForm(forms.Form):
    sort = forms.ChoiceField(label=_("Sort by"), choices=choices_from(SORTS), required=False)
    sample = forms.IntegerField(
        label=_("Random sample of"),
        min_value=1,
        required=False,
        widget=forms.NumberInput({"placeholder": _("all lines")}),
    )
    page = forms.IntegerField(min_value=1, max_value=10**9, required=False)

    def view(self) -> View:
        data = self.cleaned_data
        offset = ((data["page"] or 1) - 1) * PAGE_SIZE
        return View(offset, PAGE_SIZE, data["sort"] or "corpus", data["sample"])


class SearchForm(ViewForm):
    patterns = forms.CharField(
        label=_("Words or a pattern"),
        required=False,
        widget=forms.TextInput({"class": "code", "spellcheck": "false", "autofocus": True}),
        help_text=_('Such as: take off, or in CQL: [lemma="take"] []{0,3} [lemma="off"]'),
    )
    corpora = forms.TypedMultipleChoiceField(
        label=_("Search in"),
        help_text=_("With none ticked, all are searched."),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    mode = forms.ChoiceField(choices=MODES, required=False)
    no_overlap = forms.BooleanField(required=False)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.ready = list(
            project.corpora.filter(ready=True).order_by("pk").values_list("pk", "name")
        )
        self.fields["corpora"].choices = self.ready  # type: ignore[attr-defined]

    def search(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "pattern": data["patterns"],
            "corpora": data["corpora"] or [pk for pk, _name in self.ready],
            "mode": data["mode"] or "all",
            "overlap": not data["no_overlap"],
        }

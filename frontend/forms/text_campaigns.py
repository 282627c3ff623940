"""The form that starts a campaign on a corpus's text."""

from copy import deepcopy
from dataclasses import fields
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.kinds.occurrences import OCCURRENCE
from annotation.kinds.sentences import SENTENCE
from annotation.services.annotators import possible_judges
from annotation.services.campaigns import Setup
from annotation.spans.answers import PARSEME_CATEGORIES
from frontend.forms.campaigns import offer
from frontend.forms.new_campaign import CampaignForm
from lexicon.services import text_sources
from lexicon.services.identified import identifications_of
from lexicon.services.text_sources import TextSource
from workspace.models import Member

_SHARED = ("name", "annotators", "overlap", "overlap_share", "calibration", "guidelines")


def _count(label: Any, usual: int, most: int = text_sources.MAX_ITEMS) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=most, initial=usual)


class MoreSentencesForm(forms.Form):
    size = _count(_("Sentences"), text_sources.DEFAULT_SENTENCES)


class MoreOccurrencesForm(forms.Form):
    corpus = forms.TypedChoiceField(label=_("Corpus"), coerce=int)
    entries = forms.CharField(
        label=_("Headwords, one a line"),
        required=False,
        help_text=_("If empty, all approved entries."),
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    per_entry = _count(_("Occurrences of each entry"), text_sources.DEFAULT_PER_ENTRY)

    def __init__(self, by: Member, **options: Any) -> None:
        super().__init__(**options)
        self.corpora = list(by.project.corpora.filter(ready=True).order_by("-pk"))
        own: dict[str, Any] = self.fields
        own["corpus"].choices = [(corpus.pk, corpus.name) for corpus in self.corpora]

    def clean_entries(self) -> list[str]:
        return list(self.cleaned_data["entries"].splitlines())


class TextCampaignForm(MoreSentencesForm, MoreOccurrencesForm):
    kind = forms.ChoiceField(choices=[(SENTENCE, ""), (OCCURRENCE, "")], initial=SENTENCE)
    first = _count(_("Starting with number"), 1, 2**31 - 1)
    categories = forms.CharField(
        label=_("Categories"),
        required=False,
        help_text=_("With commas. If empty, PARSEME’s, or those of the pre-annotation."),
        widget=forms.TextInput({"placeholder": ", ".join(PARSEME_CATEGORIES)}),
    )
    preannotation = forms.ChoiceField(
        label=_("Pre-annotation"),
        required=False,
        help_text=_("Quicker, but it raises agreement, so the campaign records it."),
    )
    disputed_first = forms.BooleanField(
        label=_("First the sentences on which the pre-annotation and the lexicon differ"),
        required=False,
    )
    rule = forms.ChoiceField(
        label=_("Decided without a lexicographer"),
        choices=[("unanimous", _("When all agree")), ("majority", _("When most agree"))],
    )

    def __init__(self, by: Member, **options: Any) -> None:
        super().__init__(by, **options)
        own: dict[str, Any] = self.fields
        own |= {name: deepcopy(CampaignForm.base_fields[name]) for name in _SHARED}
        offer(own["annotators"], [each.user.username for each in possible_judges(by.project)])
        annotated = any("mwe" in corpus.layers for corpus in self.corpora)
        own["preannotation"].choices = [
            ("", _("None")),
            (text_sources.LEXICON, _("From the lexicon")),
            *[(text_sources.CORPUS, _("The corpus’s own annotation"))] * annotated,
            *(
                (str(each.job.pk), each.job.title)
                for each in identifications_of(by)
                if each.learned and each.corpus
            ),
        ]

    def arguments(self) -> dict[str, Any]:
        categories = [name for name in self.cleaned_data["categories"].split(",") if name.strip()]
        data: dict[str, Any] = self.cleaned_data | {"categories": categories}
        if data["kind"] == OCCURRENCE:
            del data["size"]
        return {
            name: shape(
                **{each.name: data[each.name] for each in fields(shape) if each.name in data}
            )
            for name, shape in (("setup", Setup), ("source", TextSource))
        }

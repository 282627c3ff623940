"""The forms of a campaign that is under way."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Item
from annotation.models.campaigns import (
    DEFAULT_HAND_ON_HOURS,
    DEFAULT_RANDOM_SHARE,
    LONGEST_HAND_ON_HOURS,
)
from annotation.services.annotators import MAX_ANNOTATORS, possible_judges
from annotation.services.campaigns import CHANGEABLE
from annotation.services.sources import MAX_ITEMS_AT_ONCE
from workspace.models import Project


def offer(field: Any, names: list[str], blank: Any = None) -> None:
    field.choices = [("", blank)] * bool(blank) + [(name, name) for name in names]


class Percentage(forms.FloatField):
    """Shown from 0 to 100; cleaned to a share."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=100, **options)

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return None if percent is None else percent / 100


def items_field(label: Any, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=1, max_value=MAX_ITEMS_AT_ONCE, required=False, **options
    )


class TeamForm(forms.Form):
    """The settings that can still change once a campaign has started."""

    name = forms.CharField(label=_("Name"), max_length=200)
    annotators = forms.MultipleChoiceField(
        label=_("Annotators"), widget=forms.CheckboxSelectMultiple, required=False
    )
    order = forms.ChoiceField(label=_("Order"), choices=Campaign.Order.choices)
    random_share = Percentage(
        label=_("Random items in a learned order, %"),
        initial=round(100 * DEFAULT_RANDOM_SHARE),
        help_text=_("Their agreement is reported apart."),
    )
    show_suggestions = forms.BooleanField(
        label=_("Show annotators the ranker’s suggestion"), required=False
    )
    hand_on_hours = forms.FloatField(
        label=_("Hours before items are handed on"),
        min_value=0,
        max_value=LONGEST_HAND_ON_HOURS,
        initial=DEFAULT_HAND_ON_HOURS,
        help_text=_("Someone who has finished takes over from a colleague idle for this long."),
    )

    def offer_judges(self, project: Project) -> list[str]:
        names = [member.user.username for member in possible_judges(project)]
        offer(self.fields["annotators"], names)
        return names


class SettingsForm(TeamForm):
    def __init__(self, campaign: Campaign, **kwargs: Any) -> None:
        initial = {name: getattr(campaign, name) for name in CHANGEABLE}
        initial["random_share"] = round(100 * campaign.random_share, 2)
        team = campaign.annotators.filter(active=True)
        initial["annotators"] = list(team.values_list("user__username", flat=True))
        super().__init__(initial=initial, **kwargs)
        self.offer_judges(campaign.project)
        self.fields["annotators"].help_text = _(
            "Untick someone to hand their items on at once. Their judgements stay."
        )


class RoundForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What is judged"),
        widget=forms.RadioSelect,
        initial="calibration",
        choices=[
            ("calibration", _("Calibration: fresh random items, judged by everyone")),
            ("rest", _("All remaining items, with the campaign’s overlap")),
            ("again", _("Earlier items again, after a change of guidelines")),
        ],
    )
    size = items_field(_("Items"), help_text=_("If empty: 50 for calibration, and otherwise all."))
    overlap = forms.IntegerField(
        label=_("Overlap"),
        min_value=1,
        max_value=MAX_ANNOTATORS,
        required=False,
        help_text=_("If empty: everyone for calibration, and otherwise the campaign’s."),
    )
    overlap_share = Percentage(label=_("Items that get this overlap, %"), required=False)
    again_disputed = forms.BooleanField(
        label=_("Items on which votes differed"), required=False, initial=True
    )
    again = forms.MultipleChoiceField(
        label=_("Items with a vote for"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        offer(self.fields["again"], campaign.scheme.names)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("kind") == "again" and not (data.get("again") or data.get("again_disputed")):
            self.add_error("again", _("Say which items are to be judged again."))

    def arguments(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        kind = data.pop("kind")
        if kind != "again":
            del data["again"], data["again_disputed"]
        return data | {"calibration": kind == "calibration"}


class GuidelineForm(forms.Form):
    text = forms.CharField(
        label=_("Guidelines"),
        widget=forms.Textarea({"rows": 18, "dir": "auto"}),
        help_text=_("Markdown: # for a heading, - for a list, *italics* and **bold**."),
    )
    based_on = forms.IntegerField(widget=forms.HiddenInput)


class ItemFilterForm(forms.Form):
    search = forms.CharField(
        label=_("Search"), widget=forms.SearchInput({"placeholder": _("Search")})
    )
    state = forms.ChoiceField(label=_("State"), choices=[("", _("Any state")), *Item.State.choices])
    label = forms.ChoiceField(label=_("Decision"))
    disputed = forms.BooleanField(label=_("Votes differ"))
    round = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**6)
    first = forms.CharField(widget=forms.HiddenInput)
    first_label = forms.CharField(widget=forms.HiddenInput)
    second = forms.CharField(widget=forms.HiddenInput)
    second_label = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data)
        offer(self.fields["label"], campaign.scheme.names, _("Any decision"))
        for field in self.fields.values():
            field.required = False
            if field.label:
                field.widget.attrs["aria-label"] = field.label

"""The forms that start a campaign or add items to one."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from acquisition.services.candidates import run_measures
from annotation.rules.admission import RULES
from annotation.rules.templates import DEFAULT_TEMPLATE, TEMPLATES
from annotation.services.annotators import MAX_ANNOTATORS
from annotation.services.campaigns import Setup
from annotation.services.sources import Source
from frontend.forms.campaigns import Percentage, TeamForm, items_field, offer
from workspace.models import Member

DEFAULT_SIZE = 200


def _numbers(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 10]


class SourceForm(forms.Form):
    """`link` is the query of the page that led here, which may name a run, rows or a list."""

    method = forms.ChoiceField(label=_("Items"), widget=forms.RadioSelect)
    run = forms.TypedChoiceField(label=_("Run"), coerce=int, empty_value=None, required=False)
    size = items_field(_("How many"), initial=DEFAULT_SIZE)
    measures = forms.MultipleChoiceField(
        label=_("Ranked by"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("With none, the run’s own ranking. With several, the top of each is pooled."),
    )
    stratified = forms.BooleanField(
        label=_("Equal shares of rare, middling and frequent candidates"), required=False
    )
    bands = forms.RegexField(
        r"^\d{1,9}([,; ]+\d{1,9}){0,19}$",
        label=_("Frequencies at which a new band starts"),
        required=False,
        help_text=_("Such as 5, 20. If empty, thirds."),
    )
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=2**31 - 1, required=False)
    expressions = forms.CharField(
        label=_("Expressions, one a line"),
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        required=False,
    )
    file = forms.FileField(
        label=_("Or a file"), required=False, help_text=_("Plain text, CSV, TSV, XLSX or ODS.")
    )
    word_list = forms.TypedChoiceField(
        label=_("List"), coerce=int, empty_value=None, required=False
    )
    include_judged = forms.BooleanField(
        label=_("Include what was judged under this scheme, or is in the lexicon"), required=False
    )
    shuffle = forms.BooleanField(
        label=_("Shuffle, so that rank gives nothing away"), required=False
    )

    def __init__(self, by: Member, link: QueryDict, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.filtered = "hide" in link
        self.picked = _numbers(link.getlist("candidate"))
        runs = list(by.project.runs.filter(ready=True, candidate_count__gt=0).order_by("-pk"))
        self.linked_run = next((run for run in runs if str(run.pk) == link.get("run")), None)
        runs = [self.linked_run] if self.linked_run else runs
        lists = by.project.word_lists.filter(ready=True).exclude(kind="stop").order_by("-pk")
        self._offer("run", [(run.pk, run.name) for run in runs])
        self._offer("word_list", [(each.pk, each.name) for each in lists])
        measures = [measure for run in runs for measure in ["freq", *run_measures(run)]]
        offer(self.fields["measures"], list(dict.fromkeys(measures)))
        methods = {
            "picked": self.picked and _("The %(n)d you ticked") % {"n": len(self.picked)},
            "top": runs and _("The best of a run"),
            "sample": runs and _("A random sample"),
            "word_list": lists and _("A stored list"),
            "list": _("My own list"),
        }
        offered = [(name, title) for name, title in methods.items() if title]
        self._offer("method", offered)
        asked = "list" if "expression" in link else "word_list" if "word_list" in link else None
        self.initial = dict(self.initial) | {
            "method": asked or offered[0][0],
            "word_list": link.get("word_list"),
            "expressions": "\n".join(link.getlist("expression")),
        }

    def _offer(self, name: str, choices: list[tuple[Any, Any]]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("method") in ("top", "sample") and "size" in data and not data["size"]:
            self.add_error("size", _("Say how many."))
        if data.get("method") == "list" and bool(data.get("expressions")) == bool(data.get("file")):
            self.add_error("expressions", _("Either type some expressions or choose a file."))

    def source(self, shown: Sequence[int] = (), ranking: str = "") -> Source:
        """`shown` are the candidates in the table that the user came from, ordered by `ranking`."""
        data = self.cleaned_data
        table = {"run": data["run"], "candidates": shown, "ranking": ranking}
        bands = _numbers(data["bands"].replace(",", " ").replace(";", " ").split())
        by_method: dict[str, dict[str, Any]] = {
            "picked": {"run": data["run"], "candidates": self.picked},
            "top": {**table, "top": data["size"], "measures": data["measures"]},
            "sample": {
                **table,
                "sample": data["size"],
                "stratified": data["stratified"],
                "bands": bands,
            },
            "word_list": {"word_list": data["word_list"]},
            "list": {"expressions": data["expressions"].splitlines(), "file": data["file"]},
        }
        return Source(
            seed=data["seed"],
            include_judged=data["include_judged"],
            shuffle=data["shuffle"] or None,
            **by_method[data["method"]],
        )


class CampaignForm(TeamForm, SourceForm):
    template = forms.ChoiceField(
        choices=[(name, name) for name in ["", *TEMPLATES]],
        initial=DEFAULT_TEMPLATE,
        required=False,
    )
    prompt = forms.CharField(label=_("The question to annotators"), max_length=200, required=False)
    ordinal = forms.BooleanField(label=_("The labels form a scale, in this order"), required=False)
    overlap = forms.IntegerField(
        label=_("Overlap"),
        min_value=1,
        max_value=MAX_ANNOTATORS,
        required=False,
        widget=forms.NumberInput({"placeholder": "2"}),
        help_text=_("How many people judge each item. Measuring agreement takes at least two."),
    )
    overlap_share = Percentage(
        label=_("Items that get this overlap, %"),
        initial=100,
        help_text=_("The others get one vote."),
    )
    rule = forms.ChoiceField(
        label=_("Admission rule"),
        required=False,
        choices=[
            ("", _("As the scheme suggests")),
            *(
                (name, format_lazy("{}. {}", _(rule.title), _(rule.description)))
                for name, rule in RULES.items()
            ),
        ],
    )
    cutoff = forms.FloatField(
        label=_("Cut-off of the weighted rule"),
        required=False,
        help_text=_("If empty, four thirds of the number of votes, rounded up."),
    )
    calibration = items_field(
        _("Items in a first calibration round"),
        help_text=_("Everyone judges these, and the rest wait until you start the next round."),
    )
    guidelines = forms.CharField(
        label=_("Guidelines"),
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        required=False,
        help_text=_("Markdown. You can also write them later."),
    )

    def __init__(self, by: Member, link: QueryDict, **kwargs: Any) -> None:
        super().__init__(by, link, **kwargs)
        judges = self.offer_judges(by.project)
        self.initial["annotators"] = judges if len(judges) == 1 else []
        self.initial["name"] = self.linked_run.name if self.linked_run else ""

    def setup(self) -> Setup:
        data = self.cleaned_data
        if data["template"]:
            data = data | {"prompt": "", "ordinal": False}
        return Setup(
            **{field.name: data[field.name] for field in fields(Setup) if field.name in data}
        )


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Table of judgements"),
        help_text=_(
            "CSV, TSV, XLSX or ODS: an expression a row and an annotator a column, or three "
            "columns called item, annotator and label."
        ),
    )
    header = forms.NullBooleanField(
        label=_("The first row is"),
        required=False,
        widget=forms.Select(
            choices=[("", _("Recognised")), ("true", _("A header")), ("false", _("Judgements"))]
        ),
    )
    columns = forms.CharField(
        label=_("The annotators’ columns"),
        required=False,
        help_text=_("Their names, separated by commas, if they are not recognised."),
    )

    def arguments(self) -> dict[str, Any]:
        names = [name.strip() for name in self.cleaned_data["columns"].split(",") if name.strip()]
        return self.cleaned_data | {"columns": names}

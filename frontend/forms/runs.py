"""The form that starts a run: a few everyday choices, and the rest under "Advanced"."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from acquisition.extraction.methods import METHODS
from acquisition.languages import get_language
from acquisition.measures import MEASURES
from acquisition.models import WordList
from acquisition.patterns.matcher import MODES
from acquisition.presets import PRESETS
from frontend.labels import choices_from
from workspace.errors import InputError
from workspace.models import Project
from workspace.text import decode

OWN_PATTERN, PLAIN_NGRAMS = "own-pattern", "plain-ngrams"
MAX_PATTERN_FILE_BYTES = 2 * 1024**2
_NONE = [("", _("None"))]


def _optional_id(label: Any, help_text: Any = "") -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, help_text=help_text, coerce=int, empty_value=None, required=False
    )


def _ticked_ids(label: Any, **options: Any) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        label=label, coerce=int, widget=forms.CheckboxSelectMultiple, **options
    )


def _number(label: Any, help_text: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, min_value=1, required=False)


class RunForm(forms.Form):
    corpora = _ticked_ids(_("Search in"))
    what = forms.ChoiceField()
    patterns = forms.CharField(
        label=_("Pattern"),
        required=False,
        help_text=_("In CQL or mwetoolkit's notation; one pattern a line."),
        widget=forms.Textarea(
            {
                "rows": 3,
                "class": "code",
                "spellcheck": "false",
                "placeholder": '[upos="ADJ"] [upos="NOUN"]',
            }
        ),
    )
    pattern_file = forms.FileField(
        label=_("Or a file of patterns"), required=False, help_text=_("Such as mwetoolkit's XML.")
    )
    mode = forms.ChoiceField(
        label=_("Matches to count"), choices=choices_from(MODES), required=False
    )
    no_overlap = forms.BooleanField(label=_("Leave out matches that overlap"), required=False)
    order = forms.CharField(
        label=_("Word order"), required=False, help_text=_("The pattern's labels, as in: v, n")
    )
    ngrams = forms.CharField(
        label=_("Lengths, in words"), required=False, help_text=_("Such as 2-3.")
    )
    method = forms.ChoiceField(
        label=_("Method"),
        required=False,
        choices=[("", _("Every sequence")), *choices_from(METHODS)],
    )

    name = forms.CharField(label=_("Name of the run"), required=False)
    min_freq = _number(_("Least frequency"), _("A preset scales this to the corpus."))
    min_length = _number(_("Fewest words"))
    max_length = _number(_("Most words"))
    key = forms.ChoiceField(
        label=_("Group by"),
        choices=[("lemma", _("Lemma")), ("word", _("Written form"))],
        required=False,
    )
    by_pos = forms.BooleanField(label=_("Keep different parts of speech apart"), required=False)
    keep_case = forms.BooleanField(label=_("Keep capitals and small letters apart"), required=False)
    skip_duplicates = forms.BooleanField(label=_("Count a repeated sentence once"), required=False)
    per_corpus = forms.BooleanField(label=_("Score in each corpus too"), required=False)
    stop_words = forms.ChoiceField(label=_("Stop words at the edges"), required=False)
    exclusion_list = _optional_id(_("Leave out what is in a list"))
    leave_out = forms.MultipleChoiceField(
        label=_("Leave out"),
        required=False,
        choices=[
            ("judged", _("What has been judged")),
            ("in_lexicon", _("What is in the lexicon")),
        ],
        widget=forms.CheckboxSelectMultiple,
    )
    reference = _optional_id(
        _("Reference corpus"), _("General text, against which terms stand out.")
    )
    count_tables = _ticked_ids(_("Also count in"), required=False)
    sort = forms.ChoiceField(
        label=_("Rank by"),
        required=False,
        choices=[
            ("", _("The usual for this search")),
            ("freq", _("Frequency")),
            *choices_from(MEASURES),
        ],
    )
    measures = forms.MultipleChoiceField(
        required=False, choices=[(name, name) for name in MEASURES]
    )

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        self.corpora_ready = list(project.corpora.filter(ready=True).order_by("pk"))
        languages = {get_language(corpus.language).base for corpus in self.corpora_ready}
        self.presets = {
            name: preset
            for name, preset in PRESETS.items()
            if not preset.languages or languages & set(preset.languages)
        }
        corpora = [(corpus.pk, corpus.name) for corpus in self.corpora_ready]
        lists = list(project.word_lists.filter(ready=True).order_by("name"))
        choices: dict[str, Any] = {
            "corpora": corpora,
            "what": [(name, name) for name in (*self.presets, OWN_PATTERN, PLAIN_NGRAMS)],
            "reference": _NONE + corpora,
            "exclusion_list": _NONE + [(each.pk, each.name) for each in lists],
            "count_tables": project.count_tables.filter(ready=True).values_list("pk", "name"),
            "stop_words": [
                ("", _("The usual for this search")),
                ("yes", _("Leave out: the language's own list")),
                *((each.pk, each.name) for each in lists if each.kind == WordList.Kind.STOP),
                ("no", _("Allow")),
            ],
        }
        for name, options_offered in choices.items():
            self.fields[name].choices = options_offered  # type: ignore[attr-defined]

    def arguments(self) -> dict[str, Any]:
        """For `run_create`. A box left unticked leaves the choice to the preset."""
        data = {name: value for name, value in self.cleaned_data.items() if value}
        what, stop_words = data.pop("what"), data.pop("stop_words", "")
        for_patterns = {
            n: data.pop(n, None)
            for n in ("patterns", "pattern_file", "mode", "order", "no_overlap")
        }
        for_ngrams = {name: data.pop(name, None) for name in ("ngrams", "method")}
        if what == OWN_PATTERN:
            data |= _pattern_settings(**for_patterns)
        elif what == PLAIN_NGRAMS:
            data |= for_ngrams if any(for_ngrams.values()) else {"ngrams": "2:3"}
        else:
            data["preset"] = what
        if stop_words.isdecimal():
            data["stop_list"] = int(stop_words)
        elif stop_words:
            data["stop_words"] = stop_words == "yes"
        return data


def _pattern_settings(
    patterns: str | None, pattern_file: Any, mode: str | None, order: str | None, no_overlap: Any
) -> dict[str, Any]:
    settings: dict[str, Any] = {"mode": mode, "order": order, "overlap": not no_overlap}
    if pattern_file:
        if pattern_file.size > MAX_PATTERN_FILE_BYTES:
            raise InputError(
                str(_("A file of patterns can be at most 2 MB.")), field="pattern_file"
            )
        return settings | {"pattern_file": decode(pattern_file.read(), pattern_file.name)}
    if not patterns:
        raise InputError(str(_("Type a pattern, or build one.")), field="patterns")
    return settings | typed_patterns(patterns)


def typed_patterns(text: str) -> dict[str, Any]:
    """One line is a pattern; several are read as a file, so that an error can name its line."""
    return {"pattern_file": text} if "\n" in text.strip() else {"patterns": [text.strip()]}

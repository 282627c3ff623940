"""A run's recorded settings, in the words of the form that starts one."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from acquisition.extraction.methods import METHODS
from acquisition.languages import get_language
from acquisition.measures import MEASURES
from acquisition.models import Run
from acquisition.patterns.matcher import MODES
from acquisition.presets import PRESETS
from frontend.forms.runs import RunForm

LABELS = {
    "preset": gettext_lazy("Look for"),
    **{name: field.label for name, field in RunForm.base_fields.items() if field.label},
    "pattern_file": gettext_lazy("Patterns"),
    "overlap": gettext_lazy("Count matches that overlap"),
    "stop_words": gettext_lazy("Leave out stop words at the edges"),
    "skip_punctuation": gettext_lazy("Leave out punctuation"),
    "only_compounds": gettext_lazy("A single word must be a compound"),
    "exclude": gettext_lazy("Listed expressions left out"),
    "tags": gettext_lazy("Tags from the layer"),
    "language": gettext_lazy("Language"),
    "measures": gettext_lazy("Measures"),
}


def run_settings(run: Run) -> Iterator[tuple[Any, list[str], bool]]:
    """Each setting's label and lines, and whether they are code."""
    settings = run.specification | {"reference": run.reference}
    for name, label in LABELS.items():
        value = settings.get(name)
        if name == "patterns" and value:
            yield label, value, True
        elif value or value is False:
            yield label, [_in_words(run, name, value)], name == "pattern_file"


def _in_words(run: Run, name: str, value: Any) -> str:
    match name, value:
        case "preset", _ if value in PRESETS:
            return _(PRESETS[value].title)
        case "method", _:
            return _(METHODS[value].title)
        case "mode", _:
            return _(MODES[value])
        case "language", _:
            return get_language(value).name
        case "key", _:
            return _("Written form")
        case "ngrams", [least, most]:
            return f"{least}–{most}"
        case "sort", "freq":
            return _("Frequency")
        case "sort" | "measures", _:
            names = [value] if name == "sort" else value
            return ", ".join(_(MEASURES[n].title) if n in MEASURES else n for n in names)
        case "count_tables", _:
            return ", ".join(map(str, run.project.count_tables.filter(pk__in=value)))
        case _, bool():
            return _("yes") if value else _("no")
        case _, list():
            return ", ".join(value)
    return str(value)

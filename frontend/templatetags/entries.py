"""Filters and tags for showing and editing entries."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from frontend.templatetags.ui import highlighted
from lexicon.entries import reading, shape
from lexicon.entries.differences import Difference
from lexicon.entries.typology import PARTS_OF_SPEECH

register = template.Library()
register.filter("frame", reading.frame_text)
register.filter("other_forms", reading.other_forms)
_TONES = {"approved": "success", "in_review": "warning", "rejected": "error"}


@register.filter
def as_json(part: object) -> str:
    return shape.encode(part).decode() if part else "{}"


@register.filter
def marked(example: shape.Example) -> SafeString:
    return highlighted({"text": example.text, "spans": example.spans})


@register.filter
def headword(entry: shape.Entry) -> SafeString:
    """The headword with its open slots set apart."""
    cut = reading.pieces(entry.headword, reading.slot_spans(entry))
    parts = ((format_html('<i class="slot">{}</i>', text) if slot else text,) for text, slot in cut)
    return format_html_join("", "{}", parts)


@register.filter
def pos_name(tag: str) -> str:
    return gettext(PARTS_OF_SPEECH[tag]) if tag in PARTS_OF_SPEECH else tag


@register.filter
def gist(entry: shape.Entry) -> str:
    """A line that tells the entry from its neighbours in a list."""
    said = (
        sense.definition or ", ".join(sense.paraphrases or (t.text for t in sense.translations))
        for sense in entry.senses
    )
    return " · ".join(filter(None, said))[:300]


@register.filter
def frequency(entry: shape.Entry) -> int:
    return sum(each.count for each in entry.frequencies)


@register.filter
def status_badge(status: shape.Status) -> SafeString:
    tone = _TONES.get(status, "")
    return format_html('<span class="badge {}">{}</span>', tone, gettext(shape.STATUSES[status]))


@register.simple_tag
def options(choices: Iterable[str] | Mapping[str, str], current: Any = "") -> SafeString:
    """A select's options. The current value is always among them, so that saving keeps it."""
    labels = dict(choices) if isinstance(choices, Mapping) else {each: each for each in choices}
    if current:
        labels.setdefault(current, current)
    rows = ((value, " selected" * (value == current), label) for value, label in labels.items())
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


@register.filter
def as_differences(stored: Iterable[Mapping[str, str]]) -> list[Difference]:
    return [Difference(**each) for each in stored]

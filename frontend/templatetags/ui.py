"""Filters and tags that every template has."""

import math
from collections.abc import Mapping
from typing import Any

from django import template
from django.forms import BoundField
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from acquisition.languages import get_language

register = template.Library()
register.filter("translated", lambda label: label and gettext(label))


@register.filter
def highlighted(example: Mapping[str, Any]) -> SafeString:
    """An example's text with its spans marked."""
    text, parts, done = example["text"], [], 0
    for start, end in example["spans"]:
        parts += [escape(text[done:start]), format_html("<mark>{}</mark>", text[start:end])]
        done = end
    return mark_safe("".join([*parts, escape(text[done:])]))


@register.filter
def score(value: float | None) -> str:
    """A figure with as many digits as a reader can use."""
    if value is None:
        return "–"
    if isinstance(value, int) or abs(value) >= 1000:
        return f"{value:,.0f}"
    if 0 < abs(value) < 1e-8:
        return f"{value:.1e}"
    if 0 < abs(value) < 0.01:
        return f"{value:.{1 - math.floor(math.log10(abs(value)))}f}"
    return f"{value:.{2 if abs(value) >= 1 else 3}f}"


@register.filter
def direction(language_code: str) -> str:
    return get_language(language_code).direction


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def labelled(field: BoundField, label: str) -> SafeString:
    """A field of a library's form, in our wording."""
    field.label = label
    field.field.widget.attrs.pop("placeholder", None)
    return field.as_field_group()

"""Filters and tags that every template has."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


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
    if value and abs(value) < 0.001:
        return f"{value:.1e}"
    return f"{value:.{2 if abs(value) >= 1 else 3}f}"


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"

"""Filters for the campaign pages."""

from collections.abc import Mapping
from typing import Any

from django import template

register = template.Library()


@register.filter
def pairs(answers: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Answers that can be written out. `answers.items` would find a question called "items"."""
    return [(name, value) for name, value in answers.items() if not isinstance(value, list | dict)]

"""How forms are drawn, and how a service's refusal gets onto one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.text import capfirst

from workspace.errors import UserError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> dict[str, Any]:
    """Arguments that bind a form to a POST, and leave it unbound otherwise."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Put a UserError beside the field it names, and carry on after the block."""
    try:
        yield
    except UserError as error:
        field = getattr(error, "field", None)
        message = str(error) if getattr(error, "file", None) else capfirst(str(error))
        message += "." * message[-1:].isalnum()
        form.add_error(field if field in form.fields else None, message)

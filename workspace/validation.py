"""Checks that services share."""

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from workspace.errors import InputError


def save_valid(row: Model, *fields: str) -> None:
    """Save a row if the named fields pass the model's own rules, such as length and choices."""
    others = [field.name for field in row._meta.fields if field.name not in fields]
    try:
        row.clean_fields(exclude=others)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise InputError(messages[0], field=None if field == NON_FIELD_ERRORS else field) from error
    row.save()

"""Deleting many rows with all that hangs on them, in the database alone."""

from typing import Any

from django.db import models
from django.db.models.deletion import get_candidate_relations_to_delete


def delete_dependents(rows: models.QuerySet[Any]) -> None:
    """Call it in a transaction, and delete `rows` next. It sends no signals.

    Django would load every dependent and send its id back, and Postgres takes only 65,535.
    """
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        name, model = relation.field.name, relation.related_model
        dependents = model._base_manager.filter(**{f"{name}__in": rows})
        if relation.on_delete is models.SET_NULL:
            dependents.update(**{name: None})
        elif relation.on_delete is models.CASCADE:
            if model is not rows.model:  # a job's parts have none of their own
                delete_dependents(dependents)
            dependents._raw_delete(dependents.db)

"""Which rows make up a project. All of it follows from the models' own foreign keys."""

from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet

from workspace.backup.rows import columns
from workspace.models import Job, Link, Member, Project, User

EXPORT_JOB, IMPORT_JOB = "project_export", "project_import"
# These give access, which no file may.
NOT_CARRIED = (User, Member, Link)


def foreign_keys(model: type[Model]) -> list[Any]:
    return [field for field in columns(model) if field.is_relation]


@cache
def way_to_project(model: type[Model]) -> tuple[str, ...] | None:
    """The shortest chain of required foreign keys from a row to its project."""
    if model is Project:
        return ()
    ways = [
        (field.name, *rest)
        for field in foreign_keys(model)
        if not field.null and (rest := way_to_project(field.related_model)) is not None
    ]
    return min(ways, key=len, default=None)


@cache
def carried_models() -> list[type[Model]]:
    """Each comes after those that its rows must find in place."""
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if way_to_project(model) and model not in NOT_CARRIED
    ]
    needs = {
        model: [
            field.related_model
            for field in foreign_keys(model)
            if field.db_constraint and field.related_model in set(models) - {model}
        ]
        for model in models
    }
    return list(TopologicalSorter(needs).static_order())


def project_rows(model: type[Model], project: Project) -> QuerySet[Any]:
    rows = model._base_manager.filter(**{"__".join(way_to_project(model) or ()): project.pk})
    if model is Job:
        whole = rows.filter(parent=None).exclude(kind__in=[EXPORT_JOB, IMPORT_JOB])
        return whole.exclude(state__in=Job.UNFINISHED)
    return rows

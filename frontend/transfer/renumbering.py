"""New ids for an archive's rows. No number in an archive can become that of an existing row."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Model

from frontend.transfer.tables import foreign_keys
from workspace.backup.ids import is_counted, reserve_ids
from workspace.models import Job, Project, User

SPARE_IDS = 100


class Renumbering:
    """Keeps the order of ids, on which lists, histories and pairs of annotators depend."""

    def __init__(self, project: Project, users: Mapping[int, int], importer: User) -> None:
        self.project, self.users, self.importer = project, users, importer
        self.ids: dict[type[Model], dict[int, int]] = {}
        self.highest: dict[type[Model], int] = {}
        self._gone: dict[tuple[type[Model], int], int] = {}
        self._spare: dict[type[Model], list[int]] = {}

    def reserve(self, model: type[Model], old_ids: Sequence[Any]) -> None:
        ordered = sorted(map(_whole_number, old_ids))
        self.ids[model] = dict(zip(ordered, reserve_ids(model, len(ordered)), strict=True))
        self.highest[model] = max(ordered, default=0)

    def mentioned(self, model: type[Model], old: Any) -> int | None:
        """For an id that may have outlived its row. Such a one gets an id that no row will have."""
        if old is None:
            return None
        if _whole_number(old) in self.ids[model]:
            return self.ids[model][old]
        if (model, old) not in self._gone:
            self._spare[model] = self._spare.get(model) or reserve_ids(model, SPARE_IDS)
            self._gone[model, old] = self._spare[model].pop()
        return self._gone[model, old]

    def keys(self, model: type[Model], rows: Sequence[dict[str, Any]]) -> None:
        """Change the rows' primary and foreign keys."""
        targets = {field.attname: field.related_model for field in foreign_keys(model)}
        if is_counted(model):
            targets[model._meta.pk.attname] = model
        for name, target in targets.items():
            news = self._keys(target, [row[name] for row in rows])
            for row, new in zip(rows, news, strict=True):
                row[name] = new

    def _keys(self, target: type[Model], olds: list[int | None]) -> list[int | None]:
        if target is Project:
            return [self.project.pk] * len(olds)
        known: Mapping[Any, int] = self.users if target is User else self.ids[target]
        news = list(map(known.get, olds))
        # Not every person has an account here, and not every job is carried.
        if target not in (User, Job) and news.count(None) > olds.count(None):
            raise ValueError(f"one names a {target._meta.verbose_name} that the archive lacks")
        return news


def _whole_number(value: Any) -> int:
    if type(value) is not int:
        raise TypeError("an id is not a whole number")
    return value

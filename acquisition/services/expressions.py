"""Expressions, which get a row only when an item or an entry needs one."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from acquisition.models import Expression
from acquisition.models.expressions import MAX_KEY_LENGTH
from workspace.errors import InputError
from workspace.models import Project

BATCH = 5_000


def expression_ids(*, project: Project, keys: Iterable[str]) -> dict[str, int]:
    """The id of each key's expression, making those that are missing."""
    wanted = list(dict.fromkeys(keys))
    if long := next((key for key in wanted if len(key) > MAX_KEY_LENGTH), None):
        raise InputError(
            _("“%(start)s…” is too long for an expression: the limit is %(limit)d characters.")
            % {"start": long[:40], "limit": MAX_KEY_LENGTH}
        )
    ids: dict[str, int] = {}
    for start in range(0, len(wanted), BATCH):
        batch = wanted[start : start + BATCH]
        rows = project.expressions.filter(key__in=batch).values_list("key", "pk")
        ids.update(rows)
        if new := [Expression(project=project, key=key) for key in batch if key not in ids]:
            Expression.objects.bulk_create(new, ignore_conflicts=True)
            ids.update(rows.all())
    return ids

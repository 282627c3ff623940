"""An entry tells how an item was decided, so it is kept from those who have yet to judge it."""

from collections.abc import Iterable
from typing import Any

from acquisition.models import Expression
from annotation.services.blindness import expressions_seen, hidden_expressions
from lexicon.models import Entry
from workspace.models import Member

Link = Entry.expressions.through


def hidden_entries(member: Member) -> tuple[int, ...]:
    """The primary keys of the entries that the member may not see yet."""
    links = Link.objects.filter(expression__in=hidden_expressions(member))
    return tuple(links.order_by("entry").values_list("entry", flat=True))


def has_items_waiting(member: Member) -> bool:
    """True whichever way those items were decided, so a page can say it."""
    return bool(hidden_expressions(member))


def entries_seen(member: Member, entry_ids: Iterable[str] | None = None) -> None:
    """Record that the member was shown these entries, or all: a later vote is not blind."""
    shown: Any = None
    if entry_ids is not None:
        entries = Entry.objects.filter(project=member.project_id, uid__in=list(entry_ids))
        shown = Expression.objects.filter(entries__in=entries).values("pk")
    expressions_seen(member, shown)

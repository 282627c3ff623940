"""Finding a campaign's items, and reading their votes within the rules of blindness."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation.models import Assignment, Campaign, Item
from annotation.services import blindness
from annotation.services.decisions import require_discussable
from workspace.errors import InputError
from workspace.models import Ability, Member


def items_found(
    *,
    by: Member,
    campaign: Campaign,
    round: int | None = None,
    state: str = "",
    label: str = "",
    search: str = "",
    disputed: bool = False,
    first: str = "",
    first_label: str = "",
    second: str = "",
    second_label: str = "",
) -> QuerySet[Item]:
    """Items that the member may see the votes of.

    `first` and `second` are annotators' names. With their labels they pick a cell of a confusion
    table; the labels alone pick a cell of the team's table.
    """
    items = campaign.items.exclude(blindness.hidden(by, campaign)).select_related("round")
    if not by.can[Ability.CURATE]:
        items = items.filter(round__closed_at__isnull=False)
    wanted = {"round__number": round, "state": state, "label": label}
    items = items.filter(**{name: value for name, value in wanted.items() if value})
    if search:
        items = items.filter(containing(search))
    if disputed:
        items = items.exclude(dispute="")
    if first_label or second_label:
        items = items.filter(_voted(campaign, first, first_label, second, second_label))
    return items


def containing(search: str) -> Q:
    """The condition on items whose text holds `search`, in any letter case."""
    # SQLite ignores the case of ASCII letters only.
    cases = [] if search.isascii() else [str.lower, str.upper, str.title, str.capitalize]
    spellings = {search, *(case(search) for case in cases)}
    return Q(*(("text__icontains", text) for text in sorted(spellings)), _connector=Q.OR)


def item_shown(*, by: Member, campaign: Campaign, item_id: int) -> Item:
    item = get_object_or_404(campaign.items.select_related("round", "content"), pk=item_id)
    require_discussable(by, campaign, item)
    return with_votes(by=by, campaign=campaign, items=[item])[0]


def with_votes(*, by: Member, campaign: Campaign, items: Sequence[Item]) -> list[Item]:
    """Load `seats` and decisions for items about to be shown, and record that they were."""
    seats = Assignment.objects.exclude(state=Assignment.State.RELEASED).order_by("annotator")
    loaded = Prefetch("assignments", seats.select_related("annotator"), to_attr="seats")
    prefetch_related_objects(items, loaded, "expression", "decision__decided_by")
    blindness.votes_seen(by, campaign, [item.pk for item in items])
    return list(items)


def _voted(campaign: Campaign, first: str, first_label: str, second: str, second_label: str) -> Q:
    names = dict(campaign.annotators.values_list("name", "pk"))

    def vote(name: str, label: str) -> dict[str, Any]:
        if name and name not in names:
            raise InputError(_("“%(name)s” does not judge in this campaign.") % {"name": name})
        who = {"annotator": names[name]} if name else {}
        return who | ({"blind_label": campaign.scheme.label(label).name} if label else {})

    seats = Assignment.objects.exclude(blind_label="").filter(item=OuterRef("item"))
    other = seats.filter(**vote(second, second_label)).exclude(pk=OuterRef("pk"))
    one = campaign.assignments.exclude(blind_label="").filter(**vote(first, first_label))
    return Q(pk__in=one.filter(Exists(other)).values("item"))

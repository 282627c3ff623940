"""Which of a project's expressions are judged or decided, for questions about all at once.

Reading 200,000 items' keys takes a third of a second, and any judgement would outdate a copy of
their states. So the keys, which never change, stay in memory, and the database is asked only for
the ids of the items that stand out: those not yet decided, and those admitted.
"""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from annotation.models import Campaign, Item, Selection
from annotation.services import blindness
from workspace.columns import ids_of, table_of
from workspace.models import Member, Project

UNDECIDED = [state for state in Item.State.values if state != Item.State.DECIDED]
ASKED_AT_ONCE = 5_000
_ITEM = pl.Schema({"pk": pl.Int64, "campaign": pl.Int64, "expression__key": pl.String})


def item_keys(project: Project) -> pl.DataFrame:
    """`item`, `campaign` and `key`, by item id. Read this before asking about states."""
    rows = project.campaigns.filter(kind="expression").order_by("pk")
    campaigns = tuple(rows.values_list("pk", flat=True))
    return _item_keys(campaigns, items_version(campaigns))


def items_version(campaigns: Sequence[int]) -> Hashable:
    """Changes when items are added, and costs less than counting them."""
    selections = Selection.objects.filter(campaign__in=campaigns)
    return tuple(selections.values_list("created_at", "size", "job__state", "job__progress"))


def judged_keys(member: Member) -> pl.Series:
    items = item_keys(member.project)
    campaigns = items["campaign"].unique().to_list()
    untouched = Item.objects.filter(campaign__in=campaigns, state__in=UNDECIDED, votes=0)
    return items["key"].filter(~np.isin(items["item"], ids_of(untouched)))


def decisions_on(
    by: Member, campaign: Campaign, items: np.ndarray, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """Whether each key is decided, whether it is admitted, and how many decisions are withheld.

    `items` are the campaign's sorted ids, and `keys` numbers their keys from 0.
    """
    rows = campaign.items.all()
    # Asked first, so that an item decided meanwhile is neither taken as refused nor betrayed.
    undecided = ids_of(rows.filter(state__in=UNDECIDED))
    admits = np.isin(items, ids_of(rows.filter(label__in=campaign.scheme.admitting)))
    withheld = ids_of(rows.filter(blindness.hidden(by, campaign), state=Item.State.DECIDED))
    known = ~np.isin(items, np.append(undecided, withheld))
    admitted, refused = np.zeros((2, keys.max(initial=-1) + 1), bool)
    admitted[keys[known & admits]], refused[keys[known & ~admits]] = True, True
    decided = admitted | refused
    # Where an expression was judged in several rounds, the latest decision stands.
    contested = items[known & (admitted & refused)[keys]].tolist()
    latest = sorted(
        pair
        for start in range(0, len(contested), ASKED_AT_ONCE)
        for pair in Item.objects.filter(
            pk__in=contested[start : start + ASKED_AT_ONCE], decision_id__isnull=False
        ).values_list("decision_id", "pk")
    )
    for place in np.searchsorted(items, [item for _, item in latest]):
        admitted[keys[place]] = admits[place]
    return decided, admitted, len(withheld)


@lru_cache(maxsize=4)
def _item_keys(campaigns: tuple[int, ...], version: Hashable) -> pl.DataFrame:
    rows = Item.objects.filter(campaign__in=campaigns, expression__isnull=False)
    table = table_of(rows.values_list(*_ITEM), _ITEM)
    return table.rename({"pk": "item", "expression__key": "key"}).sort("item")

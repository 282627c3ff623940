"""Adjudication: the queue of items that need a person, their decisions, and their threads."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from annotation.kinds import ITEM_KINDS
from annotation.models import Campaign, Comment, Decision, Item
from annotation.rules.schemes import Answers, Label
from annotation.services import blindness
from annotation.services.ledger import JUDGED, Sheet, editing
from workspace.errors import ConflictError, InputError
from workspace.models import Ability, Member

MAX_BULK = 1_000
MAX_COMMENT = 5_000


def to_settle(*, by: Member, campaign: Campaign) -> QuerySet[Item]:
    by.require(Ability.CURATE)
    wanting = campaign.items.filter(attention__in=Item.Attention.values)
    return wanting.exclude(blindness.hidden(by, campaign))


def dispute_labels(campaign: Campaign, dispute: str) -> list[str]:
    return [campaign.scheme.names[int(place)] for place in dispute.split("-") if place]


def queue_groups(*, by: Member, campaign: Campaign) -> list[dict[str, Any]]:
    """The queue in groups: disagreements by pair of labels, commonest first, then the rest."""
    rows = to_settle(by=by, campaign=campaign).values_list("attention", "dispute")
    sizes: Counter[str] = Counter()
    for attention, dispute, size in rows.annotate(size=Count("pk")):
        sizes[dispute if attention == Item.Attention.DISAGREEMENT and dispute else attention] += (
            size
        )
    groups = []
    for key, size in sorted(
        sizes.items(), key=lambda row: (row[0] in Item.Attention, -row[1], row)
    ):
        labels = [] if key in Item.Attention.values else dispute_labels(campaign, key)
        title = " / ".join(labels) or str(Item.Attention(key).label)
        if len(set(labels)) == 1:
            title = _("Different spans")
        groups.append({"key": key, "title": title, "labels": labels, "items": size})
    return groups


def group_items(*, by: Member, campaign: Campaign, key: str) -> QuerySet[Item]:
    queue = to_settle(by=by, campaign=campaign).order_by("pk")
    if key == Item.Attention.DISAGREEMENT:
        return queue.filter(attention=key, dispute="")
    if key in Item.Attention.values:
        return queue.filter(attention=key)
    return queue.filter(attention=Item.Attention.DISAGREEMENT, dispute=key)


def decision_make(
    *,
    by: Member,
    campaign: Campaign,
    item: int,
    label: str,
    answers: Answers | None = None,
    cause: str = "",
    note: str = "",
    version: int | None = None,
) -> Decision:
    """`version` is the item's as the adjudicator saw it. Overruling a colleague needs it."""
    by.require(Ability.CURATE)
    _check_cause(cause)
    chosen = campaign.scheme.label(label)
    with editing(campaign, campaign.items.filter(pk=item), by.user) as ledger:
        if item not in ledger.sheets:
            raise InputError(_("This campaign has no such item."), field="item")
        _require_shown(by, campaign, item)
        sheet = ledger.sheets[item]
        _check_unchanged(by, sheet.item, version)
        decision = _decide(by, sheet, chosen, answers or {}, cause, note)
    blindness.votes_seen(by, campaign, [item])
    return decision


def decisions_accept(
    *,
    by: Member,
    campaign: Campaign,
    versions: Mapping[int, int | None],
    label: str | None = None,
    cause: str = "",
) -> list[Decision]:
    """Settle many items with one label, or each with its commonest vote.

    Left as they are: ties, and items that changed since the version given for them.
    """
    by.require(Ability.CURATE)
    if len(versions) > MAX_BULK:
        raise InputError(_("Settle at most %(limit)d items at once.") % {"limit": MAX_BULK})
    _check_cause(cause)
    chosen = campaign.scheme.label(label) if label else None
    items = campaign.items.filter(pk__in=versions).exclude(blindness.hidden(by, campaign))
    decisions = []
    with editing(campaign, items.exclude(round=None), by.user) as ledger:
        for sheet in ledger:
            seen = versions[sheet.item.pk]
            unchanged = not sheet.item.by_person if seen is None else seen == sheet.item.version
            if unchanged and (outcome := chosen or _commonest(sheet)):
                # An item that cannot take this label as it stands is left, like a tie.
                with suppress(InputError):
                    decisions.append(_decide(by, sheet, outcome, {}, cause, ""))
    blindness.votes_seen(by, campaign, list(versions))
    return decisions


def comment_add(*, by: Member, campaign: Campaign, item: Item, text: str) -> Comment:
    require_discussable(by, campaign, item)
    if not 0 < len(text.strip()) <= MAX_COMMENT:
        cause = _("A comment needs between 1 and %(limit)d characters.") % {"limit": MAX_COMMENT}
        raise InputError(cause, field="text")
    return Comment.objects.create(item=item, author=by.user, text=text.strip())


def require_discussable(by: Member, campaign: Campaign, item: Item) -> None:
    """Annotators see an item's votes and thread only once its round is closed."""
    if by.can[Ability.CURATE]:
        _require_shown(by, campaign, item.pk)
    elif not (item.round and item.round.closed_at):
        raise PermissionDenied(_("Annotators see each other’s votes once the round is closed."))


def _require_shown(by: Member, campaign: Campaign, item: int) -> None:
    if Item.objects.filter(blindness.hidden(by, campaign), pk=item).exists():
        raise PermissionDenied(
            _(
                "You judge in this campaign, so this item stays hidden until you have answered it "
                "or all its votes are in."
            )
        )


def _check_unchanged(by: Member, item: Item, version: int | None) -> None:
    if item.round_id is None:
        raise ConflictError(_("“%(item)s” is in reserve for a later round.") % {"item": item})
    if version == item.version:
        return
    earlier = item.decision if item.by_person else None
    if earlier and (version is not None or earlier.decided_by != by.user):
        raise ConflictError(
            _(
                "%(who)s has already decided “%(item)s” as “%(label)s” (version %(version)d). "
                "Look at it again before overruling that."
            )
            % {
                "who": earlier.decided_by,
                "item": item,
                "label": item.label,
                "version": item.version,
            }
        )
    if version is not None:
        raise ConflictError(_("The votes on “%(item)s” have just changed.") % {"item": item})


def _check_cause(cause: str) -> None:
    if cause and cause not in Decision.Cause.values:
        raise InputError(_("That is not one of the causes."), field="cause")


def _commonest(sheet: Sheet) -> Label | None:
    ranked = Counter(seat.label for seat in sheet.having(JUDGED)).most_common(2)
    if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
        return None
    return sheet.campaign.scheme.label(ranked[0][0])


def _decide(
    by: Member, sheet: Sheet, label: Label, answers: Answers, cause: str, note: str
) -> Decision:
    campaign, kind = sheet.campaign, ITEM_KINDS[sheet.campaign.kind]
    decision = Decision(
        label=label.name,
        admits=label.admits,
        answers=kind.decided_answers(campaign, sheet.item, label, answers, sheet.having(JUDGED)),
        decided_by=by.user,
        cause=cause,
        note=note,
    )
    sheet.decide(decision)
    return decision

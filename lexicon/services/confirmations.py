"""What decisions on occurrences tell the lexicon: examples, sense counts and track records."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.core.cache import cache
from django.db.models import Count, Max

from annotation.kinds.occurrences import NO, OCCURRENCE, SENSE, sense_of
from annotation.models import Campaign, Content, Item
from annotation.services import blindness
from annotation.signals import DecisionChange
from lexicon.entries import shape
from lexicon.services.entries import entry_amend_unattended
from lexicon.services.finding import successors
from workspace.models import Member

PICKED_A_SENSE = 3
SUGGESTED_AN_ENTRY = 20

# An occurrence, and the labels that admitted it before and admit it now ("" for none).
Move = tuple[dict[str, Any], str, str]


def follow_confirmations(
    campaign: Campaign, changes: Sequence[DecisionChange], labels_before: dict[int, str], **_: Any
) -> None:
    if campaign.kind != OCCURRENCE:
        return
    rows = Content.objects.filter(item__in=[change.item.pk for change in changes])
    contents = dict(rows.values_list("item", "data"))
    moves: dict[str, list[Move]] = defaultdict(list)
    for change in changes:
        content = contents[change.item.pk]
        before, after = _standing(campaign, change, labels_before[change.item.pk], content)
        if before != after:
            moves[content["entry"]].append((content, before, after))
    for entry_id, own in moves.items():
        entry_amend_unattended(
            project=campaign.project,
            entry_id=entry_id,
            amend=partial(_amend, own),
            detail=campaign.name,
        )


def _standing(
    campaign: Campaign, change: DecisionChange, before: str, content: dict[str, Any]
) -> list[str]:
    """An occurrence may be judged in several rounds. The latest decision is the one that counts."""
    labels = [before, change.decision.label if change.decision else ""]
    if campaign.round_number > 1:
        same = campaign.items.filter(content__data__place=content["place"]).exclude(label="")
        if latest := same.exclude(pk=change.item.pk).order_by("pk").last():
            labels = [(latest.pk < change.item.pk and label) or latest.label for label in labels]
    return [label if label and campaign.scheme.label(label).admits else "" for label in labels]


def _amend(moves: list[Move], entry: shape.Entry) -> None:
    senses = {sense.id: sense for sense in entry.senses}
    for content, before, after in moves:
        text, source = content["text"], content["source"]
        if before:
            if sense := senses.get(sense_of(content, before)):
                sense.count = max(sense.count - 1, 0)
            for examples in (entry.examples, entry.suggested_examples):
                examples[:] = [e for e in examples if (e.text, e.source) != (text, source)]
        if not after:
            continue
        if sense := senses.get(sense_of(content, after)):
            sense.count += 1
        if len(text) > shape.MAX_TEXT or any(each.text == text for each in entry.examples):
            continue
        spans = [(start, end) for start, end in content["spans"]]
        example = shape.Example(text, spans, source, sense.id if sense else "")
        if sum(each.sense == example.sense for each in entry.examples) < PICKED_A_SENSE:
            entry.examples.append(example)
        elif len(entry.suggested_examples) < SUGGESTED_AN_ENTRY:
            entry.suggested_examples.append(example)


def track_records(by: Member) -> dict[str, tuple[int, int]]:
    """By entry id: how many of its occurrences were confirmed, and how many were decided."""
    decided = Item.objects.filter(
        campaign__in=by.project.campaigns.filter(kind=OCCURRENCE), state=Item.State.DECIDED
    )
    version = decided.aggregate(Count("pk"), Max("decision"))
    if not version["pk__count"]:
        return {}

    def count() -> dict[str, tuple[int, int]]:
        columns = ("content__data__place", "content__data__entry", "decision__admits")
        latest = {place: rest for place, *rest in decided.order_by("pk").values_list(*columns)}
        merged = successors(by, {entry for entry, _admits in latest.values()})
        tally = Counter((merged.get(entry, entry), admits) for entry, admits in latest.values())
        return {e: (tally[e, True], tally[e, True] + tally[e, False]) for e, _admits in tally}

    key = f"records:{by.project_id}:{version['pk__count']}:{version['decision__max']}"
    return cache.get_or_set(key, count, 600) or {}


def sense_accuracy(*, by: Member, campaign: Campaign) -> dict[str, Any]:
    """Suggested senses beside the most frequent ones, both as they were before anyone judged."""
    decided = campaign.items.exclude(blindness.hidden(by, campaign)).filter(decision__admits=True)
    rows = decided.filter(content__data__origin__has_key="suggested").order_by("pk")
    latest = {d["place"]: (d, label) for d, label in rows.values_list("content__data", "label")}
    pairs = [(d["origin"], sense) for d, label in latest.values() if (sense := sense_of(d, label))]
    right = {
        name: sum(origin[name] == sense for origin, sense in pairs) / len(pairs) if pairs else None
        for name in ("suggested", "most_frequent")
    }
    return {"occurrences": len(pairs), **right}


def entry_outcomes(*, by: Member, campaign: Campaign) -> list[dict[str, Any]]:
    """For each entry, how often each label was decided on."""
    decided = campaign.items.exclude(blindness.hidden(by, campaign)).exclude(label="")
    columns = ("content__data__place", "content__data__entry", "content__data__form", "label")
    latest = {place: rest for place, *rest in decided.order_by("pk").values_list(*columns)}
    blindness.votes_seen(by, campaign)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for entry, headword, label in latest.values():
        counts[entry, str(headword)][label] += 1
    return [
        {
            "entry": entry,
            "headword": headword,
            "confirmed": own.total() - own[NO],
            "rejected": own[NO],
            "senses": sorted(each for each in own.items() if each[0].startswith(SENSE)),
        }
        for (entry, headword), own in counts.items()
    ]

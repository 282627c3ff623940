"""Entries follow decisions, in the decision's own transaction."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from annotation.models import Campaign, Content, Decision, Item
from annotation.services.rows import insert_rows
from annotation.services.votes import item_votes
from annotation.signals import DecisionChange
from lexicon.entries import shape
from lexicon.entries.combining import with_evidence
from lexicon.entries.from_evidence import entry_from_evidence, take_answers
from lexicon.entries.validation import cleaned
from lexicon.models import Comment, Entry, Lexicon, Mention, Revision
from lexicon.services.blindness import Link
from lexicon.services.finding import KNOWN
from lexicon.services.storage import Change, lexicon_of, store, writing
from workspace.models import User
from workspace.prepared import prepared

Action = Revision.Action


@dataclass
class Verdict:
    """What a campaign now says of an expression."""

    expression: int
    items: set[int]  # all of the campaign's items for it
    admitting: Decision | None
    arrived: shape.Entry | None = None  # the entry that its evidence makes
    rows: list[Entry] = field(default_factory=list)


def follow_decisions(
    campaign: Campaign, changes: Sequence[DecisionChange], user: User | None, **_signal: Any
) -> None:
    if campaign.kind != "expression" or not (verdicts := _verdicts(campaign, changes)):
        return
    # Admissions take turns on the lexicon's lock, so as much as can be is done before it.
    assumed = lexicon_of(campaign.project)
    _make_entries(assumed, campaign, verdicts)
    with writing(campaign.project) as lexicon:
        if (lexicon.header_json, lexicon.first_status) != (
            assumed.header_json,
            assumed.first_status,
        ):
            _make_entries(lexicon, campaign, verdicts)
        _find_rows(lexicon, verdicts)
        edited = _edited(lexicon, {row.uid for each in verdicts for row in each.rows})
        writes: dict[Action, dict[str, Change]] = {Action.WITHDRAWN: {}, Action.ADMITTED: {}}
        links = []
        for verdict in verdicts:
            action = Action.ADMITTED if verdict.admitting else Action.WITHDRAWN
            if verdict.arrived and not verdict.rows:
                writes[action][verdict.arrived.id] = Change(verdict.arrived)
                links.append((verdict.arrived.id, verdict.expression))
            for row in verdict.rows:
                # Two expressions may lead to one entry, which still gets a single new version.
                earlier = [each.pop(row.uid) for each in writes.values() if row.uid in each]
                change = earlier[0] if earlier else Change(row.document, row)
                follow = _admit if verdict.admitting else _withdraw
                if follow(change, verdict, row.uid in edited) or earlier:
                    writes[action][row.uid] = change
                links.append((row.uid, verdict.expression))
        pks = {row.uid: row.pk for each in verdicts for row in each.rows}
        for action, by_id in writes.items():
            if by_id:
                stored = store(lexicon, list(by_id.values()), action, user, campaign.name)
                pks |= {row.uid: row.pk for row in stored}
        new = [Link(entry_id=pks[uid], expression_id=expression) for uid, expression in links]
        if any(verdict.rows for verdict in verdicts):
            Link.objects.bulk_create(new, ignore_conflicts=True)
        else:
            insert_rows(new)


@prepared
def _evidence(items: list[int]) -> QuerySet[Any]:
    return Content.objects.filter(item__in=items).values_list("item", "data")


@prepared
def _links(expressions: list[int]) -> QuerySet[Any]:
    links = Link.objects.filter(expression__in=expressions)
    return links.select_related("entry__revision").order_by("entry")


@prepared
def _mentions(project: int, keys: list[str]) -> QuerySet[Mention]:
    mentions = Mention.objects.filter(project=project, kind__in=KNOWN, value__in=keys)
    return mentions.select_related("entry__revision")


def _verdicts(campaign: Campaign, changes: Sequence[DecisionChange]) -> list[Verdict]:
    """In a campaign of several rounds, the decision of the latest round stands."""
    verdicts = {}
    for item, decision, was_admitted in changes:
        admitting = decision if decision and decision.admits else None
        if item.expression_id and (admitting or was_admitted or campaign.round_number > 1):
            verdicts[item.expression_id] = Verdict(item.expression_id, {item.pk}, admitting)
    if campaign.round_number > 1:
        items = Item.objects.filter(expression__in=verdicts, campaign=campaign)
        for item in items.select_related("decision").order_by("round__number"):
            verdict = verdicts[item.expression_id or 0]
            verdict.items.add(item.pk)
            if item.decision:
                verdict.admitting = item.decision if item.decision.admits else None
    return list(verdicts.values())


def _make_entries(lexicon: Lexicon, campaign: Campaign, verdicts: list[Verdict]) -> None:
    admitted = {each.admitting.item_id: each for each in verdicts if each.admitting}
    language, votes = get_language(lexicon.project.language), item_votes(admitted)
    for item, evidence in _evidence(list(admitted)):
        verdict = admitted[item]
        assert verdict.admitting
        answers = defaultdict(list)
        for vote in votes[item]:
            for name, answer in vote["answers"].items():
                answers[name].append(str(answer))
        # A lexicographer's answers settle the matter; a rule's are what the votes agree on.
        settled = {name: [str(answer)] for name, answer in verdict.admitting.answers.items()}
        entry = entry_from_evidence(evidence, language, lexicon.header.typology)
        take_answers(entry, answers | settled, lexicon.header)
        entry.status = lexicon.first_status
        admission = shape.Admission(
            campaign=campaign.name,
            item=item,
            label=verdict.admitting.label,
            run=evidence.get("origin", {}).get("run_name") or "",
            by_rule=bool(verdict.admitting.rule),
            votes=dict(Counter(vote["label"] for vote in votes[item])),
            answers=dict(answers | settled),
        )
        entry.admissions = [admission]
        verdict.arrived = cleaned(entry)


def _find_rows(lexicon: Lexicon, verdicts: list[Verdict]) -> None:
    """The entries that each expression has led to before, or else one that knows its key."""
    shared: dict[int, Entry] = {}
    linked = defaultdict(list)
    for link in _links([each.expression for each in verdicts]):
        linked[link.expression_id].append(shared.setdefault(link.entry_id, link.entry))
    keys = [each.arrived.key for each in verdicts if each.arrived]
    knowing: dict[str, Entry] = {}
    for mention in sorted(_mentions(lexicon.pk, keys), key=lambda m: (m.kind, m.entry_id)):
        knowing.setdefault(mention.value, shared.setdefault(mention.entry_id, mention.entry))
    for verdict in verdicts:
        rows = linked[verdict.expression]
        known = (
            [knowing[verdict.arrived.key]]
            if verdict.arrived and verdict.arrived.key in knowing
            else []
        )
        unmerged = [row for row in rows if row.revision.action != Action.MERGED]
        verdict.rows = [row for row in rows if not row.deleted] or known or unmerged[:1]


def _edited(lexicon: Lexicon, entry_ids: Collection[str]) -> set[str]:
    """Those of the entries that anything but a decision has touched."""
    if not entry_ids:
        return set()
    revisions = lexicon.project.revisions.filter(uid__in=entry_ids)
    touched = revisions.exclude(action__in=[Action.ADMITTED, Action.WITHDRAWN])
    discussed = Comment.objects.filter(entry__project=lexicon.project, entry__uid__in=entry_ids)
    return {*touched.values_list("uid", flat=True), *discussed.values_list("entry__uid", flat=True)}


def _admit(change: Change, verdict: Verdict, edited: bool) -> bool:
    """Returns whether anything changed."""
    row, before, arrived = change.row, change.document, verdict.arrived
    assert row and arrived
    others = [each for each in before.admissions if each.item not in verdict.items]
    was_admitted, was_deleted = len(others) < len(before.admissions), row.deleted
    if edited or others:
        document = with_evidence(before, arrived)
        if row.revision.action == Action.WITHDRAWN:
            earlier = Revision.objects.filter(project=row.project_id, uid=row.uid)
            document.status = earlier.get(version=row.version - 1).document.status
    else:
        document = shape.copy_of(arrived)
        document.id = before.id
        for sense, old in zip(document.senses, before.senses, strict=False):
            sense.id = old.id
    document.admissions = others + arrived.admissions
    # What a lexicographer deleted stays deleted when only the votes for it change.
    row.deleted = row.deleted and was_admitted
    change.document = cleaned(document)
    return change.document != before or row.deleted != was_deleted


def _withdraw(change: Change, verdict: Verdict, edited: bool) -> bool:
    row, document = change.row, change.document
    assert row
    others = [each for each in document.admissions if each.item not in verdict.items]
    if len(others) == len(document.admissions):
        return False
    document.admissions = others
    if others or row.deleted:
        return True
    if edited:
        document.status = "in_review" if document.status == "approved" else document.status
        text = _("The decision that admitted this entry no longer stands. Should it stay?")
        row.comments.create(text=text)
    else:
        row.deleted = True
    return True

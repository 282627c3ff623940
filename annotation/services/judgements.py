"""Storing what annotators answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.kinds import ITEM_KINDS
from annotation.models import Annotator, Assignment, Campaign, Item, Judgement
from annotation.rules.schemes import Answers
from annotation.services import blindness
from annotation.services.access import annotator_of, judging_as
from annotation.services.ledger import JUDGED, RELEASED, SKIPPED, WAITING, Ledger, Sheet, editing
from workspace.errors import ConflictError, InputError, UserError
from workspace.models import Ability, Member
from workspace.prepared import prepared

MAX_AT_ONCE = 200
LABEL, SKIP, UNDO = Judgement.Action.values


@dataclass
class Submission:
    item: int | None = None  # an undo without one takes back the latest answer
    label: str = ""
    action: str = LABEL
    answers: Answers = field(default_factory=dict)
    comment: str = ""
    flag: bool = False
    milliseconds: int | None = None
    guideline_version: int | None = None
    key: str | None = None


def judgement_submit(*, by: Member, campaign: Campaign, submission: Submission) -> Judgement:
    """The stored judgement; for a repeated key, the one stored before, which alone has an id."""
    (outcome,) = judgements_submit(by=by, campaign=campaign, submissions=[submission])
    if isinstance(outcome, UserError):
        raise outcome
    return outcome


def judgements_submit(
    *, by: Member, campaign: Campaign, submissions: Sequence[Submission]
) -> list[Judgement | UserError]:
    """Store answers in order, in one transaction. One that is refused does not stop the others."""
    annotator = judging_as(by, campaign)
    for submission in submissions:
        if submission.item is None and submission.action == UNDO:
            submission.item = _latest_item(annotator, submission.key)
    items = {submission.item for submission in submissions if submission.item}
    outcomes: list[Judgement | UserError] = []
    with editing(campaign, items) as ledger:
        # Looked up under the items' locks, so that a repeat waits for its original.
        keys = [submission.key for submission in submissions if submission.key]
        known = {j.key: j for j in _with_keys(annotator.pk, keys)} if keys else {}
        for submission in submissions:
            try:
                if submission.key in known:
                    outcomes.append(_repeated(known[submission.key], submission))
                    continue
                judgement = _apply(ledger, annotator, submission)
            except UserError as refusal:
                outcomes.append(refusal)
            else:
                outcomes.append(judgement)
                if judgement.key:
                    known[judgement.key] = judgement
    return outcomes


def answer_record(
    ledger: Ledger, sheet: Sheet, seat: Assignment, judgement: Judgement
) -> Judgement:
    """Log a judgement, and make it the seat's current answer."""
    judgement.item_id, judgement.annotator_id = sheet.item.pk, seat.annotator_id
    seat.state = {LABEL: JUDGED, SKIP: SKIPPED, UNDO: WAITING}[judgement.action]
    seat.kept_answers = None if judgement.blind else seat.blind_answers
    seat.label, seat.answers = judgement.label, judgement.answers
    seat.comment, seat.flag = judgement.comment, judgement.flag
    seat.guideline_version = judgement.guideline_version
    seat.milliseconds = seat.milliseconds or judgement.milliseconds
    seat.answered_at = judgement.created_at
    if judgement.blind:
        seat.blind_label = judgement.label
    ledger.judgements.append(judgement)
    return judgement


def current_answers(
    *, by: Member, campaign: Campaign, own: bool = False, on: QuerySet[Item] | None = None
) -> QuerySet[Assignment]:
    """Labels and skips that the member may see. Call `votes_seen` for those of others shown.

    `on` narrows the member's own to some items.
    """
    seats = Assignment.objects.filter(state__in=blindness.ANSWERED)
    if own or not by.can[Ability.CURATE]:
        annotator = annotator_of(by, campaign)
        if annotator is None:
            return seats.none()
        theirs = Assignment.objects.filter(annotator=annotator)
        return seats & (theirs if on is None else blindness.seats_at(theirs, on))
    hidden = campaign.items.filter(blindness.hidden(by, campaign))
    return seats.filter(campaign=campaign).exclude(item__in=hidden)


@prepared
def _with_keys(annotator_id: int, keys: Sequence[str]) -> QuerySet[Judgement]:
    return Judgement.objects.filter(annotator=annotator_id, key__in=keys)


def _apply(ledger: Ledger, annotator: Annotator, submission: Submission) -> Judgement:
    campaign, sheet = ledger.campaign, ledger.sheets.get(submission.item or 0)
    if sheet is None:
        undoing = submission.item is None and submission.action == UNDO
        cause = _("There is nothing to undo.") if undoing else _("This campaign has no such item.")
        raise InputError(cause, field="item")
    judgement = _checked(campaign, sheet.item, submission)
    if sheet.item.round_id != campaign.round.pk or campaign.round.closed_at:
        raise ConflictError(_("“%(item)s” is not in an open round.") % {"item": sheet.item})
    seat = _claim_seat(ledger, sheet, annotator, submission.action)
    until = annotator.saw_votes_until
    others = [other for other in sheet.having(JUDGED) if other is not seat]
    read_before = until and any(o.answered_at and o.answered_at < until for o in others)
    judgement.blind = seat.seen_at is None and not read_before
    answer_record(ledger, sheet, seat, judgement)
    if submission.action == SKIP:
        ledger.fill(sheet)
    return judgement


def _checked(campaign: Campaign, item: Item, submission: Submission) -> Judgement:
    version = submission.guideline_version or campaign.guideline_version
    if version > campaign.guideline_version:
        raise InputError(_("The guidelines have no such version."), field="guideline_version")
    judgement = Judgement(
        action=submission.action,
        comment=submission.comment,
        flag=submission.flag,
        milliseconds=submission.milliseconds,
        guideline_version=version,
        key=submission.key or None,
    )
    if submission.action == LABEL:
        label = campaign.scheme.label(submission.label)
        judgement.label = label.name
        judgement.answers = ITEM_KINDS[campaign.kind].checked_answers(
            campaign, item, label, submission.answers, complete=True
        )
    elif submission.label or submission.answers:
        raise InputError(_("A skip or an undo takes no label."), field="label")
    return judgement


def _claim_seat(ledger: Ledger, sheet: Sheet, annotator: Annotator, action: str) -> Assignment:
    """The annotator's seat. One given up can be taken back while its stand-in has not voted."""
    item, name = sheet.item, {"item": sheet.item}
    seat = sheet.seats.get(annotator.pk)
    if action == UNDO and (seat is None or seat.state not in blindness.ANSWERED):
        raise ConflictError(_("You have no answer on “%(item)s” to undo.") % name)
    if seat is None:
        if item.dealt_at or item.overlap < len(ledger.team):
            raise ConflictError(_("“%(item)s” is not assigned to you.") % name)
        ledger.fill(sheet)  # it was going to everyone anyway
        return sheet.seats[annotator.pk]
    if seat.state in (SKIPPED, RELEASED) and action != SKIP and sheet.empty_seats < 1:
        stand_ins = sheet.having(WAITING)
        if not stand_ins:
            raise ConflictError(_("“%(item)s” was handed on, and has all its votes now.") % name)
        max(stand_ins, key=lambda other: other.dealt_at).state = RELEASED
    if action == UNDO:
        seat.dealt_at = timezone.now()
    return seat


def _repeated(earlier: Judgement, submission: Submission) -> Judgement:
    same = (earlier.item_id, earlier.action, earlier.label.casefold())
    if same != (submission.item, submission.action, submission.label.strip().casefold()):
        raise ConflictError(_("This key was already used for a different judgement."))
    return earlier


def _latest_item(annotator: Annotator, key: str | None) -> int | None:
    if key and (earlier := annotator.judgements.filter(key=key).first()):
        return earlier.item_id
    answered = annotator.assignments.filter(state__in=blindness.ANSWERED)
    return answered.order_by("-answered_at").values_list("item_id", flat=True).first()

"""Storing chosen items, each with a copy of its evidence."""

import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_measures
from acquisition.services.evidence import candidates_evidence, expressions_evidence
from acquisition.services.expressions import expression_ids
from annotation.models import Campaign, Content, Item, Judgement, Round, Selection
from annotation.rules.dealing import overlaps
from annotation.services.judgements import answer_record
from annotation.services.ledger import BATCH, Ledger
from annotation.services.rows import insert_rows
from annotation.services.sources import Choice, Draft, Source, choose
from annotation.services.tallies import queued, tallies_add
from annotation.signals import announce_change
from workspace.errors import InputError
from workspace.files import remove, staged
from workspace.jobs.kinds import JobKind, job_kind
from workspace.jobs.services import job_start
from workspace.models import Ability, Job, Member, Project
from workspace.pacing import paced
from workspace.progress import Progress

# Up to this many items are ready when the request returns; more are added by a job.
WITHIN_REQUEST = 5_000
LOOKED_UP_AT_ONCE = 5_000


def items_add(*, by: Member, campaign: Campaign, source: Source) -> Selection:
    """Add to the open round; during calibration or between rounds, to the reserve."""
    by.require(Ability.CURATE)
    if campaign.kind != "expression":
        raise InputError(_("The items of this campaign come from a corpus’s text."))
    choice = choose(by, campaign, source)
    prepare(campaign.project, choice)
    return choice_store(by=by, campaign=campaign, choice=choice)


def prepare(project: Project, choice: Choice) -> None:
    """Do the slow part before any transaction starts, unless a job is going to."""
    if len(choice.drafts) <= WITHIN_REQUEST:
        _look_up(project, choice.drafts, choice.details)


@transaction.atomic
def choice_store(
    *, by: Member, campaign: Campaign, choice: Choice, calibration: int | None = None
) -> Selection:
    """Store a prepared choice. `calibration` of its items, at random, go to a calibration round."""
    drafts = choice.drafts
    selection = Selection.objects.create(
        campaign=campaign,
        method=choice.method,
        description=choice.description,
        size=len(drafts),
        details=choice.details,
    )
    _share_out(drafts, selection, campaign.round, calibration)
    if choice.later:
        kind, arguments = choice.later
        _job_start(kind, by, selection, calibration=calibration, **arguments)
    elif len(drafts) > WITHIN_REQUEST:
        _plan_write(_job_start(add_items, by, selection), drafts)
    else:
        _insert(selection, campaign.round, drafts)
    return selection


def choice_deliver(job: Job, progress: Progress, choose: Callable[[], list[Draft]]) -> None:
    """The work of a `Choice.later`."""
    selection = _selection_of(job)
    if not selection.size:
        drafts, into = choose(), Round.objects.get(pk=job.arguments["round"])
        progress(0)  # it may have been cancelled meanwhile
        _share_out(drafts, selection, into, job.arguments["calibration"])
        _plan_write(job, drafts)
        Selection.objects.filter(pk=selection.pk).update(size=len(drafts))
    add_items.handler(job, progress)


def _share_out(
    drafts: list[Draft], selection: Selection, into: Round, calibration: int | None
) -> None:
    """Give each draft its overlap, and put those in reserve that the round does not take."""
    seed = selection.details.get("seed", 0)
    if into.calibration or into.closed_at:
        drawn = set(
            random.Random(seed).sample(range(len(drafts)), min(calibration or 0, len(drafts)))
        )
        for number, draft in enumerate(drafts):
            draft.reserve = number not in drawn
    wanted = overlaps(len(drafts), into.overlap, into.overlap_share, seed)
    for draft, overlap in zip(drafts, wanted, strict=True):
        draft.overlap = max(overlap, len(draft.votes))


def _job_start(kind: JobKind, by: Member, selection: Selection, **arguments: Any) -> Job:
    arguments |= {"selection": selection.pk, "round": selection.campaign.round.pk}
    selection.job = job_start(
        kind, project=by.project, title=_("Adding items"), user=by.user, arguments=arguments
    )
    selection.save(update_fields=["job"])
    return selection.job


def _selection_of(job: Job) -> Selection:
    if selection := Selection.objects.filter(pk=job.arguments["selection"]).first():
        return selection
    raise InputError(_("The campaign was deleted."))


def _plan_write(job: Job, drafts: Sequence[Draft]) -> None:
    plan = _plan_file(job)
    plan.parent.mkdir(parents=True, exist_ok=True)
    with staged(plan) as file:
        file.write_text(json.dumps([vars(draft) for draft in drafts]), "utf-8")


def _plan_file(job: Job) -> Path:
    return job.project.folder / "selections" / f"{job.pk}.json"


def adding_stop(job: Job) -> None:
    """Items already added stay, since they may have been judged."""
    selection = Selection.objects.filter(pk=job.arguments["selection"])
    if found := selection.first():
        selection.update(size=found.campaign.items.filter(selection=found).count())
    remove(_plan_file(job))


@job_kind("add_items", clean_up=adding_stop)
def add_items(job: Job, progress: Progress) -> None:
    selection = _selection_of(job)
    done = selection.campaign.items.filter(selection=selection).count()
    if done < selection.size:
        drafts = [Draft(**draft) for draft in json.loads(_plan_file(job).read_text("utf-8"))]
    for start in range(done, selection.size, LOOKED_UP_AT_ONCE):
        part = drafts[start : start + LOOKED_UP_AT_ONCE]
        _look_up(job.project, part, selection.details)
        # An imported item brings its votes, which are most of the work.
        for batch in paced(part, max(BATCH // (1 + len(part[0].votes) // 2), 1)):
            _insert(selection, Round.objects.get(pk=job.arguments["round"]), batch)
            done += len(batch)
            progress(done / selection.size)
        for draft in part:
            draft.content = None
    remove(_plan_file(job))


def _look_up(project: Project, drafts: Sequence[Draft], details: dict[str, Any]) -> None:
    drafts = [draft for draft in drafts if draft.content is None]
    if not drafts:
        return

    if "run" not in details:
        keys = list({key for draft in drafts for key in draft.keys})
        listed = dict(zip(keys, expressions_evidence(project=project, keys=keys), strict=True))
        for draft in drafts:
            draft.key = max(draft.keys, key=lambda key: listed[key]["freq"])
            draft.content = {**listed[draft.key], "form": draft.text}
        return
    run = Run.objects.filter(pk=details["run"]).first()
    if run is None:
        raise InputError(_("The run was deleted while its candidates were being added."))
    ids = [draft.candidate or 0 for draft in drafts]
    scores = run_candidates(run)[[number - 1 for number in ids]].select("id", *run_measures(run))
    found = candidates_evidence(run=run, ids=ids)
    for draft, evidence, row in zip(drafts, found, scores.fill_nan(None).to_dicts(), strict=True):
        origin = {"run": run.pk, "run_name": run.name, "candidate": row.pop("id"), "scores": row}
        draft.text, draft.content = evidence["form"], {**evidence, "origin": origin}


@transaction.atomic
def _insert(selection: Selection, into: Round, drafts: Sequence[Draft]) -> None:
    campaign = selection.campaign
    ids = expression_ids(project=campaign.project, keys=(d.key for d in drafts if d.key))
    last = campaign.items.aggregate(last=Max("pk"))["last"] or 0
    items = Item.objects.bulk_create(
        Item(
            campaign_id=campaign.pk,
            round_id=None if draft.reserve or into.closed_at else into.pk,
            selection_id=selection.pk,
            band=draft.band,
            expression_id=ids.get(draft.key or ""),
            text=draft.text,
            position=last + number,
            overlap=draft.overlap,
            pending=draft.overlap,
        )
        for number, draft in enumerate(drafts, 1)
    )
    pairs = list(zip(items, drafts, strict=True))
    insert_rows([Content(item=item, data=draft.content) for item, draft in pairs])
    tallies_add(queued(into.pk, [(item.pk, item.overlap) for item in items if item.round_id]))
    if voted := [(item, draft) for item, draft in pairs if draft.votes and item.round_id]:
        _record_votes(campaign, voted)
    announce_change(campaign)


def _record_votes(campaign: Campaign, voted: list[tuple[Item, Draft]]) -> None:
    ledger, now = Ledger(campaign, [item for item, _ in voted]), timezone.now()
    for sheet, (_item, draft) in zip(ledger, voted, strict=True):
        for annotator, label in draft.votes:
            answer_record(
                ledger, sheet, sheet.seat(annotator), Judgement(label=label, created_at=now)
            )
        ledger.fill(sheet)
    ledger.save()

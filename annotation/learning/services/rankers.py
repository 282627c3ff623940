"""A run's ranker: training it, reading its report, and carrying it between runs and projects."""

import hashlib
from pathlib import Path
from typing import IO, Any

from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates
from acquisition.services.word_lists import word_list_named
from annotation.learning.models import Ranker, Study
from annotation.learning.services.judged import teaching_campaigns, votes_version
from annotation.learning.services.toolbox import require_tool, toolbox_of
from annotation.learning.tasks import ranker_training
from annotation.models import Campaign, Item
from annotation.services import blindness
from workspace.errors import ConflictError, InputError
from workspace.files import staged
from workspace.jobs.services import job_start
from workspace.models import Ability, Job, Member, User

UNCHANGED: Any = object()


def ranker_of(run: Run) -> Ranker:
    """An unsaved one if the run has none yet."""
    ranker = Ranker.objects.filter(run=run).first() or Ranker(project=run.project)
    ranker.run, ranker.project = run, run.project
    return ranker


def features_folder(run: Run) -> Path:
    """Its name changes whenever the run's candidates have to be described again."""
    studies = Study.objects.filter(run=run, report__isnull=False).values_list("pk", flat=True)
    basis = _digest(toolbox_of(run.project).encoder, sorted(studies))
    return Ranker(run=run).folder / f"features-{basis}"


def ranker_basis(ranker: Ranker) -> str:
    transfers = "transfer" in toolbox_of(ranker.project).tools
    borrowed = ranker.borrowed and (ranker.borrowed_file.stat().st_mtime_ns, transfers)
    versions = votes_version(ranker.project)
    return _digest(features_folder(ranker.run).name, versions, ranker.gold_id, borrowed)


def ranker_is_stale(ranker: Ranker) -> bool:
    return ranker.basis != ranker_basis(ranker)


def ranker_train(
    *,
    by: Member,
    run: Run,
    gold: int | None = UNCHANGED,
    file: IO[bytes] | None = None,
    from_run: int | None = UNCHANGED,
) -> Ranker:
    """Learn from the project's judgements and any `gold` list.

    A ranker in a `file`, or that of `from_run`, is applied until the run's own is better.
    None for `gold` or `from_run` takes an earlier choice back.
    """
    by.require(Ability.CURATE)
    if run_candidates(run).is_empty():
        raise ConflictError(_("This run has no candidates."))
    changes: dict[str, Any] = {}
    if gold is not UNCHANGED:
        changes["gold"] = gold and word_list_named(
            project=by.project, word_list_id=gold, field="gold"
        )
    if file or from_run not in (None, UNCHANGED):
        name, data = _borrow(by, run, file, from_run)
        changes["borrowed"], target = name[:200], ranker_of(run).borrowed_file
        target.parent.mkdir(parents=True, exist_ok=True)
        with staged(target) as draft:
            draft.write_bytes(data)
    elif from_run is None:
        changes["borrowed"] = ""
    return training_start(run, by.user, **changes)


@transaction.atomic
def training_start(run: Run, user: User | None = None, **changes: Any) -> Ranker:
    rows = Ranker.objects.select_for_update()
    ranker, _new = rows.update_or_create(run=run, project=run.project, defaults=changes)
    if not (ranker.job and ranker.job.state == Job.State.QUEUED):
        ranker.job = job_start(
            ranker_training,
            project=run.project,
            title=_("Training the ranker"),
            user=user,
            arguments={"run": run.pk},
        )
        ranker.save(update_fields=["job"])
    return ranker


def _borrow(
    by: Member, run: Run, file: IO[bytes] | None, from_run: int | None
) -> tuple[str, bytes]:
    from annotation.learning.ranker.portable import MAX_FILE_BYTES, read_ranker
    from annotation.learning.services.training import sample_features

    if file:
        by.require(Ability.MANAGE)  # only a manager carries anything between projects
        name, data = file.name, file.read(MAX_FILE_BYTES + 1)
    elif other := by.project.runs.filter(pk=from_run or 0).exclude(pk=run.pk).first():
        name, data = other.name, ranker_export(other)
    else:
        raise InputError(_("The project has no such other run."), field="from_run")
    borrowed, language = read_ranker(data, name), get_language(run.specification["language"])
    if not borrowed.speaks(language):
        require_tool(by.project, "transfer")
    borrowed.check_fits(sample_features(run), language, name)
    return name, data


def ranker_export(run: Run) -> bytes:
    ranker = ranker_of(run)
    if not ranker.file.exists():
        raise ConflictError(_("The ranker of “%(run)s” has not learnt enough yet.") % {"run": run})
    return ranker.file.read_bytes()


def ranker_report(*, by: Member, ranker: Ranker) -> dict[str, Any] | None:
    """The report, with the item behind each doubt; without those that the member is blind to."""
    by.require(Ability.CURATE)
    if ranker.report is None:
        return None
    keys = [doubt["expression"] for doubt in ranker.report["doubts"]]
    campaigns = list(Campaign.objects.filter(pk__in=teaching_campaigns(by.project) if keys else []))
    places, hidden = {}, set[str]()
    for campaign in campaigns:
        items = Item.objects.filter(campaign=campaign, expression__key__in=keys)
        hidden.update(
            items.filter(blindness.hidden(by, campaign)).values_list("expression__key", flat=True)
        )
        for item, key in items.filter(pending=0).values_list("pk", "expression__key"):
            places[key] = {"campaign": campaign.pk, "item": item}
    doubts = [
        doubt | places[doubt["expression"]]
        for doubt in ranker.report["doubts"]
        if doubt["expression"] in places.keys() - hidden
    ]
    for campaign in campaigns:
        if shown := [doubt["item"] for doubt in doubts if doubt["campaign"] == campaign.pk]:
            blindness.votes_seen(by, campaign, shown)
    return ranker.report | {"doubts": doubts}


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

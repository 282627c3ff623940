"""Extraction: in one worker or, for a large run, counted in parts by all of them."""

from pathlib import Path

from acquisition.candidates.storage import save_candidates
from acquisition.extraction.counting import count_part, load_part, merge_parts, parts_for, save_part
from acquisition.extraction.plan import Plan
from acquisition.extraction.run import extract, rank
from acquisition.models import Run
from acquisition.services.plans import run_scoring_plan
from workspace.files import remove, staged
from workspace.jobs import Split, job_kind
from workspace.models import Job, Worker
from workspace.progress import Progress, stage

# Below this, passing the parts around costs more than a second worker saves.
SHARED_FROM_WORDS = 20_000_000


def _run_of(job: Job) -> Run:
    return job.project.runs.get(pk=job.arguments["run"])


def _parts_folder(job: Job) -> Path:
    """Named as `staged` names unfinished work, which backups leave out."""
    return job.project.folder / "runs" / f".counts-{job.arguments['run']}.part"


def _remove_parts(job: Job) -> None:
    remove(_parts_folder(job))


@job_kind("run.count")
def run_part_count(job: Job, progress: Progress) -> None:
    part, parts = job.arguments["part"], job.arguments["parts"]
    counted = count_part(run_scoring_plan(_run_of(job)), part, parts, progress)
    _parts_folder(job).mkdir(exist_ok=True)
    with staged(_parts_folder(job) / str(part)) as draft:
        save_part(counted, draft)


@job_kind("run.extract", clean_up=_remove_parts)
def run_extraction(job: Job, progress: Progress) -> Split | None:
    run = _run_of(job)
    if run.ready:
        return None
    plan = run_scoring_plan(run)
    if parts := job.parts.count():
        counted = merge_parts(load_part(_parts_folder(job) / str(part)) for part in range(parts))
        candidates = rank(plan, counted, stage(progress, 0, 0.9))
    elif (parts := _parts_to_share(job, plan)) > 1:
        shares = [job.arguments | {"part": part, "parts": parts} for part in range(parts)]
        return Split(run_part_count, shares)
    else:
        candidates = extract(plan, stage(progress, 0, 0.9))
    if ids := run.specification["count_tables"]:
        from acquisition.count_tables.scores import with_table_scores
        from acquisition.services.count_tables import count_tables_named

        tables = count_tables_named(project=run.project, ids=ids)
        candidates = with_table_scores(
            candidates, tables, plan.corpus.language, plan.measures, stage(progress, 0.9, 1)
        )
    save_candidates(run.candidates_folder, candidates)
    if not Run.objects.filter(pk=run.pk).update(ready=True, candidate_count=candidates.height):
        remove(run.folder)  # the run was deleted meanwhile
    _remove_parts(job)
    return None


def _parts_to_share(job: Job, plan: Plan) -> int:
    workers = Worker.alive().filter(queue=job.queue).count()
    return parts_for(plan, workers) if workers > 1 and plan.corpus.words >= SHARED_FROM_WORDS else 1

"""Extraction: in one worker or, for a large run, counted in parts by all of them."""

from pathlib import Path

import polars as pl

from acquisition.candidates.storage import save_candidates
from acquisition.extraction.plan import Plan
from acquisition.extraction.run import count_part, extract, merge_parts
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
    part = job.arguments["part"]
    counts = count_part(run_scoring_plan(_run_of(job)), part, progress)
    _parts_folder(job).mkdir(exist_ok=True)
    with staged(_parts_folder(job) / f"{part}.arrow") as draft:
        counts.write_ipc(draft)


@job_kind("run.extract", clean_up=_remove_parts)
def run_extraction(job: Job, progress: Progress) -> Split | None:
    run = _run_of(job)
    if run.ready:
        return None
    plan = run_scoring_plan(run)
    if job.parts.exists():
        files = (_parts_folder(job) / f"{part}.arrow" for part in range(plan.parts))
        parts = (pl.read_ipc(file.read_bytes()) for file in files)
        candidates = merge_parts(plan, parts, stage(progress, 0, 0.9))
    elif _worth_sharing(job, plan):
        return Split(run_part_count, [job.arguments | {"part": n} for n in range(plan.parts)])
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


def _worth_sharing(job: Job, plan: Plan) -> bool:
    workers = Worker.alive().filter(queue=job.queue).count()
    return workers > 1 and plan.parts > 1 and plan.corpus.words >= SHARED_FROM_WORDS

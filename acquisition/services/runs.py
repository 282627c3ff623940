"""Starting, renaming and deleting runs."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.extraction.methods import METHODS
from acquisition.extraction.plan import plan_run
from acquisition.extraction.spec import RunSpec
from acquisition.models import Run
from acquisition.presets import PRESETS
from acquisition.services.count_tables import count_tables_named
from acquisition.services.indexes import corpora_named, corpora_open
from acquisition.services.known import KEY_SOURCES
from acquisition.services.word_lists import word_list_keys, word_list_named
from acquisition.tasks.runs import run_extraction
from workspace.files import staged
from workspace.jobs import job_start
from workspace.jobs.outputs import output_delete, output_rename
from workspace.models import Ability, Member, Queue
from workspace.validation import save_valid

# A pattern on this many words takes under a second, so it need not wait behind an upload.
QUICK_WORDS = 2_000_000


def run_create(
    *,
    by: Member,
    corpora: Sequence[int],
    name: str = "",
    reference: int | None = None,
    count_tables: Sequence[int] = (),
    stop_list: int | None = None,
    exclusion_list: int | None = None,
    leave_out: Sequence[str] = (),
    **settings: Any,
) -> Run:
    """Check a run against its corpora and queue it. `settings` are the fields of `RunSpec`."""
    by.require(Ability.CURATE)
    project = by.project
    chosen = corpora_named(project=project, ids=corpora)
    contrast = (
        corpora_named(project=project, ids=[reference], field="reference") if reference else []
    )
    count_tables_named(project=project, ids=count_tables)
    given = RunSpec.from_json(settings)

    excluded = {
        *given.exclude,
        *(key for known in leave_out for key in KEY_SOURCES[known].keys(by)),
    }
    listed: dict[str, Any] = {"exclude": excluded}
    if exclusion_list:
        found = word_list_named(
            project=project, word_list_id=exclusion_list, field="exclusion_list"
        )
        excluded |= word_list_keys(found)
    if stop_list:
        found = word_list_named(project=project, word_list_id=stop_list, field="stop_list")
        listed["stop_words"] = word_list_keys(found)
    plan = plan_run(
        RunSpec.from_json(given.to_json() | listed),
        [corpora_open(chosen)],
        corpora_open(contrast) if contrast else None,
    )

    run = Run(
        project=project,
        name=name.strip() or _name_for(given),
        reference=contrast[0] if contrast else None,
        created_by=by.user,
        specification={
            **_without_lists(plan.spec.to_json()),
            "preset": given.preset,
            "language": plan.corpus.language.code,
            "corpora": [corpus.name for corpus in chosen],
            "count_tables": list(count_tables),
        },
    )
    quick = plan.corpus.words <= QUICK_WORDS and not count_tables
    with transaction.atomic():
        save_valid(run, "name")
        run.corpora.set(chosen)
        run.folder.mkdir(parents=True, exist_ok=True)
        with staged(run.settings_file) as draft:
            draft.write_text(json.dumps(plan.spec.to_json()))
        run.job = job_start(
            run_extraction,
            project=project,
            title=_("Finding expressions"),
            user=by.user,
            arguments={"run": run.pk},
            queue=Queue.QUICK if quick else Queue.LONG,
        )
        run.save(update_fields=["job"])
    return run


def run_rename(*, by: Member, run: Run, name: str) -> None:
    by.require(Ability.CURATE)
    output_rename(run, name)


def run_delete(*, by: Member, run: Run) -> None:
    """Campaigns and entries keep their own copies of what they took from it."""
    by.require(Ability.CURATE)
    output_delete(run, run.folder)


def _without_lists(settings: dict[str, Any]) -> dict[str, Any]:
    """For the row, which every page loads: the sizes of what can be long."""
    sizes = {
        name: len(settings[name])
        for name in ("exclude", "stop_words")
        if isinstance(settings.get(name), list)
    }
    return settings | sizes


def _name_for(spec: RunSpec) -> str:
    if spec.preset:
        return _(PRESETS[spec.preset].title)
    if spec.method:
        return _(METHODS[spec.method].title)
    if spec.ngrams:
        return _("N-grams of %(least)d to %(most)d words") % dict(
            zip(("least", "most"), spec.ngrams, strict=True)
        )
    if len(spec.patterns) == 1 and not spec.pattern_file:
        return " ".join(spec.patterns[0].split())[:100]
    return _("%(count)d patterns") % {"count": len(spec.parsed_patterns())}

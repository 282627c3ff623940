"""Carrying out a study, in a worker."""

import io
import json
from typing import Any

import polars as pl
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from acquisition.services.candidates import run_candidates, run_column_store
from acquisition.services.plans import run_corpus
from annotation.learning.interface import File, Materials
from annotation.learning.models import Study
from annotation.learning.services.judged import votes_of
from annotation.learning.services.studies import study_remove
from annotation.learning.services.toolbox import encoder_of
from workspace.errors import ConflictError
from workspace.files import remove, staged
from workspace.models import Job
from workspace.progress import Progress


def carry_out(job: Job, progress: Progress) -> None:
    study = Study.objects.select_related("project", "run").filter(job=job).first()
    if study is None or study.ready:
        return
    with staged(study.folder) as draft:
        draft.mkdir()
        report, columns = study.kind.module.study(_materials(study), draft, progress)
    # A column without a single score would only crowd the run's table.
    filled = [each for each in ([] if columns is None else columns) if each.count()]
    names = [each.name for each in filled]
    if not Study.objects.filter(pk=study.pk).exists():
        remove(study.folder)
        return
    if study.run:
        for column in filled:
            run_column_store(run=study.run, name=column.name, values=column)
        for earlier in study.run.studies.filter(method=study.method, pk__lt=study.pk):
            study_remove(earlier, keep_columns=names)
    Study.objects.filter(pk=study.pk).update(report={**report, "columns": names})


def _materials(study: Study) -> Materials:
    run, options = study.run, dict[str, Any](study.options)
    files = {role: File(study.uploads / role, name) for role, name in options["files"].items()}
    if study.method == "pauses":
        stored = study.project.typists.values_list("stretches", flat=True)
        if not stored:
            raise ConflictError(_("The keystroke logs have been deleted."))
        files["pauses"] = File(study.uploads / "pauses", "")
        pl.concat(pl.read_ipc(io.BytesIO(each)) for each in stored).write_ipc(files["pauses"].path)
        options["entries"] = json.loads((study.uploads / "entries").read_text())
        decided = votes_of(study.project).filter("decided", "complete")
        options["decisions"] = dict(decided.select("expression", "admitted").iter_rows())
    wants_encoder = study.kind.needs_encoder or options.get("use_encoder")
    return Materials(
        language=get_language(run.specification["language"] if run else study.project.language),
        candidates=run_candidates(run) if run else None,
        corpus=run_corpus(run) if run else None,
        encoder=encoder_of(study.project) if wants_encoder else None,
        files=files,
        options=options,
    )

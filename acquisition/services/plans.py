"""From a run's row back to what the extraction core needs."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.extraction.plan import Plan, plan_run
from acquisition.extraction.spec import RunSpec
from acquisition.models import Run
from acquisition.services.indexes import corpora_open
from workspace.errors import ConflictError


def run_settings(run: Run) -> dict[str, Any]:
    """Settings that repeat the run exactly, whatever has since become of presets and lists."""
    return json.loads(run.settings_file.read_bytes())


def run_has_text(run: Run) -> bool:
    """False once one of its corpora has been deleted."""
    return run.corpora.count() == len(run.specification["corpora"])


def run_corpus(run: Run) -> index.Corpus:
    corpora = list(run.corpora.order_by("pk"))
    if len(corpora) != len(run.specification["corpora"]):
        raise ConflictError(_("A corpus of this run has been deleted, so its text is gone."))
    return corpora_open(corpora)


def run_plan(run: Run) -> Plan:
    """The plan that finds the run's matches again. It has no reference corpus, and no scores."""
    return _matching_plan(run.settings_file, run_corpus(run))


def run_scoring_plan(run: Run) -> Plan:
    reference = corpora_open([run.reference]) if run.reference else None
    spec = RunSpec.from_json(run_settings(run))
    return plan_run(spec, [run_corpus(run)], reference)


@lru_cache(maxsize=4)
def _matching_plan(settings_file: Path, corpus: index.Corpus) -> Plan:
    settings = json.loads(settings_file.read_bytes()) | {"measures": None, "sort": "freq"}
    return plan_run(RunSpec.from_json(settings), [corpus])

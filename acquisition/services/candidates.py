"""A run's candidates: browsing them, adding columns, and writing them out."""

from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import polars as pl
from django.http import Http404, StreamingHttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from acquisition.candidate_files.writing import candidate_format, write_candidates
from acquisition.candidates import storage
from acquisition.candidates.table import CandidateTable, Selection, TableQuery
from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.known import KEY_SOURCES
from acquisition.services.plans import run_plan
from workspace.downloads import download
from workspace.errors import ConflictError
from workspace.models import Member

REASONS_TO_HIDE = ("in_lexicon", "judged", "nested")
# A title and an explanation for each column that a later stage adds; they fill this at start.
ADDED_COLUMNS: dict[str, tuple[str, str]] = {}


def run_candidates(run: Run) -> pl.DataFrame:
    """Best first: `id`, `expression`, `key`, `form`, `pos`, `freq` and the scores."""
    return _table(run).frame


def run_stamp(run: Run) -> storage.Stamp:
    """For caches: it changes with any column, and its first item only with the extraction."""
    if not run.ready:
        raise ConflictError(_("This run has not finished."))
    return storage.stamp(run.candidates_folder)


def run_measures(run: Run) -> list[str]:
    """The columns of figures, other than `freq`."""
    return [name for name in _table(run).numeric if name not in ("freq", "nested_share")]


def run_column_store(*, run: Run, name: str, values: Any) -> None:
    """Add a sortable column, with a value for each candidate in id order."""
    column = pl.Series(name, values)
    assert len(column) == run.candidate_count
    storage.save_column(run.candidates_folder, column)


def run_column_remove(*, run: Run, name: str) -> None:
    storage.remove_column(run.candidates_folder, name)


def candidate_get(run: Run, candidate_id: int) -> dict[str, Any]:
    if not 1 <= candidate_id <= run.candidate_count:
        raise Http404(_("This run has no such candidate."))
    return run_candidates(run).row(candidate_id - 1, named=True)


def candidates_select(
    *, by: Member, run: Run, query: TableQuery, hide: Iterable[str] = ()
) -> Selection:
    table, masks = _table(run), {}
    for reason in (reason for reason in REASONS_TO_HIDE if reason in hide):
        if reason == "nested":
            masks[reason] = table.fragments
        elif source := KEY_SOURCES.get(reason):
            version = source.version(by)
            masks[reason] = table.among((reason, by.pk), version, partial(source.keys, by))
    return table.select(query, masks)


def candidates_download(run: Run, selection: Selection, format_name: str) -> StreamingHttpResponse:
    chosen = candidate_format(format_name)
    frame = storage.as_extracted(selection[:])
    if frame["identity"].equals(frame["expression"]):
        frame = frame.drop("identity")
    chunks = write_candidates(frame, chosen, run_plan(run).keys if chosen.counts_words else None)
    name = (slugify(run.name, allow_unicode=True) or "candidates") + chosen.suffix
    return download(chunks, name, chosen.media_type)


def _table(run: Run) -> CandidateTable:
    return _load(run.candidates_folder, run_stamp(run), run.specification["language"])


@lru_cache(maxsize=4)
def _load(folder: Path, files: storage.Stamp, language: str) -> CandidateTable:
    return CandidateTable(storage.load_candidates(folder, files), get_language(language))

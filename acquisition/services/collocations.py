"""Word sketches of a project's corpora, and the variation matrix of a run."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

import polars as pl
from django.http import StreamingHttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from acquisition.collocations.matrix import Matrix, matrix_cells, matrix_table, variation_matrix
from acquisition.collocations.sketch import Sketch, word_sketch
from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_stamp
from acquisition.services.indexes import corpora_named, corpora_open
from workspace.downloads import download
from workspace.errors import InputError
from workspace.models import Ability, Member
from workspace.tables import CONTENT_TYPES, write_table


def project_sketch(*, by: Member, lemma: str, corpus: int | None = None, **options: Any) -> Sketch:
    """The sketch in one corpus, or in all that are ready. `options` are `word_sketch`'s."""
    by.require(Ability.CURATE)
    ready = by.project.corpora.filter(ready=True).values_list("pk", flat=True)
    ids = [corpus] if corpus else list(ready)
    corpora = corpora_named(project=by.project, ids=ids, field="corpus")
    return word_sketch(corpora_open(corpora), lemma, **options)


def count_columns(run: Run) -> list[str]:
    """The run's counts other than `freq`: those of each corpus and count table."""
    return [name for name in run_candidates(run).columns if name.startswith("freq_")]


def run_matrix(
    run: Run,
    *,
    slot: str = "last",
    counts: str = "freq",
    patterns: Sequence[str] = (),
    **options: int,
) -> Matrix:
    """`options` are `variation_matrix`'s."""
    return _matrix(run, run_stamp(run)[0], slot, counts, patterns=tuple(patterns), **options)


# Turning a page asks for the same matrix again, and choosing patterns for the same cells.
@lru_cache(maxsize=8)
def _matrix(run: Run, version: Hashable, slot: str, counts: str, **options: Any) -> Matrix:
    return variation_matrix(_cells(run, version, slot, counts), **options)


@lru_cache(maxsize=2)
def _cells(run: Run, version: Hashable, slot: str, counts: str) -> pl.DataFrame:
    return matrix_cells(run_candidates(run), slot, counts)


def matrix_download(run: Run, format: str, **options: Any) -> StreamingHttpResponse:
    if format not in CONTENT_TYPES:
        raise InputError(_("The formats are %s.") % ", ".join(CONTENT_TYPES))
    chunks = write_table(*matrix_table(run_matrix(run, **options)), format)
    name = f"{slugify(run.name, allow_unicode=True)}-matrix.{format}"
    return download(chunks, name, CONTENT_TYPES[format])

"""Opening the indexes of a project's corpora."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from django.utils.translation import gettext as _

from acquisition.corpus import index
from acquisition.corpus.combined import combine
from acquisition.models import Corpus
from workspace.errors import ConflictError, InputError
from workspace.models import Project


def corpora_named(*, project: Project, ids: Sequence[int], field: str = "corpora") -> list[Corpus]:
    """Corpora that are ready, for ids from a request."""
    corpora = list(project.corpora.filter(pk__in=ids).order_by("pk"))
    if len(corpora) != len(set(ids)):
        raise InputError(_("The project has no such corpus."), field=field)
    if not corpora:
        raise InputError(_("Choose at least one corpus."), field=field)
    for corpus in corpora:
        if not corpus.ready:
            raise ConflictError(_("%(name)s is still being read.") % {"name": corpus.name})
    return corpora


def corpora_open(corpora: Sequence[Corpus]) -> index.Corpus:
    """The corpora as one. Indexes never change, so the last few stay open."""
    return _open(tuple((corpus.index_folder, corpus.name) for corpus in corpora))


@lru_cache(maxsize=6)
def _open(members: tuple[tuple[Path, str], ...]) -> index.Corpus:
    return combine([index.Corpus.open(folder, name) for folder, name in members])

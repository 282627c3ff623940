"""Adding, reading again, renaming and deleting corpora."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from acquisition.languages import get_language
from acquisition.models import Corpus
from acquisition.services.reading import checked_options
from acquisition.tasks.corpora import corpus_index
from workspace.errors import ConflictError, InputError
from workspace.jobs.outputs import output_delete, output_rename
from workspace.jobs.services import job_start
from workspace.models import Ability, Job, Member
from workspace.uploads import Upload, atomic_with_uploads, upload_name
from workspace.validation import save_valid


def corpus_create(
    *, by: Member, files: Sequence[File], name: str = "", language: str = "", **options: Any
) -> Corpus:
    """Keep the files and queue their indexing. `options` are fields of `ReadOptions`."""
    by.require(Ability.CURATE)
    if not files:
        raise InputError(_("Choose at least one file."), field="file")
    names = [upload_name(file) for file in files]
    corpus = Corpus(
        project=by.project,
        name=name.strip() or _name_for(names),
        language=get_language(language or by.project.language).code,
        file_names=names,
        options=checked_options(by.project, options),
    )
    return _start(by, corpus, files)


def corpus_reread(*, by: Member, corpus: Corpus, language: str = "", **options: Any) -> Corpus:
    """Make a new corpus of the same files, with these options changed.

    When it is ready it replaces the old one, unless a run has used that.
    """
    by.require(Ability.CURATE)
    if not corpus.ready:
        raise ConflictError(_("This corpus is still being read."))
    successor = Corpus(
        project=by.project,
        name=corpus.name,
        language=get_language(language or corpus.language).code,
        file_names=corpus.file_names,
        options=checked_options(by.project, corpus.options | options),
    )
    return _start(by, successor, [path for path, _name in corpus.files], replaces=corpus.pk)


def corpus_rename(*, by: Member, corpus: Corpus, name: str) -> None:
    by.require(Ability.CURATE)
    output_rename(corpus, name)


def corpus_delete(*, by: Member, corpus: Corpus) -> None:
    """Runs keep their candidates, and campaigns and entries their copies of examples."""
    by.require(Ability.CURATE)
    running = by.project.runs.filter(job__state__in=Job.UNFINISHED)
    if running.filter(Q(corpora=corpus) | Q(reference=corpus)).exists():
        raise ConflictError(_("A run is reading this corpus. Wait for it, or cancel it."))
    output_delete(corpus, corpus.folder)


def _start(
    by: Member, corpus: Corpus, uploads: Sequence[Upload], replaces: int | None = None
) -> Corpus:
    with atomic_with_uploads(by.project, dict(enumerate(uploads)), lambda: corpus.upload_folder):
        save_valid(corpus, "name", "language")
        corpus.job = job_start(
            corpus_index,
            project=by.project,
            title=_("Reading %(name)s") % {"name": corpus.name},
            user=by.user,
            arguments={"corpus": corpus.pk, "replaces": replaces},
        )
        corpus.save(update_fields=["job"])
    return corpus


def _name_for(file_names: list[str]) -> str:
    first = PurePath(file_names[0].removesuffix(".gz")).stem[:150] or _("Corpus")
    more = len(file_names) - 1
    if not more:
        return first
    name = ngettext("%(first)s and %(more)s more file", "%(first)s and %(more)s more files", more)
    return name % {"first": first, "more": more}

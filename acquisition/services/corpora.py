"""Adding, reading again, renaming and deleting corpora."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from django.core.files import File
from django.core.files.move import file_move_safe
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from acquisition.languages import get_language
from acquisition.models import Corpus
from acquisition.services.reading import checked_options
from acquisition.tasks.corpora import corpus_index, corpus_remove
from workspace.errors import ConflictError, InputError
from workspace.files import make_durable, make_name_durable, scratch_folder
from workspace.jobs.services import job_cancel, job_start
from workspace.models import Ability, Job, Member
from workspace.text import normalise
from workspace.validation import save_valid


def corpus_create(
    *, by: Member, files: Sequence[File], name: str = "", language: str = "", **options: Any
) -> Corpus:
    """Keep the files and queue their indexing. `options` are fields of `ReadOptions`."""
    by.require(Ability.CURATE)
    if not files:
        raise InputError(_("Choose at least one file."), field="file")
    names = [normalise(PurePath(file.name or "file").name) for file in files]
    corpus = Corpus(
        project=by.project,
        name=name.strip() or _name_for(names),
        language=get_language(language or by.project.language).code,
        file_names=names,
        options=checked_options(by.project, options),
    )
    return _start(by, corpus, [partial(_keep, file) for file in files])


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
    copies = [partial(shutil.copyfile, path) for path, _name in corpus.files]
    return _start(by, successor, copies, replaces=corpus.pk)


def corpus_rename(*, by: Member, corpus: Corpus, name: str) -> None:
    by.require(Ability.CURATE)
    with transaction.atomic():
        # The indexing job writes the rest of the row.
        current = Corpus.objects.select_for_update().get(pk=corpus.pk)
        corpus.name = current.name = name.strip()
        save_valid(current, "name")


def corpus_delete(*, by: Member, corpus: Corpus) -> None:
    """Runs keep their candidates, and campaigns and entries their copies of examples."""
    by.require(Ability.CURATE)
    if corpus.runs.filter(job__state__in=Job.UNFINISHED).exists():
        raise ConflictError(_("A run is reading this corpus. Wait for it, or cancel it."))
    if corpus.job and not corpus.job.finished:
        job_cancel(job=corpus.job)
    corpus_remove(corpus)


def _start(
    by: Member,
    corpus: Corpus,
    writers: Sequence[Callable[[Path], object]],
    replaces: int | None = None,
) -> Corpus:
    """Files are written before the transaction opens, since a large one takes a while."""
    parent = by.project.folder / "corpora"
    parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(parent) as scratch:
        draft = scratch / "corpus"
        (draft / "files").mkdir(parents=True)
        for number, write in enumerate(writers):
            write(draft / "files" / str(number))
        make_durable(draft)
        with transaction.atomic():
            save_valid(corpus, "name", "language")
            corpus.job = job_start(
                corpus_index,
                project=by.project,
                title=_("Reading %(name)s") % {"name": corpus.name},
                user=by.user,
                arguments={"corpus": corpus.pk, "replaces": replaces},
            )
            corpus.save(update_fields=["job"])
            shutil.rmtree(corpus.folder, ignore_errors=True)  # left by a transaction that failed
            make_name_durable(draft.rename(corpus.folder))
    return corpus


def _keep(file: File, target: Path) -> None:
    if hasattr(file, "temporary_file_path"):
        file_move_safe(file.temporary_file_path(), str(target))
    else:
        with target.open("wb") as stream:
            stream.writelines(file.chunks())


def _name_for(file_names: list[str]) -> str:
    first = PurePath(file_names[0].removesuffix(".gz")).stem[:150] or _("Corpus")
    more = len(file_names) - 1
    if not more:
        return first
    name = ngettext("%(first)s and %(more)s more file", "%(first)s and %(more)s more files", more)
    return name % {"first": first, "more": more}

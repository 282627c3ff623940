"""Keystroke logs. They are reduced to pauses within the request, and never stored."""

import io
from collections import Counter
from collections.abc import Sequence
from typing import IO

import polars as pl
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from annotation.learning.keystrokes.logs import MAX_LOG_BYTES, read_log
from annotation.learning.keystrokes.pauses import pseudonym_of, stretches
from annotation.learning.models import Typist
from annotation.learning.services.studies import study_remove
from annotation.learning.services.toolbox import require_tool
from workspace.errors import InputError
from workspace.models import Ability, Member, Project

MAX_LOGS_AT_ONCE = 100


def logs_import(*, by: Member, files: Sequence[IO[bytes]], consent: bool) -> list[Typist]:
    """Add to each typist's pauses. Importing a log again adds nothing."""
    by.require(Ability.CURATE)
    require_tool(by.project, "typing")
    if not consent:
        cause = _("Typing rhythm can identify a person. Confirm that the typists have agreed.")
        raise InputError(cause, field="consent")
    if len(files) > MAX_LOGS_AT_ONCE:
        raise InputError(_("Import at most %d logs at once.") % MAX_LOGS_AT_ONCE, field="files")
    language, secret = get_language(by.project.language), _secret(by.project)
    found: list[tuple[str, pl.DataFrame, Counter[str]]] = []
    for file in files:
        for recording in read_log(file.read(MAX_LOG_BYTES + 1), file.name, language):
            pseudonym = pseudonym_of(recording.typist, secret)
            found.append((pseudonym, *stretches([recording], language, secret)))
    with transaction.atomic():
        return list({each[0]: _add(by.project, *each) for each in found}.values())


def _add(project: Project, pseudonym: str, new: pl.DataFrame, discarded: Counter[str]) -> Typist:
    rows = Typist.objects.select_for_update()
    typist, is_new = rows.get_or_create(project=project, pseudonym=pseudonym)
    old = new.clear() if is_new else pl.read_ipc(io.BytesIO(typist.stretches))
    if is_new or new.join(old, on=new.columns, how="anti").height:
        # A longer log of the same session repeats what is already there.
        both = pl.concat([old, new.join(old, on=new.columns, how="anti")])
        both.sort(pl.col("words").list.join(" ")).write_ipc(buffer := io.BytesIO())
        typist.stretches = buffer.getvalue()
        typist.pauses = int((both["pauses"].list.len() - 1).sum())
        typist.discarded = discarded + Counter(typist.discarded)
        typist.save()
    return typist


def typist_delete(*, by: Member, name: str) -> None:
    """By name or by pseudonym, with every figure to which the typist contributed."""
    by.require(Ability.CURATE)
    pseudonyms = [name, pseudonym_of(name, _secret(by.project))]
    deleted, _rows = by.project.typists.filter(pseudonym__in=pseudonyms).delete()
    if not deleted:
        raise InputError(_("There is no typist of this name or pseudonym."), field="name")
    for study in by.project.studies.filter(method="pauses"):
        study_remove(study)


def _secret(project: Project) -> bytes:
    return salted_hmac("typists", str(project.pk), algorithm="sha256").digest()

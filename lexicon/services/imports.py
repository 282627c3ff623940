"""Importing a lexicon file: a job previews it, and a second one applies it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from lexicon.entries import shape
from lexicon.entries.differences import differences
from lexicon.entries.headwords import analyse, follow_edit
from lexicon.entries.pairing import Pair, imported, pair, record_of
from lexicon.entries.validation import cleaned, one_line
from lexicon.formats.reading import MAX_FILE_BYTES, Contents, read_lexicon
from lexicon.models import Entry, Import, Revision
from lexicon.services.blindness import hidden_entries
from lexicon.services.settings import described, make_room
from lexicon.services.storage import BATCH, Change, in_batches, lexicon_of, store, writing
from workspace.errors import ConflictError, InputError
from workspace.files import remove, staged
from workspace.jobs import job_kind, job_start
from workspace.models import Ability, Job, Member
from workspace.progress import Progress, stage
from workspace.uploads import upload_keep

OUTCOMES = ("added", "doubtful", "merged", "updated", "unchanged", "deleted")
SAMPLES = 100


@dataclass
class Step:
    outcome: str
    pair: Pair
    before: shape.Entry | None
    change: Change | None


def import_start(
    *, by: Member, file: UploadedFile, source: str = "", status: str = "", apply: bool = False
) -> Import:
    by.require(Ability.CURATE)
    if (file.size or 0) > MAX_FILE_BYTES:
        cause = _("A lexicon file may be %d MB long.") % (MAX_FILE_BYTES // 2**20)
        raise InputError(cause, field="file")
    name = one_line(file.name or "lexicon")
    upload = Import.objects.create(
        project=by.project,
        name=name,
        source=one_line(source or Path(name).stem)[: shape.MAX_NAME],
        status=status or lexicon_of(by.project).first_status,
        created_by=by.user,
    )
    upload.path.parent.mkdir(parents=True, exist_ok=True)
    with staged(upload.path) as draft:
        upload_keep(file, draft)
    with transaction.atomic():
        return _start_job(by, upload, apply)


def import_apply(*, by: Member, upload: Import) -> Import:
    by.require(Ability.CURATE)
    with transaction.atomic():
        upload = Import.objects.select_for_update().get(pk=upload.pk)
        if upload.applied or upload.summary is None or (upload.job and not upload.job.finished):
            raise ConflictError(_("This file has no preview waiting to be imported."))
        return _start_job(by, upload, apply=True)


def import_discard(*, by: Member, upload: Import) -> None:
    """Forget an upload. Entries already imported from it stay."""
    by.require(Ability.CURATE)
    if upload.job and not upload.job.finished:
        raise ConflictError(_("This file is being read. Cancel that first."))
    remove(upload.path)
    upload.delete()


def import_summary(*, by: Member, upload: Import) -> dict[str, Any] | None:
    """What the import does or did: `counts` and `samples` by outcome, and `notes`."""
    return import_summaries(by=by, uploads=[upload]).get(upload.pk)


def import_summaries(*, by: Member, uploads: Sequence[Import]) -> dict[int, dict[str, Any]]:
    """By id, for those that have been read."""
    hidden = set(Entry.objects.filter(pk__in=hidden_entries(by)).values_list("uid", flat=True))
    return {
        each.pk: each.summary
        | {"samples": [s for s in each.summary["samples"] if s["id"] not in hidden]}
        for each in uploads
        if each.summary is not None
    }


def _start_job(by: Member, upload: Import, apply: bool) -> Import:
    title = (_("Importing %s") if apply else _("Reading %s")) % upload.name
    arguments = {"import": upload.pk, "apply": apply}
    upload.job = job_start(run, project=by.project, title=title, user=by.user, arguments=arguments)
    upload.save(update_fields=["job"])
    return upload


def _forget_unread(job: Job) -> None:
    for upload in Import.objects.filter(pk=job.arguments["import"], summary__isnull=True):
        remove(upload.path)


@job_kind("lexicon.import", clean_up=_forget_unread)
def run(job: Job, progress: Progress) -> dict[str, int]:
    upload = Import.objects.select_related("project").get(pk=job.arguments["import"])
    if not upload.applied:
        _read(upload, job, progress)
    if upload.applied:
        remove(upload.path)
    return upload.summary["counts"] if upload.summary else {}


def _read(upload: Import, job: Job, progress: Progress) -> None:
    project, apply = upload.project, job.arguments["apply"]
    language = get_language(project.language)
    contents = read_lexicon(
        upload.path, name=upload.name, language=project.language, source=upload.source
    )
    progress(0.15)
    documents = project.entries.values_list("uid", "revision__json").iterator()
    present = {uid: shape.decode(json) for uid, json in documents}
    pairs = pair(contents.entries, present, language, lossless=contents.lossless)
    if contents.lossless:
        analyse(contents.entries, language)
    if new_fields := _take_settings(lexicon_of(project).header, contents, not present):
        contents.notes.append(_("Kept as project fields: %s.") % ", ".join(new_fields))
    # Every step is worked out before the first is written, so a bad entry changes nothing.
    summary, changing = _foreseen(
        upload, contents, pairs, stage(progress, 0.4, 0.5 if apply else 1)
    )
    if apply:
        with writing(project) as lexicon:
            _take_settings(lexicon.header, contents, not present)
        for number, batch in enumerate(in_batches(changing)):
            progress(0.5 + 0.5 * number * BATCH / len(changing))
            with writing(project) as lexicon:
                for part in _one_for_each_entry(batch):
                    changes = [s.change for s in _steps(upload, contents, part) if s.change]
                    store(lexicon, changes, Revision.Action.IMPORTED, job.created_by, upload.name)
    upload.summary, upload.applied = summary, apply
    upload.save(update_fields=["summary", "applied"])


def _one_for_each_entry(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Entries of a file that were merged here lead to one entry, and must take turns."""
    turns: dict[int, list[Pair]] = {}
    seen: Counter[str] = Counter()
    for each in pairs:
        seen[each.target or each.read.id] += 1
        turns.setdefault(seen[each.target or each.read.id], []).append(each)
    return list(turns.values())


def _take_settings(header: shape.Header, contents: Contents, is_first: bool) -> list[str]:
    """A project's own JSON describes an empty lexicon; any other file only adds what it uses."""
    if contents.lossless and is_first and contents.header.title:
        names = ("title", "licence", "authors", "typology", "fields")
        given = {name: msgspec.to_builtins(getattr(contents.header, name)) for name in names}
        taken = described(header, given)
        for name in names:
            setattr(header, name, getattr(taken, name))
        return []
    return make_room(header, contents.entries)


def _steps(upload: Import, contents: Contents, pairs: Sequence[Pair]) -> Iterator[Step]:
    language = get_language(upload.project.language)
    ids = [each.target or each.read.id for each in pairs]
    rows = {r.uid: r for r in upload.project.entries.filter(uid__in=ids).select_related("revision")}
    earlier = upload.project.revisions.filter(uid__in=rows, action=Revision.Action.IMPORTED)
    records = dict(earlier.order_by("uid", "version").values_list("uid", "record"))
    for each, entry_id in zip(pairs, ids, strict=True):
        row, record = rows.get(entry_id), record_of(each.read)
        if row is None:
            document = each.read
            if not contents.states_status and document.status == "approved":
                document = msgspec.structs.replace(document, status=upload.status)
            outcome = "doubtful" if each.resembles else "added"
            yield Step(outcome, each, None, Change(document, None, record))
            continue
        before = row.document
        if row.deleted:
            yield Step("deleted", each, before, None)
            continue
        options = {"lossless": contents.lossless, "states_status": contents.states_status}
        try:
            exported = _exported(row, contents.fingerprints.get(entry_id))
            document = imported(each, before, records.get(entry_id, ""), exported, **options)
            if document != before and not (contents.lossless and each.overwrite):
                follow_edit(before, document, language)
                document = cleaned(document)
        except InputError as error:
            raise InputError(f"“{each.read.headword}”: {error}", upload.name) from None
        if document == before:
            yield Step("unchanged", each, before, None)
        else:
            outcome = "updated" if each.overwrite else "merged"
            yield Step(outcome, each, before, Change(document, row, record))


def _exported(row: Entry, fingerprint: str | None) -> shape.Entry | None:
    """The version of the entry that one of our own tables was written from."""
    if not fingerprint:
        return None
    history = Revision.objects.filter(project=row.project_id, uid=row.uid).order_by("-version")
    # The history is read only if the current version is not the one.
    versions = (each.document for group in ([row], history) for each in group)
    return next((each for each in versions if shape.fingerprint(each) == fingerprint), None)


def _foreseen(
    upload: Import, contents: Contents, pairs: list[Pair], progress: Progress
) -> tuple[dict[str, Any], list[Pair]]:
    """The import's summary, and the pairs that change anything."""
    counts, samples, changing = dict.fromkeys(OUTCOMES, 0), [], []
    for start in range(0, len(pairs), BATCH):
        progress(start / len(pairs))
        for step in _steps(upload, contents, pairs[start : start + BATCH]):
            counts[step.outcome] += 1
            if step.outcome != "unchanged" and counts[step.outcome] <= SAMPLES:
                samples.append(_sample(step))
            if step.change:
                changing.append(step.pair)
    return {"counts": counts, "samples": samples, "notes": contents.notes[:SAMPLES]}, changing


def _sample(step: Step) -> dict[str, Any]:
    found = differences(step.before, step.change.document) if step.before and step.change else []
    return {
        "outcome": step.outcome,
        "id": step.pair.target or step.pair.resembles or step.pair.read.id,
        "headword": step.pair.read.headword,
        "entry": step.before.headword if step.before else step.pair.resembled_headword,
        "differences": [each._asdict() for each in found],
    }

"""Exporting a project."""

from pathlib import Path

from django.db.models import Q
from django.http import FileResponse, Http404
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.services import blindness
from frontend.transfer import paths
from frontend.transfer.tables import EXPORT_JOB, carried_models, foreign_keys, project_rows
from workspace.backup import archive as layout
from workspace.backup.moment import moment
from workspace.errors import ConflictError
from workspace.files import remove, staged
from workspace.jobs import job_kind, job_start
from workspace.jobs.services import job_member
from workspace.models import Ability, Job, Member, Project, User
from workspace.progress import Progress, unreported

KIND = gettext_noop("project")


def project_export(*, by: Member, target: Path, progress: Progress = unreported) -> None:
    """Write one moment of the project, while people work."""
    _require_exportable(by)
    project, models = by.project, carried_models()
    _mark_votes_seen(by)
    with staged(target) as draft, layout.archive_create(draft) as archive:
        with moment(project.folder) as files:
            _require_exportable(by)  # of this moment, which is the one that the file will show
            about = {"name": project.name, "language": project.language, "people": _people(project)}
            layout.manifest_add(archive, KIND, [Project, *models], **about)
            layout.rows_add(archive, (project_rows(model, project) for model in models))
            carried = {name: files[name] for name in files if not paths.LEFT_OUT.fullmatch(name)}
            for name in carried:
                paths.matched(name)  # better no archive than one that cannot be imported
            layout.files_add(archive, carried)
        _mark_votes_seen(by)  # those that arrived just before the moment
        progress(1)


def export_start(*, by: Member) -> Job:
    _require_exportable(by)
    title = _("Exporting the project")
    return job_start(exporting, project=by.project, title=title, user=by.user)


def export_latest(by: Member) -> Job | None:
    """The member's own: another manager's may show votes that are hidden from them."""
    by.require(Ability.MANAGE)
    jobs = Job.objects.filter(project=by.project, kind=EXPORT_JOB, created_by=by.user)
    job = jobs.order_by("pk").last()
    return None if job and job.state == Job.State.DONE and not _file(job).exists() else job


def export_download(*, by: Member) -> FileResponse:
    job = export_latest(by)
    if job is None:
        raise Http404(_("You have no export of this project, or it is no longer kept."))
    if job.state != Job.State.DONE:
        raise ConflictError(job.error or _("The export has not finished."))
    name = f"{slugify(by.project.name, allow_unicode=True) or 'project'}.phrasewright.zip"
    return FileResponse(_file(job).open("rb"), as_attachment=True, filename=name)


def _file(job: Job) -> Path:
    """Named as unfinished work, which backups leave out and workers delete after two days."""
    return job.project.folder / f".export-{job.pk}.part"


@job_kind(EXPORT_JOB, clean_up=lambda job: remove(_file(job)))
def exporting(job: Job, progress: Progress) -> None:
    by = job_member(job)
    if not by.can[Ability.MANAGE]:
        raise ConflictError(_("Whoever asked for this no longer manages the project."))
    own = Job.objects.filter(project=job.project, kind=EXPORT_JOB, created_by=by.user)
    for earlier in own.filter(pk__lt=job.pk):
        remove(_file(earlier))
    job.project.folder.mkdir(parents=True, exist_ok=True)
    project_export(by=by, target=_file(job), progress=progress)


def _require_exportable(by: Member) -> None:
    by.require(Ability.MANAGE)
    # Jobs that nobody asked for only renew what is derived.
    asked = Job.objects.filter(project=by.project, created_by__isnull=False)
    if job := asked.filter(state__in=Job.UNFINISHED).exclude(kind=EXPORT_JOB).first():
        raise ConflictError(_("“%s” has not finished. Wait for it, or cancel it.") % job.title)
    revealing = Q(judgements__isnull=False) | Q(decisions__isnull=False) | Q(comments__isnull=False)
    for campaign in by.project.campaigns.all():
        if campaign.items.filter(blindness.hidden(by, campaign)).filter(revealing).exists():
            raise ConflictError(
                _(
                    "The file would show you others’ votes on items of “%s” that you may yet "
                    "judge. Finish them, leave that campaign, or ask another manager to export."
                )
                % campaign.name
            )


def _mark_votes_seen(by: Member) -> None:
    for campaign in by.project.campaigns.all():
        blindness.votes_seen(by, campaign)


def _people(project: Project) -> dict[int, str]:
    """The usernames of those whom the rows name. Nothing else of an account leaves the server."""
    ids: set[int] = set()
    for model in carried_models():
        for field in foreign_keys(model):
            if field.related_model is User:
                named = project_rows(model, project).order_by().values_list(field.name, flat=True)
                ids.update(named.distinct())
    return dict(User.objects.filter(pk__in=ids).values_list("pk", "username"))

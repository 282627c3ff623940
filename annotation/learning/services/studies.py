"""Starting and deleting studies, and asking them about an expression."""

import json
from collections.abc import Collection, Mapping
from typing import IO, Any

from django.core.files.base import ContentFile
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_column_remove
from acquisition.services.known import KEY_SOURCES
from acquisition.services.plans import run_corpus
from annotation.learning.catalogue import METHODS, Method
from annotation.learning.models import Study
from annotation.learning.services.toolbox import encoder_required, require_tool, toolbox_of
from annotation.learning.tasks import study_work
from annotation.models import Campaign, Decision
from annotation.services import blindness
from workspace.errors import ConflictError, InputError
from workspace.jobs.outputs import output_delete
from workspace.jobs.services import job_start
from workspace.models import Ability, Member, Project
from workspace.uploads import atomic_with_uploads, upload_name


def studies_available(project: Project) -> QuerySet[Study]:
    """Those of tools that are switched off stay stored, and out of sight."""
    tools = ["", *toolbox_of(project).tools]
    methods = [name for name, method in METHODS.items() if method.tool in tools]
    return project.studies.filter(method__in=methods).select_related("run", "job").order_by("-pk")


def study_start(
    *,
    by: Member,
    method: str,
    name: str = "",
    run: int | None = None,
    campaign: int | None = None,
    field: str = "",
    **given: Any,
) -> Study:
    """`given` are the method's files and options. A `campaign` supplies a classifier's examples."""
    by.require(Ability.CURATE)
    kind = METHODS[method]
    require_tool(by.project, kind.tool)
    files = {role: given[role] for role in kind.files if given.get(role)}
    options = {option: given[option] for option in kind.options if given.get(option)}
    if kind.needs_encoder or options.get("use_encoder"):
        encoder_required(by.project)
    studied = _run_for(by, kind, run) if kind.of_run else None
    if campaign and "examples" in kind.files:
        files["examples"] = _decided_examples(by, campaign, field)
    if kind.files and kind.files[0] not in files:
        raise InputError(_("Choose a file."), field=kind.files[0])
    names = {role: upload_name(file) for role, file in files.items()}
    if "target_language" in options:
        options["target_language"] = get_language(options["target_language"]).code
    title = name.strip() or options.get("question") or " + ".join(list(names.values())[:2])
    study = Study(
        project=by.project,
        method=method,
        name=(title or f"{kind.title}: {studied}")[:200],
        run=studied,
        options=options | {"files": names},
    )
    if method == "pauses":
        entries = list(KEY_SOURCES["in_lexicon"].keys(by))
        files["entries"] = ContentFile(json.dumps(entries).encode())
    with atomic_with_uploads(by.project, files, lambda: study.uploads):
        study.job = job_start(study_work, project=by.project, title=study.name, user=by.user)
        study.save()
    return study


def _run_for(by: Member, kind: Method, run_id: int | None) -> Run:
    run = by.project.runs.filter(pk=run_id or 0).first()
    if run is None:
        raise InputError(_("Choose one of the project’s runs."), field="run")
    if run_candidates(run).is_empty():
        raise ConflictError(_("This run has no candidates."))
    run_corpus(run)
    if kind.name == "pauses" and not by.project.typists.exists():
        raise ConflictError(_("Import keystroke logs first."))
    return run


def _decided_examples(by: Member, campaign_id: int, field: str) -> IO[bytes]:
    """A campaign's decisions as JSON Lines: their labels, or their answers to one question."""
    campaign = Campaign.objects.filter(project=by.project, pk=campaign_id).first()
    if campaign is None:
        raise InputError(_("The project has no such campaign."), field="campaign")
    questions = [question.name for question in campaign.scheme.questions]
    if field and field not in questions:
        cause = _("This campaign’s questions are: %(names)s") % {
            "names": ", ".join(questions) or "–"
        }
        raise InputError(cause, field="field")
    items = campaign.items.filter(pending=0).exclude(blindness.hidden(by, campaign))
    decisions = Decision.objects.filter(pk__in=items.values("decision")).order_by("item")
    rows = decisions.values_list("label", "answers", "item__text", "item__content__data")
    lines = (
        json.dumps(_example(text, content) | {"label": answers.get(field) if field else label})
        for label, answers, text, content in rows
    )
    return ContentFile("\n".join(lines).encode() or b"{}", campaign.name.replace("/", " "))


def _example(text: str, content: Mapping[str, Any]) -> dict[str, str]:
    # An occurrence is its own example.
    examples = [content] if content.get("spans") else content.get("examples")
    if not examples:
        return {"target": text}
    sentence = examples[0]["text"]
    for start, end in reversed(examples[0]["spans"]):
        sentence = f"{sentence[:start]}[[{sentence[start:end]}]]{sentence[end:]}"
    return {"sentence": sentence}


def study_delete(*, by: Member, study: Study) -> None:
    by.require(Ability.CURATE)
    study_remove(study)


def study_remove(study: Study, keep_columns: Collection[str] = ()) -> None:
    output_delete(study, study.folder, study.uploads)
    for column in study.findings.get("columns", []):
        if study.run and column not in keep_columns:
            run_column_remove(run=study.run, name=column)


def study_require(study: Study, method: str) -> None:
    """That it can answer what only a ready study of this method can."""
    if study.method != method:
        raise InputError(_("Only a study of the method “%(name)s” can do this.") % {"name": method})
    require_tool(study.project, study.kind.tool)
    if not study.ready:
        raise ConflictError(_("This study is not ready."))

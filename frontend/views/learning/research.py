"""The pages from which studies are started."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from acquisition.models import Run
from annotation.learning.catalogue import METHODS
from annotation.learning.encoder import SUGGESTED_ENCODER
from annotation.learning.keystrokes.pauses import REASONS
from annotation.learning.services import typists
from annotation.learning.services.studies import studies_available, study_start
from annotation.learning.services.toolbox import require_tool, toolbox_of, toolbox_update
from annotation.models import Campaign
from frontend.forms import learning
from frontend.forms.base import posted, refusals_on
from frontend.pages import project_page
from workspace.access import access, access_project
from workspace.errors import InputError
from workspace.models import Ability, Member


def tools(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    toolbox = toolbox_of(by.project)
    initial = {
        "tools": toolbox.tools,
        "use_encoder": bool(toolbox.encoder or (toolbox.job and not toolbox.job.finished)),
        "encoder": toolbox.encoder or SUGGESTED_ENCODER,
    }
    form = learning.ToolboxForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            toolbox_update(by=by, **form.arguments())
            messages.success(request, _("The tools are saved."))
            return redirect("research", project_id)
    return project_page(request, by, "learning/tools.html", form=form, toolbox=toolbox)


def meaning(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    latest = run.studies.filter(method="meaning").order_by("pk").last()
    encoder = toolbox_of(by.project).encoder
    initial = latest.options if latest else {"use_encoder": bool(encoder)}
    form = learning.MeaningForm(initial=initial, **posted(request))
    if not encoder:
        del form.fields["use_encoder"]
    if _started(by, form, "meaning", run=run_id):
        return redirect("meaning", run_id)
    return project_page(request, by, "learning/meaning.html", run=run, study=latest, form=form)


def parallel(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = learning.ParallelForm(**posted(request))
    return _started(by, form, "translations") or _listing(request, by, "translations", form=form)


def classifiers(request: HttpRequest, project_id: int, method: str) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    campaigns = Campaign.objects.filter(project=by.project)
    form = learning.ClassifierForm({"campaign": campaigns}, **posted(request))
    if method != "probing":
        del form.fields["question"]
    return _started(by, form, method) or _listing(request, by, method, form=form)


def typing(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    scoring = "run" in request.POST
    logs = learning.LogsForm(**({} if scoring else posted(request)))
    runs = by.project.runs.filter(ready=True).order_by("-pk")
    form = learning.PausesForm({"run": runs}, **(posted(request) if scoring else {}))
    if logs.is_valid():
        with refusals_on(logs):
            typists.logs_import(by=by, **logs.cleaned_data)
            messages.success(request, _("The pauses are stored, and the logs are not."))
            return redirect("typing", project_id)
    rows = list(by.project.typists.defer("stretches").order_by("pseudonym"))
    reasons = sum((Counter(typist.discarded) for typist in rows), Counter[str]())
    discarded = [(count, _(REASONS[reason])) for reason, count in reasons.most_common()]
    context = {"form": form, "logs": logs, "typists": rows, "discarded": discarded}
    return _started(by, form, "pauses") or _listing(request, by, "pauses", **context)


@require_POST
def typist_delete(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    try:
        typists.typist_delete(by=by, name=request.POST.get("name", "").replace("\0", "").strip())
        messages.success(
            request, _("The typist’s pauses are deleted, with the figures made from them.")
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect("typing", project_id)


def _started(by: Member, form: forms.Form, method: str, **more: Any) -> HttpResponse | None:
    if form.is_valid():
        with refusals_on(form):
            return redirect(
                "study", study_start(by=by, method=method, **form.cleaned_data, **more).pk
            )
    return None


def _listing(request: HttpRequest, by: Member, method: str, /, **context: Any) -> HttpResponse:
    if tool := METHODS[method].tool:
        encoder = require_tool(by.project, tool).encoder
        context["lacks_encoder"] = METHODS[method].needs_encoder and not encoder
    studies = studies_available(by.project).filter(method=method)
    return project_page(request, by, f"learning/{method}.html", studies=studies, **context)

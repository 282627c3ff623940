"""Starting a campaign, adding items to one, and importing existing judgements."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from annotation.rules.admission import RULES
from annotation.rules.templates import TEMPLATES
from annotation.services import campaigns, imports, selections
from annotation.services.access import campaign_access
from annotation.services.annotators import possible_judges
from annotation.services.campaigns import Setup
from annotation.services.sources import Source
from frontend.forms.base import posted, refusals_on
from frontend.forms.new_campaign import CampaignForm, ImportForm, SourceForm
from frontend.forms.schemes import LabelFormSet, QuestionFormSet, template_rows
from frontend.pages import project_page
from frontend.views.campaigns import campaign_tab
from frontend.views.candidates import table_selection
from workspace.access import access_project
from workspace.errors import InputError
from workspace.models import Ability, Member


def campaign_new(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = CampaignForm(by, request.GET, **posted(request))
    labels = LabelFormSet(prefix="labels", **posted(request))
    questions = QuestionFormSet(prefix="questions", **posted(request))
    if form.is_valid() and (
        form.cleaned_data["template"] or all(s.is_valid() for s in (labels, questions))
    ):
        with refusals_on(form):
            setup = form.setup()
            if not setup.template:
                setup = replace(setup, labels=labels.labels(), questions=questions.questions())
            campaign = campaigns.campaign_create(
                by=by, setup=setup, source=_source(request, by, form)
            )
            return redirect("campaign", campaign.pk)
    context: dict[str, Any] = {"form": form, "labels": labels, "questions": questions}
    context |= {"templates": TEMPLATES, "template_rows": template_rows()}
    return project_page(request, by, "campaigns/new.html", **context)


def items_add(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id, Ability.CURATE)
    latest = campaign.selections.filter(details__has_key="run").last()
    initial = {"run": latest.details["run"]} if latest else {}
    form = SourceForm(by, request.GET, initial=initial, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            added = selections.items_add(
                by=by, campaign=campaign, source=_source(request, by, form)
            )
            messages.success(request, _("Items added: %(n)s.") % {"n": f"{added.size:,}"})
            return redirect("campaign", campaign_id)
    return campaign_tab(request, by, campaign, "add", form=form)


def campaign_import(request: HttpRequest, project_id: int) -> HttpResponse:
    """The file stays in the form: it is sent once for the preview and again to be stored."""
    by = access_project(request.user, project_id, Ability.CURATE)
    form = ImportForm(**posted(request))
    context: dict[str, Any] = {"form": form, "judges": possible_judges(by.project)}
    if form.is_valid():
        with refusals_on(form):
            table = imports.table_read(by=by, **form.arguments())
            preview = context["preview"] = imports.import_preview(by=by, table=table)
            name = request.POST.get("name") or PurePath(form.cleaned_data["file"].name).stem
            context["name"] = name
            if "store" in request.POST:
                chosen = _choices(request, preview)
                setup = Setup(name, ordinal="ordinal" in request.POST, rule=chosen.pop("rule"))
                campaign = imports.judgements_import(by=by, table=table, setup=setup, **chosen)
                return HttpResponseClientRedirect(resolve_url("campaign", campaign.pk))
    template = "parts/import_preview" if request.method == "POST" else "import"
    return project_page(request, by, f"campaigns/{template}.html", rules=RULES, **context)


def _source(request: HttpRequest, by: Member, form: SourceForm) -> Source:
    if not (form.linked_run and form.filtered and form.cleaned_data["method"] in ("top", "sample")):
        return form.source()
    shown = table_selection(request, by, form.linked_run)[:]["id"].to_list()
    if not shown:
        raise InputError(_("The table’s filters leave no candidates."))
    return form.source(shown, request.GET.get("ordering", "").lstrip("-"))


def _choices(request: HttpRequest, preview: dict[str, Any]) -> dict[str, Any]:
    """What was chosen in the preview. It is updated, in case it has to be shown again."""
    admitting = request.POST.getlist("admitting")
    for label in preview["labels"]:
        label["admits"] = label["name"] in admitting
    for annotator, member in zip(
        preview["annotators"], request.POST.getlist("member"), strict=False
    ):
        annotator["member"] = member
    members = {each["name"]: each["member"] for each in preview["annotators"] if each["member"]}
    return {"admitting": admitting, "members": members, "rule": request.POST.get("rule")}

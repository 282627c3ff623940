"""Starting a campaign on text, and looking over what it has marked."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation.kinds.occurrences import OCCURRENCE
from annotation.models import Campaign
from annotation.services.access import campaign_access
from annotation.services.marked_text import source_corpus
from annotation.spans.handover import FORMS
from frontend.forms.base import posted, refusals_on
from frontend.forms.text_campaigns import MoreOccurrencesForm, MoreSentencesForm, TextCampaignForm
from frontend.pages import project_page
from frontend.views.campaigns import campaign_tab
from lexicon.services import confirmations, consistency, text_campaigns
from lexicon.services.text_sources import TextSource
from workspace.access import access_project
from workspace.models import Ability, Member

ROWS_A_PAGE = 100


def new(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = TextCampaignForm(by, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            campaign = text_campaigns.text_campaign_create(by=by, **form.arguments())
            return redirect("campaign", campaign.pk)
    return project_page(request, by, "campaigns/text/new.html", form=form)


def marked_text(request: HttpRequest, campaign_id: int) -> HttpResponse:
    by, campaign = campaign_access(request.user, campaign_id, Ability.CURATE)
    if campaign.kind == OCCURRENCE:
        return _senses(request, by, campaign)
    form = MoreSentencesForm(**(posted(request) if "size" in request.POST else {}))
    if form.is_valid():
        with refusals_on(form):
            added = text_campaigns.sentences_add(by=by, campaign=campaign, **form.cleaned_data)
            messages.success(request, _("Added: %s.") % added.description)
            return redirect(request.path)
    elif request.method == "POST" and not form.is_bound:
        keys = request.POST.getlist("expression")
        sent = consistency.expressions_send(by=by, campaign=campaign, keys=keys)
        messages.success(request, _("New entries: %d.") % len(sent))
        return redirect(request.get_full_path())
    context = _consistency(request, by, campaign)
    context |= {"form": form if source_corpus(campaign) else None, "forms": FORMS}
    return campaign_tab(request, by, campaign, "text/consistency", **context)


def _senses(request: HttpRequest, by: Member, campaign: Campaign) -> HttpResponse:
    form = MoreOccurrencesForm(by, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            source = TextSource(**form.cleaned_data)
            added = text_campaigns.occurrences_add(by=by, campaign=campaign, source=source)
            if added.job:
                return redirect("campaign", campaign.pk)
            messages.success(request, _("Occurrences added: %d.") % added.size)
            return redirect(request.path)
    rows = confirmations.entry_outcomes(by=by, campaign=campaign)
    context = {
        "accuracy": confirmations.sense_accuracy(by=by, campaign=campaign),
        "page": Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page")),
    }
    return campaign_tab(request, by, campaign, "text/senses", form=form, **context)


def _consistency(request: HttpRequest, by: Member, campaign: Campaign) -> dict[str, Any]:
    marking = consistency.campaign_marking(by=by, campaign=campaign)
    key, number = request.GET.get("expression", ""), request.GET.get("page")
    if key in marking.groups:
        page = Paginator(marking.occurrences(key), ROWS_A_PAGE).get_page(number)
        return {"chosen": marking.summary(key), "page": page}
    keys = Paginator(list(marking.groups), ROWS_A_PAGE).get_page(number)
    return {"page": keys, "expressions": [marking.summary(key) for key in keys]}

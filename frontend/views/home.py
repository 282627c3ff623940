"""A project's home: where the work stands, and what to do next."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.services.overview import review_overview
from frontend.pages import project_page
from lexicon.services.overview import entry_count
from workspace.access import access_project
from workspace.jobs import jobs_visible
from workspace.models import Ability, Job, Member


@dataclass(frozen=True)
class Step:
    title: str
    detail: str
    action: str = ""
    url: str = ""


def home(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id)
    state = review_overview(member) | {"entries": entry_count(member)}
    if member.can[Ability.CURATE]:
        words = list(member.project.corpora.filter(ready=True).values_list("words", flat=True))
        runs = member.project.runs.filter(ready=True)
        state |= {"corpora": len(words), "words": sum(words), "runs": runs.count()}
        state["run"] = runs.order_by("pk").last()
    return project_page(
        request,
        member,
        "projects/home.html",
        state=state,
        steps=_waiting_work(state) or [_next_step(member, state)],
        jobs=jobs_visible(member).filter(state__in=Job.UNFINISHED).order_by("pk")[:5],
        alone=member.can[Ability.MANAGE] and member.project.members.count() == 1,
    )


def _waiting_work(state: dict[str, Any]) -> list[Step]:
    judging = [
        Step(
            campaign.name,
            ngettext(
                "%(n)d item waits for your judgement.", "%(n)d items wait for your judgement.", n
            )
            % {"n": n},
            _("Judge"),
            resolve_url("judge", campaign.pk),
        )
        for campaign, n in state["to_judge"]
    ]
    settling = [
        Step(
            campaign.name,
            ngettext("%(n)d item needs a decision.", "%(n)d items need a decision.", n) % {"n": n},
            _("Settle disagreements"),
            resolve_url("adjudicate", campaign.pk),
        )
        for campaign, n in state["to_settle"]
    ]
    return judging + settling


def _next_step(member: Member, state: dict[str, Any]) -> Step:
    project = member.project_id
    if state["entries"]:
        detail = _("Search it, edit its entries, or export it.")
        if not member.can[Ability.CURATE]:
            detail = _("Search it, or export it.")
        return Step(
            _("The lexicon"), detail, _("Open the lexicon"), resolve_url("entries", project)
        )
    if not member.can[Ability.CURATE]:
        return Step(_("Nothing waits for you"), _("When there is something to do, it shows here."))
    if state["campaigns"]:
        detail = _("Expressions that your team admits become entries of the lexicon.")
        url = resolve_url("campaigns", project)
        return Step(_("Judging is under way"), detail, _("Follow the campaigns"), url)
    if state["run"]:
        detail = _("Look through the ranked list, then start a campaign on the best of it.")
        url = resolve_url("run", state["run"].pk)
        return Step(_("Have the candidates judged"), detail, _("See the candidates"), url)
    if state["corpora"]:
        detail = _("Choose noun terms, phrasal verbs or a pattern of your own.")
        url = resolve_url("run_new", project)
        return Step(_("Search your text"), detail, _("Find expressions"), url)
    detail = _("Upload documents such as PDF, Word or text files, or a tagged corpus.")
    return Step(
        _("Start with some text"), detail, _("Add a corpus"), resolve_url("corpora", project)
    )

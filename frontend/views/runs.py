"""The list of runs, and starting and deleting one."""

from functools import partial

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from acquisition.measures import MEASURES
from acquisition.models import Run, SavedPattern
from acquisition.services import runs, saved_patterns
from annotation.learning.models import Study
from frontend.forms.base import posted, refusals_on
from frontend.forms.runs import RunForm
from frontend.pages import deletion_page, project_page
from workspace.access import access, access_project
from workspace.models import Ability, Member

EVERYDAY_PRESETS = ("noun-terms", "phrasal-verbs", "ngrams")
TAG_CHOICES = {
    "NOUN": gettext_lazy("noun"),
    "PROPN": gettext_lazy("name"),
    "ADJ": gettext_lazy("adjective"),
    "ADJ|NOUN": gettext_lazy("adjective or noun"),
    "VERB": gettext_lazy("verb"),
    "ADV": gettext_lazy("adverb"),
    "ADP": gettext_lazy("preposition"),
    "DET": gettext_lazy("determiner"),
    "PRON": gettext_lazy("pronoun"),
    "NUM": gettext_lazy("number"),
    "CCONJ": gettext_lazy("conjunction"),
}


def run_list(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, Ability.CURATE)
    return project_page(
        request,
        member,
        "runs/list.html",
        runs=member.project.runs.select_related("job").order_by("-pk"),
        has_corpus=member.project.corpora.filter(ready=True).exists(),
    )


def run_new(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = RunForm(by.project, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect("run", runs.run_create(by=by, **form.arguments()).pk)

    asked = [c for c in form.corpora_ready if str(c.pk) == request.GET.get("corpus")]
    chosen = asked or [c for c in form.corpora_ready if c.language == by.project.language]
    chosen = chosen or form.corpora_ready[:1]
    tagged = all("upos" in corpus.layers for corpus in chosen)
    pattern = request.GET.get("pattern", "")
    form.initial = {
        "corpora": [corpus.pk for corpus in chosen],
        "what": "own-pattern" if pattern else "noun-terms" if tagged else "ngrams",
        "patterns": pattern,
    }
    everyday = {name: form.presets[name] for name in EVERYDAY_PRESETS if name in form.presets}
    return project_page(
        request,
        by,
        "runs/new.html",
        form=form,
        everyday=everyday,
        further={name: preset for name, preset in form.presets.items() if name not in everyday},
        measures=MEASURES,
        tags=TAG_CHOICES,
        saved=by.project.saved_patterns.order_by("name"),
    )


@require_POST
def run_rename(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    runs.run_rename(by=by, run=run, name=request.POST.get("name", ""))
    return redirect("run", run_id)


def run_delete(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    count = intcomma(run.candidate_count)
    return deletion_page(
        request,
        by,
        run.name,
        delete=partial(runs.run_delete, by=by, run=run),
        goes=[
            _("Its candidates (%(count)s) and their scores") % {"count": count},
            *(_("The study “%(name)s”") % {"name": s.name} for s in Study.objects.filter(run=run)),
        ],
        stays=_("The corpora stay, and so do the campaigns and entries made from this run."),
        back=resolve_url("run", run_id),
        then=resolve_url("runs", by.project_id),
    )


@require_POST
def pattern_save(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    text = request.POST.get("patterns", "")
    name = request.POST.get("pattern_name", "").strip() or " ".join(text.split())[:40]
    saved_patterns.pattern_save(by=by, name=name, text=text)
    return _saved(request, by)


@require_POST
def pattern_delete(request: HttpRequest, pattern_id: int) -> HttpResponse:
    by, saved = access(request.user, SavedPattern, pattern_id)
    saved_patterns.pattern_delete(by=by, saved=saved)
    return _saved(request, by)


def _saved(request: HttpRequest, by: Member) -> HttpResponse:
    saved = by.project.saved_patterns.order_by("name")
    return project_page(request, by, "runs/saved.html", saved=saved)

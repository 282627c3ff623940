"""Training a project's own taggers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from acquisition.analysis.parser import has_udpipe
from acquisition.models import Tagger
from acquisition.services import taggers
from frontend.forms.base import posted, refusals_on
from frontend.forms.corpora import TaggerForm
from frontend.pages import project_page
from frontend.views.corpora import watch, watched_job
from workspace.access import access, access_project
from workspace.models import Ability


def tagger_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    ready = by.project.corpora.filter(ready=True).only("name", "layers", "project").order_by("-pk")
    tagged = [corpus for corpus in ready if "upos" in corpus.layers]
    form = TaggerForm(tagged, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            return watch("taggers", by, taggers.tagger_train(by=by, **form.cleaned_data).job)
    job = watched_job(request, by)
    return project_page(
        request,
        by,
        "corpora/taggers.html",
        form=form if tagged else None,
        can_parse=has_udpipe(),
        ended_job=job if job and job.finished else None,
        taggers=by.project.taggers.select_related("job").order_by("-pk"),
    )


@require_POST
def tagger_delete(request: HttpRequest, tagger_id: int) -> HttpResponse:
    by, tagger = access(request.user, Tagger, tagger_id)
    taggers.tagger_delete(by=by, tagger=tagger)
    return redirect("taggers", by.project_id)

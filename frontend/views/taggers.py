"""Training a project's own taggers."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.translation import gettext as _

from acquisition.analysis.parser import has_udpipe
from acquisition.models import Tagger
from acquisition.services import taggers
from frontend.forms.base import posted, refusals_on
from frontend.forms.corpora import TaggerForm
from frontend.pages import deletion_page
from frontend.views.material import material_list, watch
from workspace.access import access, access_project
from workspace.models import Ability


def tagger_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    ready = by.project.corpora.filter(ready=True).defer("file_names").order_by("-pk")
    tagged = [corpus for corpus in ready if "upos" in corpus.layers]
    # One that came with its tags is a better teacher than one that was tagged here.
    tagged.sort(key=lambda corpus: bool(corpus.report["analyser"]))
    form = TaggerForm(tagged, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            return watch("taggers", by, taggers.tagger_train(by=by, **form.cleaned_data).job)
    rows = by.project.taggers.all()
    return material_list(
        request, by, "corpora/taggers.html", rows, form, tagged=tagged, can_parse=has_udpipe()
    )


def tagger_delete(request: HttpRequest, tagger_id: int) -> HttpResponse:
    by, tagger = access(request.user, Tagger, tagger_id)
    listing = resolve_url("taggers", by.project_id)
    return deletion_page(
        request,
        by,
        tagger.name,
        delete=partial(taggers.tagger_delete, by=by, tagger=tagger),
        goes=[_("The trained model, so that no more text can be tagged with it")],
        stays=_("Corpora that it has tagged keep their tags."),
        back=listing,
        then=listing,
    )

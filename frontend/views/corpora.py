"""Uploading corpora, and seeing what was understood of them."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from acquisition.languages import get_language
from acquisition.models import Corpus
from acquisition.readers import FORMATS
from acquisition.readers.tagmaps import tag_maps
from acquisition.services import corpora
from acquisition.services.samples import corpus_samples
from frontend.forms.base import posted, refusals_on
from frontend.forms.corpora import CorpusNameForm, RereadForm, UploadForm
from frontend.pages import deletion_page, project_page
from frontend.views.material import material_list, watch
from workspace.access import access, access_project
from workspace.models import Ability

LAYER_NAMES = {
    "lemma": gettext_lazy("Lemmas"),
    "upos": gettext_lazy("Universal tags"),
    "xpos": gettext_lazy("Its own tags"),
    "feats": gettext_lazy("Features"),
    "deprel": gettext_lazy("Dependencies"),
    "mwe": gettext_lazy("Marked expressions"),
}


def corpus_list(request: HttpRequest, project_id: int) -> HttpResponse:
    by = access_project(request.user, project_id, Ability.CURATE)
    form = UploadForm(by.project, by.project.language, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            files = request.FILES.getlist("file")
            corpus = corpora.corpus_create(by=by, files=files, **form.cleaned_data)
            return watch("corpora", by, corpus.job)
    rows = by.project.corpora.defer("report", "file_names")
    return material_list(
        request, by, "corpora/list.html", rows, form, opens="corpus", layer_names=LAYER_NAMES
    )


def corpus_page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    by, corpus = access(request.user, Corpus, corpus_id)
    if not corpus.ready:
        return watch("corpora", by, corpus.job)
    form = CorpusNameForm(initial={"name": corpus.name}, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            corpora.corpus_rename(by=by, corpus=corpus, **form.cleaned_data)
            return redirect("corpus", corpus.pk)
    report = corpus.report
    return project_page(
        request,
        by,
        "corpora/corpus.html",
        corpus=corpus,
        corpus_language=get_language(corpus.language),
        report=report,
        form=form,
        layer_names=LAYER_NAMES,
        formats=[_(FORMATS[key].title) for key in report["formats"]],
        tag_map=tag_maps().get(report["tag_map"]),
        samples=corpus_samples(corpus),
    )


def corpus_reading(request: HttpRequest, corpus_id: int) -> HttpResponse:
    by, corpus = access(request.user, Corpus, corpus_id)
    if not corpus.ready:
        return watch("corpora", by, corpus.job)
    form = RereadForm(corpus, **posted(request))
    if form.is_valid():
        with refusals_on(form):
            successor = corpora.corpus_reread(by=by, corpus=corpus, **form.arguments())
            return watch("corpora", by, successor.job)
    return project_page(request, by, "corpora/reading.html", corpus=corpus, form=form)


def corpus_delete(request: HttpRequest, corpus_id: int) -> HttpResponse:
    by, corpus = access(request.user, Corpus, corpus_id)
    return deletion_page(
        request,
        by,
        corpus.name,
        delete=partial(corpora.corpus_delete, by=by, corpus=corpus),
        goes=[
            _("Its uploaded files and its index"),
            *(_("The concordances of the run “%(name)s”") % {"name": r} for r in corpus.runs.all()),
        ],
        stays=_("Candidates, judgements and entries stay, with the examples they have copied."),
        back=resolve_url("corpus", corpus.pk),
        then=resolve_url("corpora", by.project_id),
    )

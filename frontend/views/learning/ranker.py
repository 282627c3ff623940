"""A run's ranker."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from acquisition.models import Run, WordList
from annotation.learning.services import rankers
from annotation.learning.services.toolbox import toolbox_of
from frontend.forms.base import posted, refusals_on
from frontend.forms.learning import BorrowingForm, GoldForm
from frontend.pages import project_page
from frontend.views.learning.chart import discovery_chart
from workspace.access import access
from workspace.models import Ability, Job

# While judgements keep coming, the page would otherwise retrain and reload without end.
REST = timedelta(minutes=1)


def ranker_page(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    ranker, action = rankers.ranker_of(run), request.POST.get("action")
    lists = by.project.word_lists.filter(kind=WordList.Kind.GOLD, ready=True)
    others = by.project.runs.filter(ranker__report__isnull=False).exclude(pk=run_id)
    gold = GoldForm(
        {"gold": lists},
        initial={"gold": ranker.gold_id},
        **(posted(request) if action == "gold" else {}),
    )
    borrowing = BorrowingForm(
        {"from_run": others}, **(posted(request) if action == "borrow" else {})
    )
    if not by.can[Ability.MANAGE]:
        del borrowing.fields["file"]
    for form in (gold, borrowing):
        if form.is_valid():
            with refusals_on(form):
                rankers.ranker_train(by=by, run=run, **form.cleaned_data)
                return redirect("ranker", run_id)
    if action == "train":
        rankers.ranker_train(by=by, run=run)
        return (
            HttpResponseClientRefresh()
            if "HX-Request" in request.headers
            else redirect("ranker", run_id)
        )
    report, stale = rankers.ranker_report(by=by, ranker=ranker), rankers.ranker_is_stale(ranker)
    idle = ranker.job is None or ranker.job.state == Job.State.DONE
    rested = ranker.trained_at is None or ranker.trained_at < timezone.now() - REST
    refused = bool(gold.errors or borrowing.errors)
    return project_page(
        request,
        by,
        "learning/ranker.html",
        run=run,
        ranker=ranker,
        report=report,
        chart=report and discovery_chart(report),
        stale=stale,
        starts_itself=stale and idle and rested and bool(run.candidate_count) and not refused,
        exportable=ranker.file.exists(),
        encoder=toolbox_of(by.project).encoder,
        gold=gold,
        borrowing=borrowing,
        refused=refused,
    )

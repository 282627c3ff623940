"""How well a run ranks, measure by measure."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from acquisition.evaluation.chart import MAX_CURVES, best_rankings, draw_curves
from acquisition.evaluation.metrics import AS_LISTED, RANDOM
from acquisition.measures import MEASURES
from acquisition.models import Run
from annotation.services.evaluation import run_evaluate
from frontend.forms.base import refusals_on
from frontend.forms.methods import EvaluationForm
from frontend.pages import project_page
from workspace.access import access


def run_evaluation(request: HttpRequest, run_id: int) -> HttpResponse:
    by, run = access(request.user, Run, run_id)
    form = EvaluationForm(by, request.GET)
    context: dict[str, Any] = {}
    if form.choices and form.is_valid():
        with refusals_on(form):
            arguments = form.arguments()
            result = run_evaluate(by=by, run=run, **arguments)
            rankings = result.figures["rankings"]
            titles = {
                **{name: _(measure.title) for name, measure in MEASURES.items()},
                AS_LISTED: _("The run's order"),
                RANDOM: _("Random order"),
                "freq": _("Frequency"),
                "Recall": _("Recall"),
                "Precision": _("Precision"),
            }
            ticked = request.GET.getlist("curve") or best_rankings(rankings)
            context = {
                "figures": result.figures,
                "withheld": result.withheld,
                "of_decisions": "campaign" in arguments,
                "rows": [
                    (titles.get(each["measure"], each["measure"]), each["measure"] in ticked, each)
                    for each in sorted(rankings, key=lambda each: -(each["average_precision"] or 0))
                ],
                "chart": mark_safe(draw_curves(rankings, ticked, titles=titles)),
                "max_curves": MAX_CURVES,
            }
    return project_page(request, by, "methods/evaluation.html", run=run, form=form, **context)

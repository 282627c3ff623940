"""The report of a round: its design and figures, as a paper states them."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q

from annotation.agreement.coefficients import RESAMPLES, bootstrap_patterns
from annotation.agreement.report import escaped, figures_text, span, table
from annotation.agreement.summary import Summary
from annotation.agreement.wording import figure
from annotation.models import Campaign, Decision, Round
from annotation.rules.admission import RULES
from annotation.services import blindness
from annotation.services.agreement import round_agreement
from annotation.services.precision import selections_with_precision
from workspace.models import Ability, Member


def round_causes(by: Member, campaign: Campaign, round: Round) -> dict[str, int]:
    settled = campaign.items.filter(round=round, by_person=True)
    causes = settled.exclude(blindness.hidden(by, campaign)).values_list(
        "decision__cause", flat=True
    )
    return {
        str(Decision.Cause(cause).label): n for cause, n in Counter(causes).most_common() if cause
    }


def round_report(*, by: Member, campaign: Campaign, round: Round) -> str:
    """Markdown that states how the figures came about, as a paper must."""
    by.require(Ability.CURATE)
    summary = round_agreement(by=by, campaign=campaign, round=round)
    summary["intervals"] = _intervals(by, campaign, round)
    state = f"closed on {round.closed_at:%Y-%m-%d}" if round.closed_at else "still open"
    parts = [
        f"# Agreement report: {escaped(campaign.name)}",
        f"Round {round.number}{' (calibration)' * round.calibration}, {state}.",
        "## Design",
        _design(by, campaign, round, summary),
        "## Agreement",
        figures_text(summary),
    ]
    if "spans" in summary:
        parts += ["## Agreement on spans", _spans(summary["spans"])]
    for share, figures in summary["shares"].items():
        parts += [f"## The {escaped(share)} share alone", figures_text(figures)]
    parts += ["## Annotators", _annotators(summary), "## Sampling and precision"]
    parts += [_selection(each) for each in selections_with_precision(by=by, campaign=campaign)]
    parts += [
        "## Method",
        "Figures use each annotator’s last answer before seeing any other vote on the item. A skip "
        "is missing data, and decisions do not count. Intervals of Cohen’s κ follow Fleiss, Cohen "
        f"and Everitt (1969); the others are percentiles of {RESAMPLES:,} resamples of items. "
        "Bands follow Landis and Koch (1977). Precision counts decided items of all rounds, with "
        "Wilson intervals, or a normal interval for the weighted estimate.",
    ]
    return "\n\n".join(parts) + "\n"


def _intervals(by: Member, campaign: Campaign, round: Round) -> dict[str, Any]:
    items = campaign.items.filter(round=round).exclude(blindness.hidden(by, campaign))
    votes = campaign.assignments.filter(item__in=items).exclude(blind_label="")
    counts = [Count("pk", filter=Q(blind_label=name)) for name in campaign.scheme.names]
    by_item = votes.values("item").annotate(**{f"n{n}": each for n, each in enumerate(counts)})
    patterns = Counter(by_item.values_list(*by_item.query.annotations).iterator())
    return bootstrap_patterns(patterns, campaign.scheme.values)


def _design(by: Member, campaign: Campaign, round: Round, summary: Summary) -> str:
    progress, scheme = summary["progress"], campaign.scheme
    labels = ", ".join(label.name + " (admits)" * label.admits for label in scheme.labels)
    partial = f" on {round.overlap_share:.0%} of items, drawn at random; 1 on the rest"
    versions = progress["guideline_versions"].items()
    causes = round_causes(by, campaign, round).items()
    facts = {
        "Items": f"{progress['items']:,}, of which {summary['items']:,} were judged at least twice",
        "Labels": f"{labels}; {'ordinal' if scheme.ordinal else 'nominal'}",
        "Overlap": f"{round.overlap}{partial * (round.overlap_share < 1)}",
        "Judgements": f"{progress['judgements']:,}",
        "Judgements still to come": progress["judgements_to_come"],
        "Skips": f"{progress['skips']:,}",
        "Revisions made after seeing votes, left out": f"{progress['revised_after_seeing']:,}",
        "Guideline version": ", ".join(f"{v} ({n:,} judgements)" for v, n in versions)
        or "none used",
        "Admission rule": RULES[campaign.rule].title
        + (f", cut-off {campaign.cutoff:g}" if campaign.cutoff is not None else ""),
        "Decisions": f"{progress['decided']:,}, of which {progress['admitted']:,} admit, "
        f"{progress['decided_by_person']:,} were made by a person and "
        f"{progress['decided_on_one_vote']:,} rest on one vote",
        "Causes of disagreement": ", ".join(f"{cause} {n:,}" for cause, n in causes),
        "Items left out because the report’s author has yet to judge them": summary["withheld"],
    }
    return "\n".join(f"- {name}: {escaped(fact)}" for name, fact in facts.items() if fact)


def _spans(spans: Summary) -> str:
    names = ("f_span", "f_token", "kappa_span", "kappa_category")
    rows = [
        [
            " and ".join(pair["annotators"]),
            f"{pair['sentences']:,}",
            *(figure(pair[name], 3) for name in names),
            f"{pair['chances']:,} {pair['chances_are']}",
        ]
        for pair in spans["pairs"]
    ]
    rows.append(["Mean", "", *(figure(spans[name], 3) for name in names), ""])
    header = ["Pair", "Sentences", "F, spans", "F, words", "κ, spans", "κ, categories", "Chances"]
    start = (
        f"started from {spans['preannotation']}"
        if spans["preannotation"]
        else "had no pre-annotation"
    )
    remark = "The figures above concern only whether a sentence holds an expression. "
    remark += f"Annotators {start}."
    return f"{escaped(remark)}\n\n{table(header, rows)}"


def _annotators(summary: Summary) -> str:
    header = ["Annotator", "Judged", "Skipped", "Seconds per item", "κ against decisions"]
    rows = (
        [
            row["annotator"],
            f"{row['judged']:,}",
            f"{row['skipped']:,}",
            "–" if row["seconds_per_item"] is None else f"{row['seconds_per_item']:.1f}",
            figure(row["against_decisions"]["cohen_kappa"], 3),
        ]
        for row in summary["by_annotator"]
    )
    return table(header, rows)


def _selection(selection: dict[str, Any]) -> str:
    details = selection["details"]
    text = f"{selection['description']}: {selection['items']:,} items"
    if "run_name" in details:
        text += f" from the run “{details['run_name']}”"
    if details.get("left_out"):
        text += f", after leaving out {details['left_out']:,} that were already judged or known"
    rows = (
        [
            row["of"],
            row["decided"],
            row["admitted"],
            figure(row["precision"], 3),
            span(row["interval"]),
        ]
        for row in selection["precision"]
    )
    return f"{escaped(text)}.\n\n" + table(
        ["Of", "Decided", "Admitted", "Precision", "95% interval"], rows
    )

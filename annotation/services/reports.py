"""The report of a round: its design and figures, as a paper states them."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q

from annotation.agreement.coefficients import RESAMPLES, bootstrap_patterns
from annotation.agreement.report import escaped, figures_text, pair_name, span, table
from annotation.agreement.summary import Summary
from annotation.agreement.wording import figure
from annotation.models import Campaign, Decision, Round
from annotation.rules.admission import RULES
from annotation.services import blindness
from annotation.services.agreement import round_agreement
from annotation.services.precision import selections_with_precision
from workspace.models import Ability, Member
from workspace.wording import gettext as _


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
    parts = [
        "# " + _("Agreement report: {name}", name=escaped(campaign.name)),
        _state(round),
        "## " + _("Design"),
        _design(by, campaign, round, summary),
        "## " + _("Agreement"),
        figures_text(summary),
    ]
    if "spans" in summary:
        parts += ["## " + _("Agreement on spans"), _spans(summary["spans"])]
    for share, figures in summary["shares"].items():
        parts += ["## " + _("The {share} share alone", share=escaped(share)), figures_text(figures)]
    parts += ["## " + _("Annotators"), _annotators(summary), "## " + _("Sampling and precision")]
    parts += [_selection(each) for each in selections_with_precision(by=by, campaign=campaign)]
    method = _(
        "Figures use each annotator’s last answer before seeing any other vote on the item. A skip "
        "is missing data, and decisions do not count. Intervals of Cohen’s κ follow Fleiss, Cohen "
        "and Everitt (1969); the others are percentiles of {resamples:,} resamples of items. "
        "Bands follow Landis and Koch (1977). Precision counts decided items of all rounds, with "
        "Wilson intervals, or a normal interval for the weighted estimate.",
        resamples=RESAMPLES,
    )
    return "\n\n".join([*parts, "## " + _("Method"), method]) + "\n"


def _state(round: Round) -> str:
    name = _("Round {number}", number=round.number)
    if round.calibration:
        name = _("Round {number} (calibration)", number=round.number)
    if round.closed_at:
        return _("{round}, closed on {day:%Y-%m-%d}.", round=name, day=round.closed_at)
    return _("{round}, still open.", round=name)


def _intervals(by: Member, campaign: Campaign, round: Round) -> dict[str, Any]:
    items = campaign.items.filter(round=round).exclude(blindness.hidden(by, campaign))
    votes = campaign.assignments.filter(item__in=items).exclude(blind_label="")
    counts = [Count("pk", filter=Q(blind_label=name)) for name in campaign.scheme.names]
    by_item = votes.values("item").annotate(**{f"n{n}": each for n, each in enumerate(counts)})
    patterns = Counter(by_item.values_list(*by_item.query.annotations).iterator())
    return bootstrap_patterns(patterns, campaign.scheme.values)


def _design(by: Member, campaign: Campaign, round: Round, summary: Summary) -> str:
    progress, scheme = summary["progress"], campaign.scheme
    labels = ", ".join(
        _("{label} (admits)", label=each.name) if each.admits else each.name
        for each in scheme.labels
    )
    overlap, rule = str(round.overlap), _(RULES[campaign.rule].title)
    if round.overlap_share < 1:
        overlap = _(
            "{overlap} on {share:.0%} of items, drawn at random; 1 on the rest",
            overlap=overlap,
            share=round.overlap_share,
        )
    if campaign.cutoff is not None:
        rule = _("{rule}, cut-off {cutoff:g}", rule=rule, cutoff=campaign.cutoff)
    versions = ", ".join(
        _("{version} ({count:,} judgements)", version=version, count=count)
        for version, count in progress["guideline_versions"].items()
    )
    causes = round_causes(by, campaign, round).items()
    facts = {
        _("Items"): _(
            "{items:,}, of which {shared:,} were judged at least twice",
            items=progress["items"],
            shared=summary["items"],
        ),
        _("Labels"): f"{labels}; " + (_("ordinal") if scheme.ordinal else _("nominal")),
        _("Overlap"): overlap,
        _("Judgements"): f"{progress['judgements']:,}",
        _("Judgements still to come"): progress["judgements_to_come"],
        _("Skips"): f"{progress['skips']:,}",
        _("Revisions made after seeing votes, left out"): f"{progress['revised_after_seeing']:,}",
        _("Guideline version"): versions or _("none used"),
        _("Admission rule"): rule,
        _("Decisions"): _(
            "{decided:,}, of which {admitted:,} admit, {by_person:,} were made by a person and "
            "{on_one_vote:,} rest on one vote",
            decided=progress["decided"],
            admitted=progress["admitted"],
            by_person=progress["decided_by_person"],
            on_one_vote=progress["decided_on_one_vote"],
        ),
        _("Causes of disagreement"): ", ".join(f"{cause} {n:,}" for cause, n in causes),
        _("Items left out because the report’s author has yet to judge them"): summary["withheld"],
    }
    return "\n".join(f"- {name}: {escaped(fact)}" for name, fact in facts.items() if fact)


def _spans(spans: Summary) -> str:
    names = ("f_span", "f_token", "kappa_span", "kappa_category")
    rows = [
        [
            pair_name(pair),
            f"{pair['sentences']:,}",
            *(figure(pair[name], 3) for name in names),
            f"{pair['chances']:,} {_(pair['chances_are'])}",
        ]
        for pair in spans["pairs"]
    ]
    rows.append([_("Mean"), "", *(figure(spans[name], 3) for name in names), ""])
    header = [_("Pair"), _("Sentences"), _("F, spans"), _("F, words"), _("κ, spans")]
    header += [_("κ, categories"), _("Chances")]
    start = _("Annotators had no pre-annotation.")
    if spans["preannotation"]:
        start = _("Annotators started from {proposals}.", proposals=spans["preannotation"])
    remark = _("The figures above concern only whether a sentence holds an expression.")
    return f"{escaped(remark)} {escaped(start)}\n\n{table(header, rows)}"


def _annotators(summary: Summary) -> str:
    header = [_("Annotator"), _("Judged"), _("Skipped"), _("Seconds per item")]
    header.append(_("κ against decisions"))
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
    text = _("{method}: {items:,} items", method=selection["description"], items=selection["items"])
    if "run_name" in details:
        text = _("{items} from the run “{run}”", items=text, run=details["run_name"])
    if details.get("left_out"):
        text = _(
            "{items}, after leaving out {count:,} that were already judged or known",
            items=text,
            count=details["left_out"],
        )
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
    header = [_("Of"), _("Decided"), _("Admitted"), _("Precision"), _("95% interval")]
    return f"{escaped(text)}.\n\n{table(header, rows)}"

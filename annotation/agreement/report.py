"""A summary's figures as Markdown, for a terminal or a paper."""

import re
from collections.abc import Iterable, Sequence

from annotation.agreement.summary import Summary
from annotation.agreement.wording import FIGURES, PROVISIONAL_BELOW, REASONS, figure
from workspace.wording import gettext as _

PLACES = 3
_MARKUP = re.compile(r"[\\`*\[\]<>|&]|(?<!\w)_|_(?!\w)")


def escaped(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[escaped(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def span(interval: Sequence[float] | None) -> str:
    if not interval:
        return "–"
    return _("{low} to {high}", low=figure(interval[0], PLACES), high=figure(interval[1], PLACES))


def pair_name(pair: Summary) -> str:
    return _("{one} and {other}", one=pair["annotators"][0], other=pair["annotators"][1])


def figures_text(summary: Summary) -> str:
    headline = summary["headline"]
    value = figure(headline["value"], PLACES)
    band = f" ({_(headline['band'])})" if headline["band"] else ""
    parts = [
        f"{_(headline['name'])}: {value}{band}. {_(headline['meaning'])}",
        _(
            "Annotators: {annotators}. Items judged twice: {items:,}.",
            annotators=len(summary["annotators"]),
            items=summary["items"],
        ),
    ]
    if summary["items"]:
        parts += [_team(summary), _pairs(summary), _labels(summary), *_remarks(summary)]
    return "\n\n".join(parts)


def _team(summary: Summary) -> str:
    intervals = summary.get("intervals")
    rows = [
        [
            _(title),
            figure(summary[name], PLACES),
            *([span(intervals.get(name))] if intervals else []),
        ]
        for name, (title, _meaning) in FIGURES.items()
        if name in summary
    ]
    header = [_("Figure"), _("Value")]
    return table([*header, _("95% bootstrap interval")] if intervals else header, rows)


def _pairs(summary: Summary) -> str:
    pairs = [pair for pair in summary["pairs"] if pair["items"]]
    weighted = [name for name in pairs[0] if name.startswith("weighted_kappa_")]
    weighted = weighted if len(summary["labels"]) > 2 else []
    header = [_("Pair"), _("Items"), _("Observed"), _("Cohen’s κ"), _("95% interval")]
    rows = (
        [
            pair_name(pair),
            f"{pair['items']:,}",
            *(figure(pair[name], PLACES) for name in ("observed_agreement", "cohen_kappa")),
            span(pair["interval"]),
            *(figure(pair[name], PLACES) for name in weighted),
        ]
        for pair in pairs
    )
    weights = {"linear": _("linear"), "quadratic": _("quadratic")}
    kinds = (name.rpartition("_")[2] for name in weighted)
    return table(header + [f"κ, {weights.get(kind, kind)}" for kind in kinds], rows)


def _labels(summary: Summary) -> str:
    rows = (
        [
            row["label"],
            f"{row['judgements']:,}",
            *(figure(row[name], PLACES) for name in ("specific_agreement", "kappa")),
        ]
        for row in summary["per_label"]
    )
    header = [_("Label"), _("Judgements"), _("Specific agreement"), _("κ against the rest")]
    return table(header, rows)


def _remarks(summary: Summary) -> list[str]:
    shared = [pair for pair in summary["pairs"] if pair["items"]]
    remarks = [
        f"{escaped(pair_name(pair))}: {_(pair['warning'] or REASONS[pair['reason']])}"
        for pair in shared
        if pair["warning"] or pair["reason"]
    ]
    if len(shared) > 1 and any(pair["provisional"] for pair in shared):
        remarks.append(
            _("A pair’s figure on fewer than {few} items is provisional.", few=PROVISIONAL_BELOW)
        )
    return remarks

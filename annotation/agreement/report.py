"""A summary's figures as Markdown, for a terminal or a paper."""

import re
from collections.abc import Iterable, Sequence

from annotation.agreement.summary import Summary
from annotation.agreement.wording import FIGURES, PROVISIONAL_BELOW, REASONS, figure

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
    return " to ".join(figure(end, PLACES) for end in interval) if interval else "–"


def figures_text(summary: Summary) -> str:
    headline = summary["headline"]
    band = f" ({headline['band']})" if headline["band"] else ""
    parts = [
        f"{headline['name']}: {figure(headline['value'], PLACES)}{band}. {headline['meaning']}",
        f"Annotators: {len(summary['annotators'])}. Items judged twice: {summary['items']:,}.",
    ]
    if summary["items"]:
        parts += [_team(summary), _pairs(summary), _labels(summary), *_remarks(summary)]
    return "\n\n".join(parts)


def _team(summary: Summary) -> str:
    intervals = summary.get("intervals")
    rows = [
        [title, figure(summary[name], PLACES), *([span(intervals.get(name))] if intervals else [])]
        for name, (title, _) in FIGURES.items()
        if name in summary
    ]
    return table(["Figure", "Value", *(["95% bootstrap interval"] if intervals else [])], rows)


def _pairs(summary: Summary) -> str:
    pairs = [pair for pair in summary["pairs"] if pair["items"]]
    weighted = [name for name in pairs[0] if name.startswith("weighted_kappa_")]
    weighted = weighted if len(summary["labels"]) > 2 else []
    header = ["Pair", "Items", "Observed", "Cohen’s κ", "95% interval"]
    rows = (
        [
            " and ".join(pair["annotators"]),
            f"{pair['items']:,}",
            *(figure(pair[name], PLACES) for name in ("observed_agreement", "cohen_kappa")),
            span(pair["interval"]),
            *(figure(pair[name], PLACES) for name in weighted),
        ]
        for pair in pairs
    )
    return table(header + [f"κ, {name.rpartition('_')[2]}" for name in weighted], rows)


def _labels(summary: Summary) -> str:
    rows = (
        [
            row["label"],
            f"{row['judgements']:,}",
            *(figure(row[name], PLACES) for name in ("specific_agreement", "kappa")),
        ]
        for row in summary["per_label"]
    )
    return table(["Label", "Judgements", "Specific agreement", "κ against the rest"], rows)


def _remarks(summary: Summary) -> list[str]:
    shared = [pair for pair in summary["pairs"] if pair["items"]]
    remarks = [
        f"{escaped(' and '.join(pair['annotators']))}: {pair['warning'] or REASONS[pair['reason']]}"
        for pair in shared
        if pair["warning"] or pair["reason"]
    ]
    if len(shared) > 1 and any(pair["provisional"] for pair in shared):
        remarks.append(f"A pair’s figure on fewer than {PROVISIONAL_BELOW} items is provisional.")
    return remarks

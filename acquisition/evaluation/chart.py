"""Precision-recall curves as SVG."""

import math
from collections.abc import Collection, Sequence
from html import escape

from acquisition.evaluation.metrics import AS_LISTED, RANDOM, Ranking

# Okabe and Ito's colours, which colour-blind readers can tell apart, each with its own dashes.
_STROKES = [
    ("#0072b2", ""),
    ("#d55e00", "9 3"),
    ("#009e73", "4 2"),
    ("#cc79a7", "10 3 2 3"),
    ("#e69f00", "14 4"),
    ("#56b4e9", "6 5"),
]
MAX_CURVES = len(_STROKES)
_RANDOM_STROKE = ("#888888", "1 4")
_LEGEND_LEFT, _CHARACTER_WIDTH = 670, 7.5
_HEIGHT = 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 610, 14, 350


def best_rankings(rankings: Sequence[Ranking]) -> list[str]:
    """The curves worth drawing unasked: the best measures, and frequency as their baseline."""
    baselines = (AS_LISTED, "freq", RANDOM)
    ranked = sorted(
        rankings,
        key=lambda each: (each["measure"] not in baselines, -(each["average_precision"] or 0)),
    )
    # Some measures only rescale others, and their curves would hide each other.
    names: dict[tuple[tuple[float, float], ...], str] = {}
    for each in ranked:
        names.setdefault(tuple(each["curve"]), each["measure"])
    best = [name for name in names.values() if name not in baselines]
    return [*baselines, *best[: MAX_CURVES - 2]]


def draw_curves(
    rankings: Sequence[Ranking],
    names: Collection[str] | None = None,
    *,
    titles: dict[str, str] | None = None,
    standalone: bool = False,
) -> str:
    """A curve for each ranking named. `titles` rename them, "Recall" and "Precision"."""
    names = best_rankings(rankings) if names is None else names
    shown = [each for each in rankings if each["measure"] in names]
    measured = [each for each in shown if each["measure"] != RANDOM][:MAX_CURVES]
    drawn = [
        *zip(measured, _STROKES, strict=False),
        *((each, _RANDOM_STROKE) for each in shown if each["measure"] == RANDOM),
    ]
    points = [point for ranking, _ in drawn for point in ranking["curve"]]
    across = ticks(max((recall for recall, _ in points), default=1))
    up = ticks(max((precision for _, precision in points), default=1))

    def x(recall: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * recall / across[-1]:.1f}"

    def y(precision: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * precision / up[-1]:.1f}"

    def title(name: str) -> str:
        return escape((titles or {}).get(name, name))

    longest = max((len(title(ranking["measure"])) for ranking, _ in drawn), default=0)
    width = round(_LEGEND_LEFT + _CHARACTER_WIDTH * max(longest, 20))
    grid = "".join(f"M{x(tick)} {_TOP}V{_BOTTOM}" for tick in across)
    grid += "".join(f"M{_LEFT} {y(tick)}H{_RIGHT}" for tick in up)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {_HEIGHT}" role="img" '
        'class="curves" font-family="system-ui, sans-serif" font-size="13" fill="currentColor">',
        f"<title>{title('Precision')} / {title('Recall')}</title>",
        '<rect width="100%" height="100%" fill="white"/>' if standalone else "",
        f'<path d="{grid}" stroke="currentColor" opacity="0.15"/>',
        *(_text(x(tick), _BOTTOM + 18, _percent(tick), "middle") for tick in across),
        *(_text(_LEFT - 8, y(tick), _percent(tick), "end") for tick in up),
        _text((_LEFT + _RIGHT) // 2, _HEIGHT - 10, title("Recall"), "middle"),
        '<g transform="rotate(-90)">',
        _text(-(_TOP + _BOTTOM) // 2, 10, title("Precision"), "middle"),
        "</g>",
    ]
    for place, (ranking, (colour, dashes)) in enumerate(drawn):
        stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round"'
        stroke += f' stroke-dasharray="{dashes}"' if dashes else ' stroke-linecap="round"'
        line = [f"{x(recall)},{y(precision)}" for recall, precision in ranking["curve"]]
        name, level = title(ranking["measure"]), _TOP + 10 + 24 * place
        parts += [
            f'<polyline points="{" ".join(line)}" {stroke}><title>{name}</title></polyline>',
            *(_dot(x(r), y(p), colour) for r, p in ranking["curve"] if len(line) <= 10),
            f'<path d="M{_RIGHT + 18} {level}h34" {stroke}/>',
            _text(_LEGEND_LEFT, level, name, "start"),
        ]
    return "".join([*parts, "</svg>"])


def ticks(highest: float) -> list[float]:
    """Round numbers from 0 to just past the highest value."""
    unit = 10 ** math.floor(math.log10(highest / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size * 5 >= highest * 0.999)
    return [step * number for number in range(math.ceil(highest / step - 1e-9) + 1)]


def _percent(share: float) -> str:
    return f"{share * 100:.4g}%"


def _dot(x: str, y: str, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>'


def _text(x: object, y: object, markup: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" dy="0.35em" text-anchor="{anchor}">{markup}</text>'

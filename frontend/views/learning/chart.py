"""The geometry of the discovery curve."""

from collections.abc import Mapping, Sequence
from typing import Any

from acquisition.evaluation.chart import ticks

LEFT, RIGHT, TOP, BOTTOM = 56, 700, 12, 250


def discovery_chart(report: Mapping[str, Any]) -> dict[str, Any] | None:
    found = report["discovery"]
    judged, admitted = found[-1]
    if not judged:
        return None
    forecast = report["remaining"]["forecast"] if report["remaining"] else []
    ahead = [(judged + more, admitted + good) for more, good in forecast]
    across, up = (ticks(max(5, last)) for last in (ahead or found)[-1])

    def x(value: float) -> str:
        return f"{LEFT + (RIGHT - LEFT) * value / across[-1]:.1f}"

    def y(value: float) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * value / up[-1]:.1f}"

    def line(points: Sequence[Sequence[float]]) -> str:
        return " ".join(f"{x(a)},{y(b)}" for a, b in points)

    return {
        "found": line(found),
        "ahead": line(ahead),
        "across": [(x(tick), round(tick)) for tick in across],
        "up": [(y(tick), round(tick)) for tick in up],
        "judged": judged,
        "admitted": admitted,
    }

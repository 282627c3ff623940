"""What a match is, why it won, and which sense it seems to have."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from annotation.spans.handover import Marked
from lexicon.identification.identifier import Outcome
from lexicon.identification.matches import REASONS
from lexicon.identification.senses import Reading
from lexicon.identification.settling import EPSILON


def explained(outcome: Outcome, reasons: bool = True) -> Iterator[Marked]:
    """Each sentence's spans, with the details of each."""
    rivals: dict[int, list[int]] = defaultdict(list)
    for one, other in outcome.settlement.rivals.T.tolist() if reasons else ():
        rivals[one].append(other)
        rivals[other].append(one)
    rows: dict[int, list[int]] = defaultdict(list)
    for match in outcome.taken().tolist():
        rows[outcome.row(match)].append(match)
    for row, spans in enumerate(outcome.spans()):
        matches = rows.get(row, [])
        details = [
            _named(outcome, match) | {"sense": suggested_sense(outcome, match)} for match in matches
        ]
        for match, detail in zip(matches, details, strict=True) if reasons else ():
            detail["why"] = _weighed(outcome, match) | {
                "doubtful": bool(outcome.settlement.doubtful[match]),
                "rivals": [_named(outcome, r) | _weighed(outcome, r) for r in rivals[match]],
            }
        yield Marked(spans, details)


def _named(outcome: Outcome, match: int) -> dict[str, Any]:
    if entry := outcome.entry(match):
        return {"entry": entry.id, "headword": entry.headword}
    keys = outcome.text.keys[outcome.matches.positions(match)]
    lemmas = outcome.text.corpus.keys().values.gather(keys)
    return {"entry": None, "headword": outcome.text.corpus.language.join(lemmas)}


def _weighed(outcome: Outcome, match: int) -> dict[str, Any]:
    supports = zip(REASONS, outcome.matches.supports[match].tolist(), strict=True)
    found = {name: round(value, 3) for name, value in supports if abs(value) > EPSILON}
    if frame := round(float(outcome.settlement.frame_support[match]), 3):
        found["frame"] = frame
    return {"weight": round(float(outcome.settlement.weight[match]), 3), "supports": found}


def suggested_sense(outcome: Outcome, match: int) -> dict[str, Any] | None:
    """The suggestion always comes with the most frequent sense, which it falls back to."""
    readings = outcome.readings.get(match)
    if not readings:
        return None
    weights = outcome.settlement.label_weights
    commonest = max(readings, key=lambda reading: reading.share)
    best = max(readings, key=lambda r: (round(weights[r.label] / EPSILON), r is commonest))
    fillers = _fillers(outcome, match, best)
    return {
        "id": best.sense.id,
        "number": readings.index(best) + 1,
        "definition": best.sense.definition,
        "most_frequent": commonest.sense.id,
        "basis": "context" if best.shared or fillers or best is not commonest else "frequency",
        "clues": best.shared,
        "fillers": fillers,
    }


def _fillers(outcome: Outcome, match: int, reading: Reading) -> list[dict[str, Any]]:
    weights, start = outcome.settlement.label_weights, outcome.text.starts[outcome.row(match)]
    return [
        {
            "role": slot.role.name or slot.role.category,
            "word": word + 1,
            "text": outcome.text.values("word", np.array([start + word])).item(),
        }
        for slot in reading.slots
        for word, label in slot.labels.items()
        if weights[label] > 0.5
    ]

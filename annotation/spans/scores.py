"""Precision, recall and F1 of marked expressions, as the PARSEME shared tasks define them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotation.spans.cupt import MWE, Sentence, read_cupt, side_by_side
from annotation.spans.span import Span
from workspace.errors import InputError
from workspace.wording import gettext as _

Words = tuple[int, ...]


@dataclass
class Tally:
    correct: int = 0
    system: int = 0
    gold: int = 0

    def add(self, correct: int, system: int, gold: int) -> None:
        self.correct += correct
        self.system += system
        self.gold += gold

    def figures(self) -> dict[str, float]:
        """A figure with nothing to divide by is 0, as in PARSEME's script."""
        return {
            "precision": self.correct / (self.system or 1),
            "recall": self.correct / (self.gold or 1),
            "f1": 2 * self.correct / (self.system + self.gold or 1),
        }


class Score:
    """Categories are ignored, and two spans of the same words count as one."""

    def __init__(self) -> None:
        self.mwe, self.token = Tally(), Tally()

    def add(self, gold: Iterable[Span], system: Iterable[Span]) -> None:
        wanted, found = {span.words for span in gold}, {span.words for span in system}
        self.mwe.add(len(wanted & found), len(found), len(wanted))
        sizes = sum(map(len, found)), sum(map(len, wanted))
        self.token.add(shared_words(wanted, found), *sizes)

    def figures(self) -> dict[str, Any]:
        counts = {"mwe": vars(self.mwe), "token": vars(self.token)}
        return {"mwe": self.mwe.figures(), "token": self.token.figures(), "counts": counts}


def shared_words(gold: Collection[Words], system: Collection[Words]) -> int:
    """The most words in common that a one-to-one pairing of the spans can give."""
    if not gold or not system:
        return 0
    if gold == system:
        return sum(map(len, gold))
    overlaps = [[len(words.intersection(other)) for other in system] for words in map(set, gold)]
    best = [row.index(max(row)) for row in overlaps if any(row)]
    if len(set(best)) == len(best):
        return sum(map(max, overlaps))
    from scipy.optimize import linear_sum_assignment  # slow to load, and seldom needed

    pairing = zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
    return sum(overlaps[row][column] for row, column in pairing)


def score_files(gold: Path, system: Path, train: Sequence[Path] = ()) -> dict[str, Any]:
    """Sentences that are unread in `gold` are left out. Seen and unseen need `train`."""
    seen = {
        _lemmas(sentence, span)
        for path in train
        for sentence in read_cupt(path)
        for span in sentence.spans or ()
    }
    whole = Score()
    parts = {name: Score() for name in ["continuous", "gapped", *["seen", "unseen"] * bool(train)]}
    categories: dict[str, Score] = defaultdict(Score)
    sentences = unread = 0
    for wanted, found in side_by_side(gold, system):
        for sentence, path in ((wanted, gold), (found, system)):
            if MWE not in sentence.fields:
                raise InputError(
                    _("this is not a cupt file: it has no {mwe} column", mwe=MWE), str(path)
                )
        if wanted.spans is None:
            unread += 1
            continue
        sentences += 1
        pair = wanted.spans, found.spans or []
        whole.add(*pair)
        _split(pair, parts, lambda span: "gapped" if span.gapped else "continuous")
        _split(pair, categories, lambda span: span.category)
        if train:
            _split(pair, parts, lambda s, at=wanted: "seen" if _lemmas(at, s) in seen else "unseen")
    if not sentences:
        raise InputError(
            _("no sentence is annotated: the {mwe} column holds only _", mwe=MWE), str(gold)
        )
    return {
        **whole.figures(),
        **{name: part.figures() for name, part in parts.items()},
        "categories": {name: categories[name].figures() for name in sorted(categories)},
        "sentences": sentences,
        "unread": unread,
    }


def _split(
    pair: tuple[list[Span], list[Span]], parts: dict[str, Score], part_of: Callable[..., str]
) -> None:
    groups: dict[str, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for side, spans in enumerate(pair):
        for span in spans:
            groups[part_of(span)][side].append(span)
    for name, group in groups.items():
        parts[name].add(*group)


def _lemmas(sentence: Sentence, span: Span) -> tuple[str, ...]:
    """An expression was seen if the same lemmas, in any order, were marked in training."""
    lemmas, forms = sentence.column("LEMMA"), sentence.column("FORM")
    return tuple(sorted(forms[w] if lemmas[w] == "_" else lemmas[w] for w in span.words))

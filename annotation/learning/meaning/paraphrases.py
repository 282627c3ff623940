"""Paraphrases of a compound, from sentences that join its words the other way round."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from acquisition.corpus import display, layout
from acquisition.corpus.keys import Keys
from annotation.learning.interface import Suggestion
from annotation.learning.occurrences import occurrences_of, passages

MAX_BETWEEN = 4
MAX_MATCHES = 2_000
SHOWN = 5
LINKING = {"VERB", "ADP"}
NOMINAL = {"NOUN", "PROPN"}
# A template keeps these, and drops determiners and whatever else only describes the modifier.
KEPT = LINKING | {"AUX", "PART", "PRON", "SCONJ"}
DROPPED = {"DET", "ADJ", "ADV", "NUM"}


class Match(NamedTuple):
    template: str
    modifier: str  # as it is written there
    positions: list[int]


def paraphrases(keys: Keys, key: str, similar: Sequence[tuple[str, float]]) -> list[Suggestion]:
    """Templates by count; failing any, those of similar compounds, weighted by their likeness."""
    if "upos" not in keys.corpus.layers or key.count(" ") != 1:
        return []
    modifier, head = key.split(" ")
    grouped = defaultdict(list)
    for match in _matches(keys, key):
        grouped[match.template].append(match)
    if grouped:
        return [
            Suggestion(
                "paraphrase",
                f"{head} {template} {Counter(m.modifier for m in found).most_common(1)[0][0]}",
                count=len(found),
                examples=passages(keys.corpus, [found[0].positions]),
            )
            for template, found in sorted(grouped.items(), key=lambda each: -len(each[1]))[:SHOWN]
        ]
    if not _are_nouns(keys, key):
        return []
    weights: dict[str, float] = defaultdict(float)
    seen = Counter[str]()
    for other, likeness in similar:
        templates = Counter(match.template for match in _matches(keys, other))
        seen += templates
        for template, count in templates.items():
            weights[template] += likeness * count / templates.total()
    total = sum(weights.values())
    return [
        Suggestion("paraphrase", f"{head} {each} {modifier}", weights[each] / total, inferred=True)
        for each in sorted(weights, key=lambda each: -weights[each])[:SHOWN]
        if seen[each] > 1  # a wording met once is too often an accident to be lent
    ]


def _are_nouns(keys: Keys, key: str) -> bool:
    tags = (
        display.values(keys.corpus, "upos", occurrences_of(keys, word)[:, 0])
        for word in key.split(" ")
    )
    return all(each.is_in(NOMINAL).sum() * 2 > len(each) for each in tags)


def _matches(keys: Keys, key: str) -> list[Match]:
    if key.count(" ") != 1:
        return []
    corpus, (modifier, head) = keys.corpus, key.split(" ")
    (wanted,) = keys.find(pl.Series([modifier]))
    if wanted == layout.MISSING:
        return []
    starts, matches = occurrences_of(keys, head)[:, 0], []
    for distance in range(1, MAX_BETWEEN + 2):
        following = keys.at(starts + distance)
        hits = starts[following == wanted][: MAX_MATCHES if distance > 1 else 0]
        starts = starts[following != layout.BOUNDARY]
        positions = hits[:, None] + np.arange(distance + 1)
        words, tags = (
            display.values(corpus, layer, positions.ravel()).to_numpy().reshape(positions.shape)
            for layer in ("word", "upos")
        )
        for where, (_, *between, last), (first_tag, *inner, last_tag) in zip(
            positions.tolist(), words, tags, strict=True
        ):
            nouns = {first_tag, last_tag} <= NOMINAL
            if nouns and LINKING & set(inner) and set(inner) <= KEPT | DROPPED:
                kept = [word for word, tag in zip(between, inner, strict=True) if tag in KEPT]
                matches.append(Match(" ".join(kept).lower(), last.lower(), where))
    return matches

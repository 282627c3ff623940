"""Every agreement figure as plain data: the JSON of the API and of the `agreement` command."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from annotation.agreement import coefficients as co
from annotation.agreement import wording
from annotation.agreement.counts import Counts, Floats, Integers
from annotation.agreement.tables import Judgements

Summary = dict[str, Any]

# In a larger team, only pairs that share an item are listed.
LIST_EVERY_PAIR_UP_TO = 30


def summarise(
    counts: Counts,
    annotators: Mapping[int, str],
    labels: Sequence[str],
    values: Sequence[float] | None = None,
    weights: Floats | None = None,
    *,
    ordinal: bool = False,
) -> Summary:
    """`values` places the labels on a scale, and `weights` are costs of disagreement for kappa.

    Numbers may be mere codes, so the headline treats them as a scale only if `ordinal` says so.
    """
    per_item = co.by_item(counts.sizes, counts.coincidences)
    o = co.by_judgement(counts.sizes, counts.coincidences)
    p, items = co.shares(per_item), round(per_item.sum())
    alpha = _plain(co.krippendorff_alpha(o))
    pairs = _pairs(counts, annotators, labels, values is not None, weights)
    kappas = [pair["cohen_kappa"] for pair in pairs if pair["cohen_kappa"] is not None]
    summary = {
        "annotators": list(annotators.values()),
        "labels": list(labels),
        "items": items,
        "observed_agreement": _plain(co.observed_agreement(p)),
        "fleiss_kappa": _plain(co.fleiss_kappa(p)),
        "krippendorff_alpha": alpha,
        **_scale_alphas(o, values),
        "gwet_ac1": _plain(co.gwet_ac1(p)),
        "mean_cohen_kappa": sum(kappas) / len(kappas) if kappas else None,
        "reason": _reason(alpha, items),
        "per_label": [
            {"label": label, "judgements": round(n), "specific_agreement": specific, "kappa": kappa}
            for label, n, specific, kappa in zip(
                labels,
                o.sum(axis=1).tolist(),
                _plain(co.specific_agreement(p)),
                _plain(co.label_kappa(p)),
                strict=True,
            )
        ],
        "confusion": _unordered(counts.confusion.sum(axis=0)).tolist(),
        "pairs": pairs,
    }
    return summary | {"headline": _headline(summary, ordinal and len(labels) > 2)}


def summarise_table(
    table: Judgements,
    values: Sequence[float] | None = None,
    weights: Floats | None = None,
    *,
    ordinal: bool = False,
) -> Summary:
    counts = Counts.from_ratings(table.ratings, len(table.labels))
    return summarise(
        counts, dict(enumerate(table.annotators)), table.labels, values, weights, ordinal=ordinal
    )


def _pairs(
    counts: Counts,
    annotators: Mapping[int, str],
    labels: Sequence[str],
    ordered: bool,
    weights: Floats | None,
) -> list[Summary]:
    pairs, tables = [tuple(pair) for pair in counts.pairs.tolist()], counts.confusion
    if len(annotators) <= LIST_EVERY_PAIR_UP_TO:
        place = {pair: n for n, pair in enumerate(combinations(sorted(annotators), 2))}
        tables = np.zeros((len(place), len(labels), len(labels)), np.int64)
        tables[[place[pair] for pair in pairs]] = counts.confusion
        pairs = list(place)
    p = co.shares(tables)
    kappa, error = co.cohen_kappa(tables)
    columns = {
        "annotators": [[annotators[a], annotators[b]] for a, b in pairs],
        "items": tables.sum(axis=co.TABLE).tolist(),
        "observed_agreement": _plain(co.observed_agreement(p)),
        "cohen_kappa": _plain(kappa),
        "standard_error": _plain(error),
        "interval": _intervals(kappa, error),
        "gwet_ac1": _plain(co.gwet_ac1(p)),
        "specific_agreement": _plain(co.specific_agreement(p)),
        "label_kappa": _plain(co.label_kappa(p)),
        "confusion": tables.tolist(),
    }
    credits = {}
    if ordered:
        credits["linear"] = co.scale_weights(len(labels), 1)
        credits["quadratic"] = co.scale_weights(len(labels), 2)
    if weights is not None:
        credits["custom"] = 1 - weights / weights.max()
    for name, credit in credits.items():
        weighted, spread = co.cohen_kappa(tables, credit)
        columns[f"weighted_kappa_{name}"] = _plain(weighted)
        columns[f"standard_error_{name}"] = _plain(spread)
        columns[f"interval_{name}"] = _intervals(weighted, spread)
    used = np.minimum(tables.any(axis=-1).sum(axis=-1), tables.any(axis=-2).sum(axis=-1))
    found = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for pair, constant in zip(found, (used == 1).tolist(), strict=True):
        pair["reason"] = _reason(pair["cohen_kappa"], pair["items"])
        pair["warning"] = wording.CONSTANT if constant and not pair["reason"] else None
        pair["provisional"] = pair["items"] < wording.PROVISIONAL_BELOW
        pair["band"] = wording.band(pair["cohen_kappa"], pair["items"])
    return found


def _scale_alphas(o: Floats, values: Sequence[float] | None) -> Summary:
    if values is None:
        return {}
    levels = ["ordinal", "interval"] + ["ratio"] * (min(values) >= 0)
    return {
        f"krippendorff_alpha_{level}": _plain(co.krippendorff_alpha(o, level, values))
        for level in levels
    }


def _headline(summary: Summary, scale: bool) -> Summary:
    """The one figure to quote: kappa for two annotators, alpha for more."""
    items, interval = summary["items"], None
    if len(summary["annotators"]) == 2:
        pair = summary["pairs"][0]
        name = wording.HEADLINES[scale][0]
        value = pair["weighted_kappa_linear" if scale else "cohen_kappa"]
        interval = pair["interval_linear" if scale else "interval"]
    else:
        name = wording.HEADLINES[scale][1]
        value = summary["krippendorff_alpha_ordinal" if scale else "krippendorff_alpha"]
    return {
        "name": name,
        "value": value,
        "interval": interval,
        "provisional": items < wording.PROVISIONAL_BELOW,
        "band": wording.band(value, items),
        "meaning": wording.meaning(value, items, summary["reason"]),
    }


def _unordered(table: Integers) -> Integers:
    """Pooled over pairs, first and second mean nothing: fold the table onto its upper half."""
    return np.triu(table) + np.tril(table, -1).T


def _reason(value: float | None, items: int) -> str | None:
    if value is not None:
        return None
    return wording.ONE_LABEL if items else wording.NO_OVERLAP


def _intervals(kappa: Floats, error: Floats) -> list[list[float] | None]:
    return [None if None in ends else ends for ends in _plain(co.kappa_interval(kappa, error))]


def _plain(figures: Floats) -> Any:
    plain = np.asarray(figures).astype(object)
    plain[np.isnan(figures)] = None
    return plain.tolist()

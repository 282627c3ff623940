"""The evidence for many expressions at once."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import polars as pl

from acquisition.corpus.arrays import fingerprint, run_lengths
from acquisition.corpus.combined import combine
from acquisition.corpus.display import GAP, cited_forms, spell
from acquisition.corpus.index import Corpus
from acquisition.evidence.examples import best_examples
from acquisition.evidence.occurrences import Occurrences, of_candidates, of_keys
from acquisition.evidence.shapes import Component, Evidence, Example, Relative, Variant
from acquisition.extraction.plan import Plan
from acquisition.extraction.tally import (
    commonest,
    kinds,
    spelling_prints,
    tag_prints,
    variant_prints,
)

EXAMPLES = 8
MAX_VARIANTS = 20
MAX_RELATIVES = 5


def candidate_evidence(plan: Plan, candidates: pl.DataFrame, rows: Sequence[int]) -> list[Evidence]:
    """For these rows (from 0) of a run's whole frame, in the order asked."""
    distinct = list(dict.fromkeys(rows))
    chosen = candidates[distinct] if distinct else candidates.clear()
    found = of_candidates(plan, chosen["expression"], chosen["pos"])
    identities = chosen["identity" if "identity" in chosen else "expression"]
    evidence = _evidence(plan.corpus, identities, found, plan.spec.tags)
    _relate(evidence, chosen["expression"], candidates)
    by_row = dict(zip(distinct, evidence, strict=True))
    return [by_row[row] for row in rows]


def attestations(corpus: Corpus, keys: Sequence[str]) -> dict[str, tuple[int, list[Example]]]:
    """The frequency and the best example of each of these distinct keys that is found."""
    attested: dict[str, tuple[int, list[Example]]] = {}
    for each in of_keys(corpus, pl.Series(keys, dtype=pl.String)):
        best = best_examples(corpus, each.sizes, each.positions, 1)
        for owner, freq, examples in zip(each.owners, each.sizes.tolist(), best, strict=True):
            if freq > attested.get(keys[owner], (0,))[0]:
                attested[keys[owner]] = freq, examples
    return attested


def expression_evidence(corpora: Sequence[Corpus], keys: Sequence[str]) -> list[Evidence]:
    """For identity keys, in the order asked. One that is not found has a frequency of 0.

    Their relatives are those among the keys themselves. `corpora` may be empty.
    """
    distinct = pl.Series(list(dict.fromkeys(keys)), dtype=pl.String)
    if not corpora:
        return [_unattested(key, []) for key in keys]
    corpus = combine(corpora)
    evidence = _evidence(corpus, distinct, of_keys(corpus, distinct), corpus.tag_layer)
    attested = [
        (each["expression"], each["form"], each["freq"]) for each in evidence if each["freq"]
    ]
    schema = {"expression": pl.String, "form": pl.String, "freq": pl.Int64}
    _relate(evidence, distinct, pl.DataFrame(attested, schema, orient="row"))
    by_key = dict(zip(distinct, evidence, strict=True))
    return [by_key[key] for key in keys]


def _unattested(key: str, corpora: list[str]) -> Evidence:
    return Evidence(
        expression=key,
        form=key,
        pos="",
        freq=0,
        components=[Component(lemma=word, upos="") for word in key.split(" ")],
        variants=[],
        corpora=dict.fromkeys(corpora, 0),
        examples=[],
        longer=[],
        shorter=[],
    )


def _evidence(
    corpus: Corpus, keys: pl.Series, found: list[Occurrences], layer: str | None
) -> list[Evidence]:
    names = [name for name, _ in corpus.members]
    evidence = [_unattested(key, names) for key in keys]
    for each in found:
        sizes, positions = each.sizes, each.positions
        firsts = np.cumsum(sizes) - sizes
        written = positions[:, commonest(sizes, spelling_prints(corpus, positions))]
        cased = positions[:, commonest(sizes, fingerprint(corpus.column("lemma")[positions]))]
        tags, universal = (_tags(corpus, name, each) for name in (layer, "upos"))
        members = corpus.member_of(positions[0])
        counts = np.add.reduceat(members[:, None] == np.arange(len(names)), firsts, dtype=np.int64)
        forms, lemmas = spell(corpus, list(written)).to_list(), _texts(corpus, "lemma", cased)
        variants = _variants(corpus, sizes, positions)
        best = best_examples(corpus, sizes, positions, EXAMPLES)
        for row, owner in enumerate(each.owners.tolist()):
            if sizes[row] > evidence[owner]["freq"]:
                pairs = zip(lemmas[row], universal[row], strict=True)
                evidence[owner].update(
                    {
                        "form": forms[row],
                        "pos": " ".join(tag or "_" for tag in tags[row]) if layer else "",
                        "freq": int(sizes[row]),
                        "components": [Component(lemma=lemma, upos=tag) for lemma, tag in pairs],
                        "variants": variants[row],
                        "corpora": dict(zip(names, counts[row].tolist(), strict=True)),
                        "examples": best[row],
                    }
                )
    return evidence


def _tags(corpus: Corpus, layer: str | None, found: Occurrences) -> list[list[str]]:
    if layer is None or layer not in corpus.layers:
        return [[""] * len(found.positions)] * len(found.sizes)
    rows = commonest(found.sizes, tag_prints(corpus, layer, found.positions))
    return _texts(corpus, layer, found.positions[:, rows])


def _texts(corpus: Corpus, layer: str, positions: np.ndarray) -> list[list[str]]:
    flat = positions.T.ravel()
    codes = cited_forms(corpus, flat) if layer == "word" else corpus.column(layer)[flat]
    texts = corpus.vocabulary(layer).gather(codes)
    return texts.reshape((-1, len(positions))).to_list()


def _variants(corpus: Corpus, sizes: np.ndarray, positions: np.ndarray) -> list[list[Variant]]:
    found = kinds(sizes, variant_prints(corpus, positions))
    positions = positions[:, np.argsort(found.packed, kind="stable")]
    gaps = np.ptp(positions, axis=0) + 1 - len(positions)
    widest = np.maximum.reduceat(gaps, np.cumsum(found.counts) - found.counts)
    shown = positions[:, commonest(found.counts, spelling_prints(corpus, positions))]
    owners = np.arange(len(sizes)).repeat(run_lengths(found.firsts, len(found.counts)))
    ranked = np.lexsort((-found.counts, owners))
    ranked = ranked[np.arange(len(ranked)) - found.firsts[owners] < MAX_VARIANTS]
    shown = shown[:, ranked]
    forms = spell(corpus, list(np.sort(shown, axis=0)), GAP)
    words, orders = _texts(corpus, "word", shown), np.argsort(shown, axis=0).T.tolist()
    variants: list[list[Variant]] = [[] for _ in sizes]
    for kind, form, each, order in zip(ranked, forms, words, orders, strict=True):
        count, gap = int(found.counts[kind]), int(widest[kind])
        variants[owners[kind]].append(
            Variant(form=form, count=count, words=each, gap=gap, order=order)
        )
    return variants


def _relate(evidence: list[Evidence], expressions: pl.Series, others: pl.DataFrame) -> None:
    """Fill in the commonest of `others` that contain each expression, or that it contains."""
    if not evidence or not others.height:
        return
    key = pl.col("expression")
    others = others.select(
        "expression",
        "freq",
        identity="identity" if "identity" in others else "expression",
        form="form" if "form" in others else "expression",
    )
    asked = pl.DataFrame({"inner": " " + expressions + " "}).with_row_index("row")
    inside = (" " + key + " ").str.extract_many(asked["inner"].unique().to_list(), overlapping=True)
    likely = key.str.contains_any(expressions.to_list())
    if len(expressions) == 1:
        likely = key.str.contains(expressions[0], literal=True)
    longer = (
        others.filter(likely)
        .with_columns(inner=inside.list.unique())
        .explode("inner")
        .join(asked, on="inner")
        .filter(pl.col("inner").str.len_bytes() - 2 < key.str.len_bytes())
    )
    parts = {
        (row, " ".join(words[start:end]))
        for row, words in enumerate(expressions.str.split(" ").to_list())
        for start, end in combinations(range(min(len(words), 30) + 1), 2)
        if end - start < len(words)
    }
    schema = {"row": pl.UInt32, "expression": pl.String}
    shorter = others.join(pl.DataFrame(list(parts), schema, orient="row"), on="expression")
    for is_longer, frame in ((True, longer), (False, shorter)):
        ranked = frame.sort("freq", "expression", descending=[True, False])
        top = ranked.group_by("row").head(MAX_RELATIVES).select("row", "identity", "form", "freq")
        for row, identity, form, freq in top.iter_rows():
            if own := evidence[row]["freq"]:
                share = min(freq / own if is_longer else own / freq, 1)
                relatives = evidence[row]["longer"] if is_longer else evidence[row]["shorter"]
                relatives.append(Relative(expression=identity, form=form, freq=freq, share=share))

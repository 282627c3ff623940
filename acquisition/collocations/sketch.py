"""The word sketch: a lemma's collocates, by grammatical relation."""

from collections import defaultdict
from functools import partial
from itertools import product
from typing import TypedDict

import numpy as np
import polars as pl

from acquisition.collocations.relations import (
    NEIGHBOURS,
    RELATIONS,
    basis,
    escaped,
    pairs_of,
    query,
)
from acquisition.corpus import display, layout
from acquisition.corpus.index import Corpus
from acquisition.threads import in_threads
from workspace.errors import InputError
from workspace.wording import gettext as _

DEFAULT_MIN_FREQ = 2
DEFAULT_TOP, MAX_TOP = 12, 500
# A collocate's spelling is the commonest in this many of its occurrences.
_SPELLING_SAMPLE = 50
# A relation, and whether the word sketched is its head.
_SIDES = list(product((*RELATIONS, NEIGHBOURS), (True, False)))
_ROLES = ["head", "link", "dependent"]


class Collocate(TypedDict):
    collocate: str  # with its preposition or conjunction, if the relation has one
    expression: str  # the key of the whole
    form: str
    freq: int
    logdice: float
    query: str  # CQL for its concordance


class SketchRelation(TypedDict):
    name: str
    role: str  # the lemma's: "head" or "dependent"
    title: str
    freq: int
    collocates: list[Collocate]


class Sketch(TypedDict):
    lemma: str
    pos: str
    freq: int
    tags: dict[str, int]  # every tag that the lemma has, commonest first
    basis: str
    relations: list[SketchRelation]


def word_sketch(
    corpus: Corpus,
    word: str,
    pos: str = "",
    *,
    min_freq: int = DEFAULT_MIN_FREQ,
    top: int = DEFAULT_TOP,
) -> Sketch:
    """The sketch of a lemma, or of a form's lemma, under `pos` or else its commonest tag."""
    if not 1 <= top <= MAX_TOP:
        raise InputError(
            _("a relation shows from 1 to {most} collocates", most=MAX_TOP), field="top"
        )
    keys = corpus.keys()
    key = _lemma_key(corpus, word)
    shards = _occurrences(corpus, "lemma", keys.codes(np.array([key])))
    tags = _tags(corpus, np.concatenate(shards))
    pos = pos.strip().upper() or next(iter(tags), "")
    if pos:
        if pos not in tags:
            has = ", ".join(tags) or "no tags"
            raise InputError(
                _("“{word}” is never tagged {pos} here; it has {has}", word=word, pos=pos, has=has),
                field="pos",
            )
        code = corpus.vocabulary("upos").index_of(pos)
        shards = [nodes[corpus.column("upos")[nodes] == code] for nodes in shards]
    freq = sum(map(len, shards))
    pairs = pl.concat(in_threads(partial(_pairs, corpus), shards))
    sizes = dict(pairs["side"].value_counts().iter_rows())
    collocates = _collocates(corpus, pos, _strongest(corpus, pairs, freq, min_freq, top))
    relations = [
        SketchRelation(
            name=relation.name,
            role="head" if as_head else "dependent",
            title=relation.titles[not as_head],
            freq=sizes[side],
            collocates=collocates[side],
        )
        for side, (relation, as_head) in enumerate(_SIDES)
        if side in collocates
    ]
    return Sketch(
        lemma=keys.values[key],
        pos=pos,
        freq=freq,
        tags=tags,
        basis=basis(corpus),
        relations=relations,
    )


def _lemma_key(corpus: Corpus, word: str) -> int:
    typed = pl.Series([corpus.language.fold(word.strip())])
    keys, forms = corpus.keys(), corpus.keys("word")
    key = int(keys.find(typed)[0])
    if key != layout.MISSING and keys.counts[key]:
        return key
    positions = np.concatenate(_occurrences(corpus, "word", forms.codes(forms.find(typed))))
    if not len(positions):
        advice = _("; a sketch is of one word") if " " in word.strip() else ""
        raise InputError(
            _("“{word}” does not occur in the corpus{advice}", word=word, advice=advice),
            field="lemma",
        )
    return int(np.bincount(keys.at(positions)).argmax())


def _occurrences(corpus: Corpus, layer: str, wanted: np.ndarray) -> list[np.ndarray]:
    """The positions, shard by shard, of a word's few spellings."""
    column, codes = corpus.column(layer), np.flatnonzero(wanted).tolist()
    found = []
    for shard in corpus.shards:
        hits = np.zeros(shard.stop - shard.start, bool)
        for code in codes:
            hits |= column[shard] == code
        found.append(np.flatnonzero(hits) + shard.start)
    return found


def _tags(corpus: Corpus, positions: np.ndarray) -> dict[str, int]:
    if "upos" not in corpus.layers:
        return {}
    counts = np.bincount(corpus.column("upos")[positions])
    codes = [int(code) for code in np.argsort(-counts, kind="stable") if counts[code]]
    names = corpus.vocabulary("upos")
    return {names[code]: int(counts[code]) for code in codes if code >= layout.FIRST_VALUE}


def _pairs(corpus: Corpus, nodes: np.ndarray) -> pl.DataFrame:
    """The positions in each of `_ROLES`, the `side`, and the keys of collocate and link."""
    parts = [np.zeros((5, 0), np.int64)]
    for relation, as_head, heads, dependents, links in (
        pairs_of(corpus, nodes) if len(nodes) else ()
    ):
        side = np.full_like(heads, _SIDES.index((relation, as_head)))
        links = np.zeros_like(heads) if links is None else links
        parts.append(np.stack([side, heads, links, dependents, dependents if as_head else heads]))
    side, head, link, dependent, other = np.concatenate(parts, axis=1)
    keys = corpus.keys()
    columns = {"side": side, "head": head, "link": link, "dependent": dependent}
    return pl.DataFrame(columns | {"collocate": keys.at(other), "linking": keys.at(link)})


def _strongest(
    corpus: Corpus, pairs: pl.DataFrame, freq: int, min_freq: int, top: int
) -> pl.DataFrame:
    """Each side's best collocates, each with a sample of its positions."""
    kind = ["side", "collocate", "linking"]
    counted = pairs.group_by(kind).agg(
        freq=pl.len(), head_first=(pl.col("head") < pl.col("dependent")).mean() >= 0.5
    )
    counted = counted.filter(pl.col("freq") >= min(min_freq, corpus.size))
    totals = freq + corpus.keys().counts[counted["collocate"].to_numpy()]
    logdice = 14 + np.log2(2 * counted["freq"].to_numpy().astype(float) / totals)
    ranked = counted.with_columns(logdice=logdice).sort(-pl.col("logdice"), *kind)
    best = ranked.filter(pl.int_range(pl.len()).over("side") < top)
    samples = pairs.join(best, on=kind, how="semi", maintain_order="left").group_by(kind)
    return best.join(samples.agg(pl.all().head(_SPELLING_SAMPLE)), on=kind, maintain_order="left")


def _collocates(corpus: Corpus, pos: str, best: pl.DataFrame) -> dict[int, list[Collocate]]:
    keys, collocates = corpus.keys(), defaultdict(list)
    linked = pl.col("link").list.first() > 0
    for roles, rows in ((_ROLES, best.filter(linked)), (_ROLES[::2], best.filter(~linked))):
        if rows.is_empty():
            continue
        lemmas = (keys.text(keys.at(rows[role].list.first().to_numpy())) for role in roles)
        figures = rows.select("side", "head_first", "freq", "logdice").iter_rows()
        for (side, usually_first, freq, logdice), form, *words in zip(
            figures, _forms(corpus, rows.select(roles)), *lemmas, strict=True
        ):
            relation, as_head = _SIDES[side]
            head_first = usually_first if relation.head_first is None else relation.head_first
            tests = [f'lemma="{escaped(word)}"%c' for word in words]
            tests[0 if as_head else -1] += f' & upos="{escaped(pos)}"' if pos else ""
            link = tests[1] if relation.link else ""
            collocates[side].append(
                Collocate(
                    collocate=" ".join(words[1:] if as_head else words[:-1]),
                    expression=" ".join(words if head_first else reversed(words)),
                    form=form,
                    freq=freq,
                    logdice=logdice,
                    query=query(corpus, relation, tests[0], link, tests[-1]),
                )
            )
    return collocates


def _forms(corpus: Corpus, samples: pl.DataFrame) -> pl.Series:
    """The commonest spelling of each row, whose columns hold lists of positions."""
    flat = samples.with_row_index().explode(samples.columns)
    in_text_order = np.sort(flat.drop("index").to_numpy(), axis=1)
    spelt = flat.select("index", form=display.spell(corpus, list(in_text_order.T), display.GAP))
    forms = spelt.group_by("index", maintain_order=True).agg(pl.col("form").mode().sort().last())
    return forms["form"]

"""Where expressions occur, given their text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from acquisition.collocations.related import with_related
from acquisition.corpus import layout
from acquisition.corpus.arrays import changes, extend, fingerprint, group
from acquisition.corpus.index import Corpus
from acquisition.corpus.keys import Keys
from acquisition.extraction.locate import Located, Regions, RowFinder, Wanted, locate
from acquisition.extraction.plan import Plan
from acquisition.patterns import syntax as s
from acquisition.patterns.conditions import Tester
from acquisition.threads import in_threads

# With no run to say how it was found, an expression that starts with a verb may be interrupted
# by this many words in all: "make [a hard] decision".
MAX_GAP = 3
_VERB = s.Value("upos", "VERB")
_BARRIER = s.Value("upos", "VERB|AUX|PUNCT|ADP|SCONJ|CCONJ")


@dataclass
class Occurrences:
    """Of the expressions of one length, expression by expression and in corpus order."""

    owners: np.ndarray  # each expression's place in the request
    sizes: np.ndarray
    positions: np.ndarray  # a row for each word, a column for each occurrence


def of_candidates(
    plan: Plan, expressions: pl.Series, tags: pl.Series, enough: int | None = None
) -> list[Occurrences]:
    """What the run counted for these candidates, or at least the first `enough` of it."""
    wanted, owners = _encode(plan.keys, expressions, tags)
    pieces, count = [], 0
    for located in locate(plan, wanted):
        pieces.append(located)
        count += sum(len(rows) for rows, _ in located.values())
        if enough is not None and count >= enough:
            break
    return _collected(pieces, owners, plan.corpus)


def of_keys(corpus: Corpus, expressions: pl.Series) -> list[Occurrences]:
    """The occurrences of distinct identity keys."""
    keys = corpus.keys()
    wanted, owners = _encode(keys, expressions, None)
    regions, in_a_row = Regions(keys, wanted), RowFinder(keys, wanted)

    def search(shard: slice) -> list[Located]:
        starts = in_a_row.starts(regions.within(shard))
        rows = {n: (ids, at + np.arange(n)[:, None]) for n, ids, at in in_a_row.find_at(starts)}
        return [rows, *_interrupted(keys, wanted, in_a_row, starts)]

    pieces = (located for found in in_threads(search, corpus.shards) for located in found)
    return _collected(with_related(keys, wanted, pieces), owners, corpus)


def _encode(
    keys: Keys, expressions: pl.Series, tags: pl.Series | None
) -> tuple[Wanted, dict[int, np.ndarray]]:
    """The expressions whose words the corpus has, as keys, and their places in the request."""
    spaced = keys.corpus.keep(
        ("spaced words", keys), lambda: set(keys.values.filter(keys.values.str.contains(" ")))
    )
    readings: dict[int, list[tuple[int, list[str]]]] = defaultdict(list)
    for place, expression in enumerate(expressions):
        for words in _readings(expression.split(" "), spaced):
            readings[len(words)].append((place, words))
    by_length = sorted(readings.items())
    every = [word for _, each in by_length for _, words in each for word in words]
    rest, wanted, owners = keys.find(pl.Series(every, dtype=pl.String)).astype(np.int64), {}, {}
    for n, each in by_length:
        places = np.array([place for place, _ in each])
        codes, rest = rest[: n * len(each)].reshape(-1, n).T, rest[n * len(each) :]
        known = (codes != layout.MISSING).all(axis=0)
        if keys.tag_layer and tags is not None:
            lists = tags.gather(places).str.split(" ")
            known &= (lists.list.len() == n).to_numpy()
            tag_keys = keys.corpus.keys(keys.tag_layer, keep_case=True)
            columns = [lists.list.get(i, null_on_oob=True) for i in range(n)]
            codes = codes * keys.tags + np.stack([tag_keys.find(column) for column in columns])
        if known.any():
            wanted[n], owners[n] = codes[:, known], places[known]
    return wanted, owners


def _readings(pieces: list[str], spaced: set[str]) -> Iterator[list[str]]:
    """A key's words. A corpus may have words with spaces in them, such as "10 000"."""
    yield pieces
    if spaced and len(pieces) < 20:
        words, start = [], 0
        while start < len(pieces):
            ends = range(len(pieces), start + 1, -1)
            end = next((end for end in ends if " ".join(pieces[start:end]) in spaced), start + 1)
            words.append(" ".join(pieces[start:end]))
            start = end
        if words != pieces:
            yield words


def _interrupted(
    keys: Keys, wanted: Wanted, finder: RowFinder, firsts: np.ndarray
) -> Iterator[Located]:
    """Occurrences with one gap, after the verb. In a parse, the words must also hang together."""
    corpus, tester = keys.corpus, Tester.of(keys.corpus)
    if "upos" not in corpus.layers or max(wanted, default=0) < 2:
        return
    verbs = firsts[tester.words(_VERB, firsts)]
    for gap in range(1, MAX_GAP + 1):
        verbs = verbs[tester.words(s.Not(_BARRIER), verbs + gap)]
        starts = verbs[finder.words[2].at(verbs + gap + 1)]
        prints = fingerprint([keys.at(starts)])
        for n in finder.depths[1:]:
            prints = extend(prints, keys.at(starts + gap + n - 1))
            if n in finder.whole:
                rows = finder.whole[n].find(prints)
                positions = starts + np.array([0, *range(gap + 1, gap + n)])[:, None]
                kept = np.flatnonzero(rows >= 0)
                kept = kept[_hang_together(corpus, positions[:, kept])]
                yield {n: (rows[kept], positions[:, kept])}
            if n in finder.prefixes:
                going = finder.prefixes[n].find(prints) >= 0
                starts, prints = starts[going], prints[going]


def _hang_together(corpus: Corpus, positions: np.ndarray) -> np.ndarray:
    """Whether a word after the gap depends on the verb, itself or as a preposition's noun."""
    if not {"head", "deprel"} <= corpus.layers:
        return np.ones(positions.shape[1], bool)
    to_verb = s.DependsOn("verb")
    linked = s.AnyOf((to_verb, s.All((s.Value("deprel", "case"), s.Related("head", to_verb)))))
    labels, tester = {"verb": positions[0]}, Tester.of(corpus)
    return np.logical_or.reduce([tester.words(linked, row, labels) for row in positions[1:]])


def _collected(
    pieces: Iterable[Located], owners: dict[int, np.ndarray], corpus: Corpus
) -> list[Occurrences]:
    gathered = defaultdict(list)
    for located in pieces:
        for n, found in located.items():
            if len(found[0]):
                gathered[n].append(found)
    result = []
    for n, each in sorted(gathered.items()):
        rows = np.concatenate([rows for rows, _ in each])
        positions = np.concatenate([positions for _, positions in each], axis=1)
        order, _ = group([(rows, len(owners[n])), (positions[0], corpus.size)])
        rows, firsts = rows[order], np.flatnonzero(changes(rows[order]))
        sizes = np.diff(firsts, append=len(rows))
        result.append(Occurrences(owners[n][rows[firsts]], sizes, positions.take(order, axis=1)))
    return result

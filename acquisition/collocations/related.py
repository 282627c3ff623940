"""Finding a word sketch's expressions again from their keys, however far apart their words are."""

from collections.abc import Iterable

import numpy as np

from acquisition.collocations.relations import Pairs, pairs_of
from acquisition.corpus.arrays import Lookup, fingerprint
from acquisition.corpus.keys import Keys
from acquisition.extraction.locate import Located, Wanted, WordSet
from acquisition.threads import in_threads

FEW_NODES = 50_000


def with_related(keys: Keys, wanted: Wanted, pieces: Iterable[Located]) -> list[Located]:
    """Add to the occurrences found, for each expression that has none, those of its relations."""
    found, lookups, rarer = list(pieces), {}, []
    for n in wanted.keys() & {2, 3} if "upos" in keys.corpus.layers else ():
        met = [located[n][0] for located in found if n in located]
        rows = np.setdiff1d(np.arange(wanted[n].shape[1]), np.concatenate([[], *met]))
        if len(rows):
            first, last = wanted[n][0, rows], wanted[n][-1, rows]
            rarer.append(np.where(keys.counts[first] < keys.counts[last], first, last))
            lookups[n] = rows, Lookup(fingerprint(wanted[n][:, rows]))
    for nodes in _nodes(keys, rarer) if lookups else ():
        orders = [each for pairs in pairs_of(keys.corpus, nodes) for each in _orders(pairs)]
        for n, (rows, lookup) in lookups.items():
            if own := [each for each in orders if len(each) == n]:
                positions = np.concatenate(own, axis=1)
                places = lookup.find(fingerprint(keys.at(row) for row in positions))
                # A pair is seen from each of its words that is searched for.
                hits = np.unique(np.vstack([places, positions])[:, places >= 0], axis=1)
                found.append({n: (rows[hits[0]], hits[1:])})
    return found


def _nodes(keys: Keys, members: list[np.ndarray]) -> Iterable[np.ndarray]:
    """Where these words stand: shard by shard, or all at once if that is less work."""
    words, shards = WordSet(keys, members), keys.corpus.shards
    nodes = in_threads(lambda shard: np.flatnonzero(words.at(shard)) + shard.start, shards)
    return [np.concatenate(list(nodes))] if words.frequency < FEW_NODES else nodes


def _orders(pairs: Pairs) -> list[np.ndarray]:
    """The positions, in each order in which an expression may have them."""
    links = [] if pairs.links is None else [pairs.links]
    positions = np.stack([pairs.heads, *links, pairs.dependents])
    orders = {True: [positions], False: [positions[::-1]], None: [positions, positions[::-1]]}
    return orders[pairs.relation.head_first]

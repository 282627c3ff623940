"""A seeded sample of each entry's occurrences in a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from acquisition.corpus.arrays import fingerprint, group, ranges
from acquisition.corpus.index import Corpus
from lexicon.identification.identifier import Identifier


class Occurrences(NamedTuple):
    """In corpus order. `words` holds their places in their sentences, end to end."""

    entries: np.ndarray
    sentences: np.ndarray
    sizes: np.ndarray
    words: np.ndarray


def occurrences_of(
    identifier: Identifier,
    corpus: Corpus,
    entries: Sequence[int],
    without: Sequence[tuple[int, int, int]] = (),
) -> Occurrences:
    """`without` names some to leave out, by their entry, sentence and first word."""
    wanted = np.zeros(len(identifier.entries), bool)
    wanted[list(entries)] = True
    left_out, pieces = fingerprint(np.array(without, np.int64).reshape(-1, 3).T), []
    # All the entries compete, so that "New York" is not asked inside "New York City".
    for outcome in identifier.outcomes(corpus):
        text, matches, taken = outcome.text, outcome.matches, outcome.taken()
        taken = taken[wanted[matches.entry[taken]]]
        rows = text.rows(matches.first[taken])
        place = [
            matches.entry[taken],
            text.sentences[rows],
            matches.first[taken] - text.starts[rows],
        ]
        new = ~np.isin(fingerprint(place), left_out)
        taken, rows = taken[new], rows[new]
        sizes = matches.sizes[taken]
        words = matches.words[ranges(matches.starts[taken], sizes)] - text.starts[rows].repeat(
            sizes
        )
        pieces.append((matches.entry[taken], text.sentences[rows], sizes, words))
    return Occurrences(*map(np.concatenate, zip(*pieces, strict=True)))


def sampled(
    found: Occurrences, per_entry: int, size: int, seed: int
) -> list[tuple[int, int, tuple[int, ...]]]:
    """The entry, sentence and words of up to `size`: commonest entry first, in corpus order."""
    if not len(found.entries):
        return []
    shuffled = np.random.default_rng(seed).permutation(len(found.entries))
    rows, counts = group([(found.entries[shuffled], found.entries.max() + 1)])
    order = np.argsort(-counts, kind="stable")
    drawn = np.minimum(counts, per_entry)[order]
    chosen = shuffled[rows[ranges((np.cumsum(counts) - counts)[order], drawn)]]
    chosen = chosen[np.lexsort((chosen, np.arange(len(drawn)).repeat(drawn)))][:size]
    ends = np.cumsum(found.sizes)
    return [
        (
            int(found.entries[n]),
            int(found.sentences[n]),
            tuple(found.words[ends[n] - found.sizes[n] : ends[n]].tolist()),
        )
        for n in chosen
    ]

"""What a model chooses among: matches of the lemmas, or of the tags, of annotated spans."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from acquisition.corpus import layout
from acquisition.corpus.arrays import fingerprint, translate
from lexicon.identification.matches import Matches
from lexicon.identification.patterns import MAX_WORDS
from lexicon.identification.shapes import gaps_of
from lexicon.identification.text import Text
from lexicon.identification.trie import Trie

SEEN_GAP = 7
LONGEST_TAG_GAP = 5

# For each number of words, a row of first words, a row of second words and so on.
BySize = dict[int, np.ndarray]


def by_size(spans: Iterable[Iterable[int]]) -> BySize:
    groups = defaultdict(list)
    for words in map(list, spans):
        groups[len(words)].append(words)
    return {size: np.array(groups[size]).T for size in sorted(groups) if size <= MAX_WORDS}


class Proposer:
    def __init__(self, text: Text, marked: BySize, tag_layer: str | None) -> None:
        self.tag_layer = tag_layer
        self.lemmas: dict[tuple[str, ...], int] = {}
        self.tags: dict[tuple[str, ...], int] = {}
        for words in marked.values():
            lemmas = [text.corpus.keys().values.gather(text.keys[row]) for row in words]
            self.lemmas |= dict.fromkeys(zip(*lemmas, strict=True), SEEN_GAP)
            if tag_layer:
                tags = zip(*(text.values(tag_layer, row) for row in words), strict=True)
                for sequence, gap in zip(tags, gaps_of(words).tolist(), strict=True):
                    longest = min(gap and gap + 2, LONGEST_TAG_GAP)
                    self.tags[sequence] = max(longest, self.tags.get(sequence, 0))

    def propose(self, text: Text, listed: Iterable[Matches]) -> Iterator[tuple[np.ndarray, ...]]:
        """For each length: distinct sets of words, and the entry, if any, that each matches."""
        found: dict[int, list[np.ndarray]] = defaultdict(list)
        for part in listed:
            if len(part):
                best = np.argsort(-part.supports.sum(axis=1), kind="stable")
                words = part.words.reshape(len(part), -1)[best].T
                found[len(words)].append(np.vstack([words, part.entry[best]]))
        searches = [(self.lemmas, text.corpus.keys().values, text.keys, True)]
        if self.tag_layer in text.corpus.layers:
            layer = str(self.tag_layer)
            codes = translate(np.arange(1 << 16, dtype=np.int32), text.column(layer))
            searches.append((self.tags, text.corpus.vocabulary(layer), codes, False))
        for sequences, vocabulary, codes, reorders in searches:
            for words, *_ in _trie(sequences, vocabulary, reorders).find(text, codes):
                found[len(words)].append(np.vstack([words, np.full(words.shape[1], -1)]))
        for size in sorted(found):
            rows = np.hstack(found[size])
            rows = rows[:, np.sort(np.unique(fingerprint(rows[:-1]), return_index=True)[1])]
            yield rows[:-1], rows[-1]


def _trie(sequences: dict[tuple[str, ...], int], vocabulary: pl.Series, reorders: bool) -> Trie:
    wanted = pl.Series([value for sequence in sequences for value in sequence], dtype=pl.String)
    known = vocabulary[layout.FIRST_VALUE :]
    places = pl.Series(np.arange(layout.FIRST_VALUE, len(vocabulary)))
    codes = wanted.replace_strict(known, places, default=0, return_dtype=pl.Int64).to_numpy()
    sizes, gaps = np.array(list(map(len, sequences))), np.array(list(sequences.values()))
    return Trie(sizes, codes[:, None], gaps, np.full(len(sizes), reorders), len(vocabulary))

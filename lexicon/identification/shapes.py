"""What stands between the words of a match, and how a parse joins them."""

from typing import NamedTuple

import numpy as np

from lexicon.identification.text import Text

# Further words of a long gap are not looked at.
MAX_READ_GAP = 12


class Links(NamedTuple):
    """For each word, its head and whether that is in the match; then two verdicts on each match."""

    heads: np.ndarray
    inside: np.ndarray
    connected: np.ndarray  # the words form one subtree
    near: np.ndarray  # they would with one word more, as a verb and its object's preposition do


def gaps_of(words: np.ndarray) -> np.ndarray:
    return words[-1] - words[0] + 1 - len(words)


def among(positions: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Whether each position is one of its own match's words."""
    found = positions == words[0]
    for row in words[1:]:
        found |= positions == row
    return found


def links_of(text: Text, words: np.ndarray) -> Links:
    heads = text.heads(words)
    inside = among(heads, words)
    connected = inside.sum(axis=0) >= len(words) - 1
    joined = inside | among(text.heads(heads), words)
    for row in range(1, len(words)):
        joined[row] |= (heads[:row] == heads[row]).any(axis=0) & (heads[row] > 0)
    return Links(heads, inside, connected, joined.sum(axis=0) >= len(words) - 1)


def tags_between(text: Text, words: np.ndarray) -> np.ndarray:
    """The set of tags in each match's gaps."""
    tags = np.zeros(words.shape[1], np.int32)
    rows = np.flatnonzero(gaps_of(words))
    for step in range(1, MAX_READ_GAP + len(words)):
        some = words.take(rows, axis=1)
        positions = some[0] + step
        tags[rows] |= text.tags(positions) * ~among(positions, some)
        if not len(rows := rows[positions + 1 < some[-1]]):
            break
    return tags

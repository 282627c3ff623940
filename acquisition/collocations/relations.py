"""The grammatical relations of a word sketch, and where a word stands in each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from acquisition.collocations.content_words import has_value, is_content
from acquisition.corpus.arrays import changes, ranges
from acquisition.corpus.index import Corpus

MAX_SKIPPED = 3

_NOUNS = ("NOUN", "PROPN")
_CONTENT = (*_NOUNS, "VERB", "ADJ", "ADV")
_BEFORE_NOUN = ("DET", "ADJ", "NUM")


class Shape(NamedTuple):
    """Tags in a row: `left`, the relation's link, a few words of `skipped`, then `right`."""

    left: tuple[str, ...]
    right: tuple[str, ...]
    skipped: tuple[str, ...] = ()
    head_is_left: bool = True


@dataclass(frozen=True)
class Relation:
    name: str
    titles: tuple[str, str]  # for the head's sketch, and for the dependent's
    deprels: tuple[str, ...]  # UD's labels, then those of spaCy's English models
    shapes: tuple[Shape, ...] = ()  # what stands in for the labels where there is no parse
    link: tuple[str, str] | None = None  # the label and tag of a word between the two
    head_first: bool | None = None  # in the expression; by default, as is usual in the text
    dependents: tuple[str, ...] = _CONTENT


RELATIONS = (
    Relation(
        "object",
        ("Objects", "Object of"),
        ("obj", "nsubj:pass", "dobj", "nsubjpass"),
        (Shape(("VERB",), _NOUNS, _BEFORE_NOUN),),
        head_first=True,
    ),
    Relation(
        "subject",
        ("Subjects", "Subject of"),
        ("nsubj",),
        (Shape(_NOUNS, ("VERB",), ("ADV",), False),),
        head_first=False,
    ),
    Relation(
        "adjective",
        ("Adjectives", "Nouns it describes"),
        ("amod",),
        (Shape(("ADJ",), _NOUNS, head_is_left=False),),
    ),
    Relation(
        "compound",
        ("Compounds it heads", "Other compounds"),
        ("compound", "flat", "nn"),
        (Shape(_NOUNS, _NOUNS, head_is_left=False),),
    ),
    Relation(
        "particle",
        ("Particles", "Verbs with this particle"),
        ("compound:prt", "prt"),
        (Shape(("VERB",), ("ADP",), ("PRON",)),),
        head_first=True,
        dependents=("ADP", "ADV", "PART", "ADJ"),
    ),
    Relation(
        "adverb",
        ("Adverbs", "Words it modifies"),
        ("advmod",),
        (Shape(("ADV",), ("VERB", "ADJ"), head_is_left=False), Shape(("VERB",), ("ADV",))),
    ),
    Relation(
        "phrase",
        ("Phrases that follow it", "In phrases after"),
        ("obl", "nmod"),
        (Shape((*_NOUNS, "VERB", "ADJ"), _NOUNS, _BEFORE_NOUN),),
        link=("case", "ADP"),
        head_first=True,
    ),
    Relation("noun", ("Nouns that depend on it", "Nouns it depends on"), ("nmod",)),
    Relation(
        "preposition",
        ("Prepositions", "Nouns it introduces"),
        ("case",),
        (Shape(("ADP",), _NOUNS, _BEFORE_NOUN, False),),
        dependents=("ADP",),
    ),
    Relation("complement", ("Complements", "Complement of"), ("xcomp", "acomp"), head_first=True),
    Relation(
        "fixed", ("Fixed phrases it begins", "Other fixed phrases"), ("fixed",), dependents=()
    ),
    Relation(
        "coordination",
        ("And/or, as the first", "And/or, as the second"),
        ("conj",),
        tuple(Shape(tags, tags, ("DET",)) for tags in (_NOUNS, ("VERB",), ("ADJ",), ("ADV",))),
        link=("cc", "CCONJ"),
        head_first=True,
    ),
)
NEIGHBOURS = Relation("neighbour", ("Next word", "Word before"), (), head_first=True)


class Pairs(NamedTuple):
    """The positions of one relation's words, wherever the word sketched has one of its roles."""

    relation: Relation
    as_head: bool
    heads: np.ndarray
    dependents: np.ndarray
    links: np.ndarray | None


def basis(corpus: Corpus) -> str:
    """What the relations can be read from: "dependencies", "tags" or "neighbours"."""
    if {"head", "deprel", "upos"} <= corpus.layers and _labels(corpus, RELATIONS[0]):
        return "dependencies"
    return "tags" if "upos" in corpus.layers else "neighbours"


def pairs_of(corpus: Corpus, nodes: np.ndarray) -> Iterator[Pairs]:
    find = {"dependencies": _by_dependencies, "tags": _by_tags, "neighbours": _by_neighbours}
    return find[basis(corpus)](corpus, nodes)


def query(corpus: Corpus, relation: Relation, head: str, link: str, dependent: str) -> str:
    """CQL for a relation between words that meet these conditions."""

    def tags(names: Iterable[str]) -> str:
        return f'upos="{"|".join(names)}"'

    if relation.link:
        link = f"[{link} & {tags(relation.link[1:])}]"
    if basis(corpus) == "neighbours":
        return f"[{head}] [{dependent}]"
    if basis(corpus) == "dependencies":
        tests = [dependent, tags(relation.dependents)] if relation.dependents else [dependent]
        if relation.name == "noun":
            tests.append('!child.(deprel="case" & upos="ADP")')
        below = f"[{' & '.join(tests)}]"
        below = f"({below} >{relation.link[0]} {link})" if relation.link else below
        return f'[{head}] >"{"|".join(map(escaped, _labels(corpus, relation)))}" {below}'
    rows = []
    for shape in _shapes(corpus, relation):
        left, right = (head, dependent) if shape.head_is_left else (dependent, head)
        skipped = f"~[{tags(shape.skipped)}]{{0,{MAX_SKIPPED}}}" if shape.skipped else ""
        row = [f"[{left} & {tags(shape.left)}]", link, skipped, f"[{right} & {tags(shape.right)}]"]
        rows.append(" ".join(filter(None, row)))
    return " | ".join(rows)


def escaped(text: str) -> str:
    """Text that matches itself as a CQL value."""
    return re.sub(r'[\\.+*?()|\[\]{}^$"]', r"\\\g<0>", text)


def _labels(corpus: Corpus, relation: Relation) -> list[str]:
    """The corpus's labels for a relation. A subtype goes with its type, unless it is named."""

    def find() -> list[str]:
        named = {label for each in RELATIONS for label in each.deprels}
        return [
            label
            for label in corpus.vocabulary("deprel").drop_nulls()
            if (label if label in named else label.partition(":")[0]) in relation.deprels
        ]

    return corpus.keep(("labels", relation.name), find)


def _by_dependencies(corpus: Corpus, nodes: np.ndarray) -> Iterator[Pairs]:
    sentences = corpus.sentence_of(nodes)
    words = ranges(*corpus.extent(sentences[changes(sentences)]))
    # A sentence's words lie in a row, so a head is as far away in `words` as in the corpus.
    distances = corpus.column("head")[words]
    head_of = np.arange(len(words)) + distances
    is_node = np.zeros(len(words), bool)
    is_node[np.searchsorted(words, nodes)] = True
    roles = {True: is_node[head_of] & (distances != 0), False: is_node & (distances != 0)}
    links = {}
    for label, tag in {relation.link for relation in RELATIONS if relation.link}:
        marks = np.flatnonzero(has_value(corpus, "deprel", [label], words))
        marks = marks[has_value(corpus, "upos", [tag], words[marks])]
        links[label] = np.zeros(len(words), np.int64)
        np.maximum.at(links[label], head_of[marks], words[marks])
    for as_head, in_role in roles.items():
        all_rows = np.flatnonzero(in_role)
        all_words = words[all_rows]
        for relation in RELATIONS:
            labels = _labels(corpus, relation)
            rows = all_rows[has_value(corpus, "deprel", labels, all_words)]
            if relation.dependents:
                rows = rows[has_value(corpus, "upos", relation.dependents, words[rows])]
            if relation.link:
                rows = rows[links[relation.link[0]][rows] != 0]
            elif relation.name == "noun":
                rows = rows[links["case"][rows] == 0]
            between = links[relation.link[0]][rows] if relation.link else None
            yield Pairs(relation, as_head, words[head_of[rows]], words[rows], between)


def _by_tags(corpus: Corpus, nodes: np.ndarray) -> Iterator[Pairs]:
    def tagged(tags: tuple[str, ...], positions: np.ndarray) -> np.ndarray:
        return has_value(corpus, "upos", tags, positions)

    def past(tags: tuple[str, ...], positions: np.ndarray, step: int) -> np.ndarray:
        for _ in range(MAX_SKIPPED):
            positions = positions + step * tagged(tags, positions)
        return positions

    for relation in RELATIONS:
        step = 2 if relation.link else 1
        for shape in _shapes(corpus, relation):
            for node_is_left in (True, False):
                if node_is_left:
                    left = nodes[tagged(shape.left, nodes)]
                    right = past(shape.skipped, left + step, 1)
                else:
                    right = nodes[tagged(shape.right, nodes)]
                    left = past(shape.skipped, right - 1, -1) - step + 1
                fits = tagged(shape.left, left) & tagged(shape.right, right)
                if relation.link:
                    fits &= tagged(relation.link[1:], left + 1)
                left, right = left[fits], right[fits]
                head, dependent = (left, right) if shape.head_is_left else (right, left)
                between = left + 1 if relation.link else None
                yield Pairs(relation, node_is_left == shape.head_is_left, head, dependent, between)


def _shapes(corpus: Corpus, relation: Relation) -> tuple[Shape, ...]:
    """The relation's shapes, and for a language whose adjectives follow, that one too."""
    if relation.name == "adjective" and corpus.keep("adjectives", lambda: _follow(corpus)):
        return (*relation.shapes, Shape(_NOUNS, ("ADJ",)))
    return relation.shapes


def _follow(corpus: Corpus) -> bool:
    """Whether adjectives often follow their nouns, going by the corpus's beginning."""
    sample = np.arange(min(corpus.size, 200_000))
    adjectives = sample[has_value(corpus, "upos", ["ADJ"], sample)]
    before, after = (has_value(corpus, "upos", _NOUNS, adjectives + side).sum() for side in (-1, 1))
    return bool(before * 3 > after)


def _by_neighbours(corpus: Corpus, nodes: np.ndarray) -> Iterator[Pairs]:
    keys = corpus.keys()
    content = corpus.keep("content words", lambda: is_content(keys))
    followed, preceded = nodes[content[keys.at(nodes + 1)]], nodes[content[keys.at(nodes - 1)]]
    yield Pairs(NEIGHBOURS, False, preceded - 1, preceded, None)
    yield Pairs(NEIGHBOURS, True, followed, followed + 1, None)

"""Describing possible occurrences to a model, in terms that hold in any language.

A feature is a column of 64-bit hashes of strings, so it means the same in every corpus.
"""

from functools import cached_property
from hashlib import blake2b

import numpy as np
import polars as pl

from acquisition.corpus.arrays import fingerprint
from lexicon.identification.shapes import among, gaps_of, links_of, tags_between
from lexicon.identification.text import FUNCTION_WORDS, TAGS, Text, tag_set

Columns = dict[str, np.ndarray]

STEM_LETTERS = 4

_VALUE = pl.col("value")
_FOLDED = _VALUE.str.to_lowercase()
_ATTRIBUTES = {
    "lemma": ("lemma", _FOLDED),
    "form": ("word", _FOLDED),
    "ending": ("lemma", _FOLDED.str.tail(3)),
    "short_ending": ("lemma", _FOLDED.str.tail(2)),
    "beginning": ("lemma", _FOLDED.str.head(3)),
    "case": ("word", _VALUE.str.contains(r"^\p{Lu}").cast(pl.String)),
    "xpos": ("xpos", _VALUE),
    "feats": ("feats", _VALUE),
    "relation": ("deprel", _VALUE),
}
_DEPENDENTS = ("det", "case", "amod|nummod", "nmod:poss", "nmod$|acl", "compound|flat", "obj|dobj")


def mix(*columns: np.ndarray) -> np.ndarray:
    return fingerprint(columns)


def verb_stems(text: Text) -> list[str]:
    """A noun that begins like a verb ("decision") tends to name an event, as light verbs need."""
    verbs = np.flatnonzero(text.tags(np.arange(text.size)) == tag_set("VERB"))
    return text.values("lemma", verbs).str.to_lowercase().str.head(STEM_LETTERS).unique().to_list()


class Describer:
    """`layers` are those that both the training text and the text to be marked have."""

    def __init__(
        self, text: Text, layers: frozenset[str], tag_layer: str | None, verbs: list[str]
    ) -> None:
        self.text, self.parsed = text, "head" in layers
        self.of = {
            name: self._hashes(layer, value, layer in layers or layer in ("word", "lemma"))
            for name, (layer, value) in _ATTRIBUTES.items()
        }
        self.of["tag"] = self._hashes(tag_layer or "", _VALUE, bool(tag_layer))
        stems = text.corpus.vocabulary("lemma").str.to_lowercase().str.head(STEM_LETTERS)
        self.like_verb = stems.is_in(verbs).to_numpy().take(text.column("lemma"))

    def _hashes(self, layer: str, value: pl.Expr, present: bool) -> np.ndarray:
        if not present:
            return np.zeros(self.text.size, np.uint64)
        corpus = self.text.corpus

        def table() -> np.ndarray:
            values = corpus.vocabulary(layer).to_frame("value").select(value).to_series()
            # Unlike polars' own hash, this one is the same in every version, and so are results.
            digests = b"".join(blake2b(each.encode(), digest_size=8).digest() for each in values)
            return np.frombuffer(digests, "<u8")

        return corpus.keep(("hashes", layer, str(value)), table).take(self.text.column(layer))

    @cached_property
    def _heads(self) -> np.ndarray:
        return self.text.heads(np.arange(self.text.size)) * self.parsed

    @cached_property
    def _dependents(self) -> list[np.ndarray]:
        """For each kind of dependent, the position of one that each word has, or 0."""
        tables = []
        for kind in _DEPENDENTS:
            fitting = self.text.fits("deprel", f"^({kind})", np.arange(self.text.size))
            table = np.zeros(self.text.size, np.int64)
            table[self._heads[fitting]] = np.flatnonzero(fitting)
            table[0] = 0
            tables.append(table)
        return tables

    def identity(self, words: np.ndarray) -> Columns:
        """The lemmas in any order, and the structure without its words."""
        of, heads = self.of, self._heads[words]
        inside = among(heads, words)
        bridged = among(self._heads[heads], words) & ~inside
        link = np.where(inside, mix(of["relation"][words], of["tag"][heads]), 0)
        link = np.where(bridged, mix(of["relation"][words], of["relation"][heads]), link)
        structure = mix(of["tag"][words], link).sum(axis=0)
        unlinked = (inside | bridged).sum(axis=0) < len(words) - 1
        # Without links to go by, order and gaps are all the structure there is.
        linear = mix(*of["tag"][words], np.minimum(gaps_of(words), 3))
        return {
            "type": mix(of["lemma"][words]).sum(axis=0),
            "structure": np.where(unlinked, mix(structure, linear), structure),
        }

    def describe(
        self, words: np.ndarray, listed: np.ndarray
    ) -> tuple[Columns, Columns, np.ndarray]:
        """Features that are names, features that are numbers, and each row's two main words."""
        text, of, size = self.text, self.of, np.full(words.shape[1], len(words))
        links = links_of(text, words)
        connected, near = links.connected & self.parsed, links.near & self.parsed
        head, other = self._main_words(words, links.inside & self.parsed)
        gap, between = gaps_of(words), tags_between(text, words)
        short_gap, joining = np.minimum(gap, 4), connected.astype(int) + near
        names = self.identity(words)
        kind, structure = names["type"], names["structure"]
        tags = mix(*of["tag"][words])
        pair = mix(of["tag"][head], of["tag"][other], np.minimum(size, 3))
        before, after = words[0] - 1, words[-1] + 1
        head_lemma, other_lemma = of["lemma"][head], of["lemma"][other]
        rest = kind - mix(head_lemma)
        names |= {
            "tags": tags,
            "forms": mix(*of["form"][words]),
            "type_structure": mix(kind, structure),
            "type_gap": mix(kind, short_gap, head < other),
            "head": mix(head_lemma, pair),
            "head_structure": mix(head_lemma, structure),
            "other": mix(other_lemma, pair),
            "other_structure": mix(other_lemma, structure),
            "rest": rest,
            "head_alone": head_lemma,
            "other_alone": other_lemma,
            "main_words": mix(head_lemma, other_lemma),
            "function_words": mix(self._function_words(words), tags),
            "head_function_words": mix(self._function_words(words), head_lemma, pair),
            "ending": mix(of["ending"][other], pair),
            "short_ending": mix(of["short_ending"][other], pair),
            "beginning": mix(of["beginning"][head], pair),
            "xpos": mix(*of["xpos"][words]),
            "other_xpos": mix(of["xpos"][other], of["relation"][other]),
            "head_feats": mix(of["feats"][head], pair),
            "other_feats": mix(of["feats"][other], pair),
            "head_relation": mix(of["relation"][head], pair),
            "other_relation": mix(of["relation"][other], joining, pair),
            "case": mix(*of["case"][words], of["tag"][head], text.tags(before) == 1),
            "case_around": mix(of["case"][before], *of["case"][words[[0, -1]]], of["case"][after]),
            "before": mix(of["tag"][before], of["tag"][words[0]], joining),
            "after": mix(of["tag"][after], of["tag"][words[-1]], joining),
            "lemma_before": mix(of["lemma"][before], pair),
            "lemma_after": mix(of["lemma"][after], pair),
            "before_other": mix(of["lemma"][other - 1] * ~among(other - 1, words), pair),
            "gap": mix(short_gap, joining, head < other),
            "structure_gap": mix(structure, short_gap, head < other),
            "between": mix(between, pair),
            "size": mix(size, joining),
            "listed": mix(listed, pair),
            "like_verb": mix(self.like_verb[other], pair),
        }
        numbers = {
            "size": size,
            "gap": gap,
            "connected": connected,
            "near": near,
            "head_first": head < other,
            "listed": listed,
            "capitals": text.fits("word", r"^\p{Lu}", words).mean(axis=0),
            "like_verb": self.like_verb[other],
            "verb_between": between & tag_set("VERB") > 0,
            "stop_between": between & tag_set("PUNCT") > 0,
        }
        for name, word in (("head", head), ("other", other)):
            for kind_of, table in zip(_DEPENDENTS, self._dependents, strict=True):
                outside = table[word] * ~among(table[word], words)
                numbers[f"{name} {kind_of}"] = outside > 0
                detail = of["lemma"][outside] if kind_of in ("det", "case") else outside > 0
                names[f"{name} {kind_of}"] = mix(detail, pair)
            for tag in ("VERB", "NOUN", "PROPN", "ADP"):
                numbers[f"{name} {tag}"] = text.tags(word) == 1 << TAGS.index(tag)
        return names, numbers, np.column_stack([head, other])

    def _main_words(self, words: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The verb or else the head, and the last content word beside it."""
        tags, columns = self.text.tags(words), np.arange(words.shape[1])
        content = tags & FUNCTION_WORDS == 0
        head = (4 * (tags == tag_set("VERB")) + 2 * ~inside + content).argmax(axis=0)
        rank = content * len(words) + np.arange(1, len(words) + 1)[:, None]
        rank[head, columns] = 0
        return words[head, columns], words[rank.argmax(axis=0), columns]

    def _function_words(self, words: np.ndarray) -> np.ndarray:
        return mix(*(self.of["lemma"][words] * (self.text.tags(words) & FUNCTION_WORDS > 0)))

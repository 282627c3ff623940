"""Training a model on a tagged corpus, and scoring any analyser against one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from acquisition.analysis.analyser import Analyser
from acquisition.analysis.parser import Tree, train_parser
from acquisition.analysis.tagger import train_tagger
from acquisition.analysis.trained import Model, Trained
from acquisition.corpus.tokens import Block
from acquisition.languages import Language
from workspace.errors import InputError
from workspace.files import staged
from workspace.progress import Progress, stage, unreported
from workspace.wording import gettext as _

MIN_TRAINING_WORDS = 500
# Training takes time in proportion to the words, and gains little past this many.
MAX_TRAINING_WORDS = 500_000

# One list a layer, each with a value for every word.
Annotated: TypeAlias = dict[str, list[Any]]
_LAYERS = ("word", "lemma", "upos", "head", "deprel")


def train(
    blocks: Iterable[Block],
    language: Language,
    target: Path,
    *,
    parses: bool = False,
    progress: Progress = unreported,
) -> dict[str, float]:
    """Write a model learnt from nine tenths of the corpus, and score it on the rest."""
    sentences = tagged_sentences(blocks)
    if (
        sum(len(sentence["word"]) for sentence in sentences) < MIN_TRAINING_WORDS
        or len(sentences) < 10
    ):
        raise InputError(
            _(
                "training needs {min_training_words} words with universal tags, in 10 sentences",
                min_training_words=MIN_TRAINING_WORDS,
            )
        )
    # Stretches of text, since neighbouring sentences share words and would flatter the score.
    stretch = max(len(sentences) // 50, 1)
    held_out = [s for number, s in enumerate(sentences) if number // stretch % 10 == 9]
    learnt = [s for number, s in enumerate(sentences) if number // stretch % 10 != 9]
    model = fit(learnt, language, parses=parses, progress=stage(progress, 0, 0.95))
    with staged(target) as draft:
        model.save(draft)
    return score(Trained(model), held_out)


def tagged_sentences(blocks: Iterable[Block]) -> list[Annotated]:
    sentences: list[Annotated] = []
    words = 0
    for block in blocks:
        if "upos" not in block.columns:
            continue
        layers = [layer for layer in _LAYERS if layer in block.columns]
        texts = pl.col(name for name in layers if name != "head").cast(pl.String)
        grouped = (
            block.with_columns(texts.str.normalize("NFC"))
            .group_by(pl.col("sentence").rle_id(), maintain_order=True)
            .agg(layers)
        )
        for sentence in grouped.select(layers).iter_rows(named=True):
            if None not in sentence["upos"]:
                sentences.append(sentence)
                words += len(sentence["word"])
            if words >= MAX_TRAINING_WORDS:
                return sentences
    return sentences


def fit(
    sentences: Sequence[Annotated],
    language: Language,
    *,
    parses: bool = False,
    progress: Progress = unreported,
) -> Model:
    trees = [tree for tree in map(_tree, sentences) if tree] if parses else []
    if parses and not trees:
        raise InputError(_("this corpus has no complete dependency trees to learn from"))
    share = 0.15 if parses else 1
    pairs = [(sentence["word"], sentence["upos"]) for sentence in sentences]
    tagger = train_tagger(pairs, language, stage(progress, 0, share))
    parser = train_parser(trees, stage(progress, share, 1)) if parses else b""
    return Model(language.code, tagger, _commonest_lemmas(sentences, language), parser)


def score(analyser: Analyser, gold: Sequence[Annotated]) -> dict[str, float]:
    """The share right in each layer, given the words. As in UD, LAS ignores subtypes."""
    found = analyser.annotate([sentence["word"] for sentence in gold])
    count = sum(len(sentence["word"]) for sentence in gold)
    plain = {"lemma": analyser.language.fold, "deprel": lambda label: label.partition(":")[0]}

    def agreement(*layers: str) -> float | None:
        right = []
        for layer in layers:
            expected = [v for s in gold for v in s.get(layer) or [None] * len(s["word"])]
            same = plain.get(layer, str)
            pairs = zip(expected, found.get(layer, []), strict=False)
            right.append([None if a is None else same(a) == same(b) for a, b in pairs])
        judged = [all(word) for word in zip(*right, strict=False) if None not in word]
        return sum(judged) / len(judged) if judged else None

    shares = {
        "upos": agreement("upos"),
        "lemma": agreement("lemma"),
        "uas": agreement("head"),
        "las": agreement("head", "deprel"),
    }
    return {"words": count} | {name: v for name, v in shares.items() if v is not None}


def _tree(sentence: Annotated) -> Tree | None:
    heads, relations = sentence.get("head", [None]), sentence.get("deprel", [None])
    if None in heads or None in relations or 0 not in heads:
        return None
    return sentence["word"], sentence["upos"], heads, relations


def _commonest_lemmas(
    sentences: Sequence[Annotated], language: Language
) -> dict[str, dict[str, str]]:
    counts: Counter[tuple[str, str, str | None]] = Counter()
    for sentence in sentences:
        counts.update(
            zip(sentence["upos"], sentence["word"], sentence.get("lemma", ()), strict=False)
        )
    lemmas: dict[str, dict[str, str]] = defaultdict(dict)
    for (tag, word, lemma), _count in counts.most_common():
        if lemma:
            lemmas[tag].setdefault(language.fold(word), lemma)
    return dict(lemmas)

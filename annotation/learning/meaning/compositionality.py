"""How far each candidate means what its words mean, and what else its vector suggests."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from acquisition.corpus.keys import Keys
from acquisition.languages import Language
from annotation.learning.catalogue import COMPOSITIONS
from annotation.learning.encoder import Encoder, unit
from annotation.learning.interface import Findings, Materials, Subject, Suggestion
from annotation.learning.meaning.composition import compositionality, cosine
from annotation.learning.meaning.neighbours import Neighbours, commonest_tags, substitutes
from annotation.learning.meaning.paraphrases import paraphrases
from annotation.learning.meaning.rewording import LINKERS, reworded
from annotation.learning.meaning.vectors import Space, common_words
from annotation.learning.occurrences import find_occurrences, keys_for, word_codes
from workspace.errors import InputError
from workspace.progress import Progress, stage
from workspace.wording import gettext as _

COLUMN = "compositionality"
MIN_OCCURRENCES = 20
MIN_FOR_FULL_ADD = 200
MAX_SCORED = 50_000  # from the top of the list
MAX_WORD_COLUMNS = 4
MAX_ENCODED_WORDS = 5_000
AT_ONCE = 2_000
SIMILAR = 10
SHOWN_SIMILAR = 6
SHOWN_EXTREMES = 10


class Batch(NamedTuple):
    """Some expressions of one length."""

    rows: np.ndarray
    whole: np.ndarray  # [row, dimension]
    words: np.ndarray  # [row, word, dimension], each word on its own
    word_scores: np.ndarray  # [row, word]


def study(materials: Materials, folder: Path, progress: Progress) -> Findings:
    candidates, corpus, encoder = materials.candidates, materials.corpus, materials.encoder
    language, name = materials.language, materials.options.get("composition")
    assert candidates is not None
    if name == "paraphrase" and not (encoder and language.base in LINKERS):
        raise InputError(_("Paraphrase needs an encoder and English."), field="composition")
    keyed = candidates.with_columns(language.fold_column(pl.col("expression")))
    listed = keyed.unique("expression", keep="first", maintain_order=True)
    expressions = listed["expression"]
    keys = keys_for(corpus, expressions) if corpus else None
    if encoder:
        batches = _by_encoder(encoder, expressions.head(MAX_SCORED))
        if keys:
            common = common_words(keys, MAX_ENCODED_WORDS)
            vectors = encoder.texts(keys.text(common).to_list(), stage(progress, 0, 0.1))
    elif keys:
        space = Space(keys)
        batches = _by_corpus(space, keys, listed)
        common, vectors = space.words, space.vectors(space.counts)
    else:
        raise InputError(_("Compositionality needs a corpus to train vectors on, or an encoder."))
    if keys:
        words = Neighbours(keys.text(common).to_list(), vectors, commonest_tags(keys, common))
        words.save(folder / "words")

    parts = []
    for batch in batches:
        parts.append(_condense(batch, expressions, language))
        progress(0.1 + 0.4 * sum(len(p[0]) for p in parts) / min(len(expressions), MAX_SCORED))
    if not parts:
        raise InputError(
            _(
                "No candidate of several words occurs {min_occurrences} times, which its vector "
                "needs. Use a larger corpus or an encoder.",
                min_occurrences=MIN_OCCURRENCES,
            )
        )
    rows, x, u, v, by_word = map(np.concatenate, zip(*parts, strict=True))
    # An encoder's phrase is nearly the sum of its words whatever it means, so Add tells little.
    composed = "fulladd" if encoder and len(rows) >= MIN_FOR_FULL_ADD else "add"
    name = name or ("paraphrase" if encoder and language.base in LINKERS else composed)
    scores = compositionality(composed if name == "paraphrase" else name, x, u, v)
    if name == "paraphrase" and encoder:
        scores = reworded(encoder, listed[rows], language, scores, stage(progress, 0.5, 0.95))
    columns = {COLUMN: scores} | {
        f"{COLUMN}_{place}": column
        for place, column in enumerate(by_word.T, 1)
        if not np.isnan(column).all()
    }
    table = pl.DataFrame(columns).cast(pl.Float64).fill_nan(None).select(pl.all().round(4))
    peers = listed["pos"].gather(rows) if "pos" in listed else pl.repeat("", len(rows), eager=True)
    table = table.with_columns(expressions.gather(rows), pos=peers).with_columns(
        percentile=((pl.col(COLUMN).rank() - 0.5) / pl.col(COLUMN).count()).over("pos")
    )
    table.write_ipc(folder / "scores.arrow")
    Neighbours(table["expression"].to_list(), x, [0] * len(x)).save(folder / "expressions")
    ranked = table.drop_nulls(COLUMN).sort(COLUMN).select("expression", score=COLUMN)
    shown = min(SHOWN_EXTREMES, ranked.height // 2)
    report = {
        "composition": COMPOSITIONS[name],
        "encoder": encoder.name if encoder else "",
        "candidates": listed.height,
        "scored": ranked.height,
        "lowest": ranked.head(shown).to_dicts(),
        "highest": ranked.tail(shown).reverse().to_dicts(),
    }
    joined = keyed.select("expression").join(table, "expression", "left", maintain_order="left")
    return Findings(report, joined.select(list(columns)))


def suggest(folder: Path, subject: Subject) -> list[Suggestion]:
    table = pl.read_ipc((folder / "scores.arrow").read_bytes())
    found = []
    for row in table.filter(expression=subject.key).drop_nulls(COLUMN).iter_rows(named=True):
        note = _(
            "higher than {percentile:.0%} of its pattern; low suggests an idiom",
            percentile=row["percentile"],
        )
        found.append(Suggestion("compositionality", subject.key, row[COLUMN], note=note))
        for place, word in enumerate(subject.key.split(" "), 1):
            if (score := row.get(f"{COLUMN}_{place}")) is not None:
                found.append(Suggestion("compositionality", word, score))
    similar = Neighbours.load(folder / "expressions").nearest(subject.key, SIMILAR)
    if subject.corpus:
        keys = keys_for(subject.corpus, pl.Series([subject.key]))
        found += paraphrases(keys, subject.key, similar)
        found += substitutes(keys, subject.key, Neighbours.load(folder / "words"))
    return found + [Suggestion("similar", *each) for each in similar[:SHOWN_SIMILAR]]


def _by_corpus(space: Space, keys: Keys, listed: pl.DataFrame) -> Iterator[Batch]:
    if "freq" in listed and listed["freq"].dtype.is_numeric():
        wanted = (listed["freq"].fill_null(MIN_OCCURRENCES) >= MIN_OCCURRENCES).arg_true()
    else:
        wanted = pl.int_range(listed.height, eager=True)
    wanted = wanted.head(MAX_SCORED)
    for found in find_occurrences(keys, listed[wanted]):
        frequent = np.flatnonzero(np.bincount(found.rows) >= MIN_OCCURRENCES)
        for start in range(0, len(frequent) if found.positions.shape[1] > 1 else 0, AT_ONCE):
            some = frequent[start : start + AT_ONCE]
            mine, rows = np.isin(found.rows, some), wanted.to_numpy()[some]
            ((_rows, codes),) = word_codes(keys, listed["expression"].gather(rows))
            whole, each = space.expression_vectors(
                np.searchsorted(some, found.rows[mine]), found.positions[mine], codes
            )
            words = np.stack(each, axis=1)
            yield Batch(rows, whole, words, cosine(whole[:, None], words))


def _by_encoder(encoder: Encoder, expressions: pl.Series) -> Iterator[Batch]:
    """A word's score is how little its vector changes when it stands in the expression."""
    split = expressions.str.split(" ")
    vocabulary = split.explode().unique().to_list()
    alone = dict(zip(vocabulary, encoder.texts(vocabulary), strict=True))
    lengths = split.list.len().to_numpy()
    for length in np.unique(lengths[lengths > 1]):
        alike = np.flatnonzero(lengths == length)
        for rows in np.array_split(alike, -(-len(alike) // AT_ONCE)):
            phrases = split.gather(rows).to_list()
            inside = encoder.spans(phrases, [[[n] for n in range(length)]] * len(rows))
            words = np.array([[alone[word] for word in phrase] for phrase in phrases])
            yield Batch(rows, unit(inside.mean(axis=1)), words, cosine(inside, words))


def _condense(batch: Batch, expressions: pl.Series, language: Language) -> tuple[np.ndarray, ...]:
    """Rows, x, u, v and the words' scores. v is the last content word; u stands for the rest."""
    phrases = expressions.gather(batch.rows).str.split(" ")
    content = np.array([[word not in language.stop_words for word in each] for each in phrases])
    content[content.sum(axis=1) < 2] = True
    everyone = np.arange(len(content))
    last = content.shape[1] - 1 - content[:, ::-1].argmax(axis=1)
    content[everyone, last] = False
    u, v = unit((batch.words * content[:, :, None]).sum(axis=1)), batch.words[everyone, last]
    scores = np.full((len(content), MAX_WORD_COLUMNS), np.nan)
    scores[:, : content.shape[1]] = batch.word_scores[:, :MAX_WORD_COLUMNS]
    return batch.rows, batch.whole, u, v, scores

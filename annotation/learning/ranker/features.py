"""What the ranker knows of each candidate.

Numbers become normal scores of their rank in the list, so a ranker fits a corpus of any size.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import ndtri

from acquisition.candidate_files import score_columns
from acquisition.corpus.index import Corpus
from annotation.learning.encoder import Encoder, unit
from annotation.learning.ranker.context import context_columns
from workspace.files import staged
from workspace.progress import Progress, stage, unreported
from workspace.wording import gettext_noop

LEARNED = "learned"
PATTERN = "pattern"
# Columns that hold an answer, or an earlier guess at one.
NOT_EVIDENCE = {LEARNED, "gold", "label", "class", "tp", "true", "known", "judged", "in_lexicon"}
# An encoder reads this many candidates, from the top of the list.
MAX_ENCODED = 100_000
ENCODED_AT_ONCE = 10_000

# How much each kind of category may weigh against the others; see docs/benchmarks.md.
CATEGORY_SCALES = {
    PATTERN: 2.0,
    "word_count": 2.0,
    "relation": 1.0,
    "first_word": 1.0,
    "last_word": 1.0,
    "first_ending": 0.3,
    "last_ending": 0.3,
}
# These mean nothing in another language.
WORD_FEATURES = {
    *("first_word", "last_word", "first_ending", "last_ending", "first_letters", "last_letters"),
    *("capitalised", "first_kept", "last_kept", "words_alike", "words_bound", "sum_of_words"),
}
TITLES = {
    PATTERN: gettext_noop("Parts of speech"),
    "word_count": gettext_noop("Number of words"),
    "relation": gettext_noop("Grammatical relation"),
    "first_word": gettext_noop("First word"),
    "last_word": gettext_noop("Last word"),
    "first_ending": gettext_noop("Ending of the first word"),
    "last_ending": gettext_noop("Ending of the last word"),
    "first_letters": gettext_noop("Length of the first word"),
    "last_letters": gettext_noop("Length of the last word"),
    "first_family": gettext_noop("Candidates with the same first word"),
    "last_family": gettext_noop("Candidates with the same last word"),
    "first_share": gettext_noop("Share of its first word’s uses"),
    "last_share": gettext_noop("Share of its last word’s uses"),
    "first_elsewhere": gettext_noop("Candidates that end in its first word"),
    "last_elsewhere": gettext_noop("Candidates that begin with its last word"),
    "extended": gettext_noop("Uses within a longer candidate"),
    "inflected": gettext_noop("Usually inflected"),
    "capitalised": gettext_noop("Usually capitalised"),
    "document_count": gettext_noop("Number of documents"),
    "document_spread": gettext_noop("Spread over documents"),
    "variety_before": gettext_noop("Variety of words before it"),
    "variety_after": gettext_noop("Variety of words after it"),
    "variety_of_forms": gettext_noop("Number of forms"),
    "gapped": gettext_noop("Words stand apart"),
    "linked": gettext_noop("Words are linked in the parse"),
    "first_kept": gettext_noop("First word keeps its meaning"),
    "last_kept": gettext_noop("Last word keeps its meaning"),
    "words_alike": gettext_noop("Words are alike in meaning"),
    "words_bound": gettext_noop("Words pull together in the phrase"),
    "sum_of_words": gettext_noop("Meaning is the sum of its words’"),
    "vector": gettext_noop("Meaning, by the encoder"),
}


@dataclass(frozen=True)
class Features:
    columns: pl.DataFrame  # Float32 for numbers, String for categories
    vectors: np.ndarray | None = None  # of the first MAX_ENCODED candidates
    encoder: str = ""

    @property
    def numbers(self) -> list[str]:
        return [name for name, dtype in self.columns.schema.items() if dtype.is_float()]

    @property
    def categories(self) -> list[str]:
        return [name for name, dtype in self.columns.schema.items() if not dtype.is_float()]

    def only(self, names: set[str], vectors: bool = False) -> "Features":
        kept = self.columns.select(n for n in self.columns.columns if n in names or n == PATTERN)
        return Features(kept, self.vectors, self.encoder) if vectors else Features(kept)

    def word_free(self) -> "Features":
        return self.only(set(self.columns.columns) - WORD_FEATURES)

    def save(self, folder: Path) -> None:
        with staged(folder) as draft:
            draft.mkdir(parents=True)
            self.columns.write_ipc(draft / "columns.arrow")
            (draft / "encoder.json").write_text(json.dumps(self.encoder))
            if self.vectors is not None:
                np.save(draft / "vectors.npy", self.vectors)

    @classmethod
    def load(cls, folder: Path) -> "Features":
        encoder = json.loads((folder / "encoder.json").read_text())
        vectors = np.load(folder / "vectors.npy", mmap_mode="r") if encoder else None
        return cls(pl.read_ipc((folder / "columns.arrow").read_bytes()), vectors, encoder)


def measures_of(candidates: pl.DataFrame) -> list[str]:
    return [
        name
        for name in score_columns(candidates)
        if name.casefold() not in NOT_EVIDENCE and candidates[name].count()
    ]


def describe(
    candidates: pl.DataFrame,
    corpus: Corpus | None = None,
    encoder: Encoder | None = None,
    progress: Progress = unreported,
) -> Features:
    columns = {column.name: column for column in _from_words(candidates)}
    if corpus:
        columns |= {column.name: column for column in context_columns(corpus, candidates)}
    progress(0.2)
    vectors = None
    if encoder:
        vectors, cosines = _encode(candidates, encoder, stage(progress, 0.2, 1))
        columns |= cosines
    for name in measures_of(candidates):
        columns[f"{name} (column)" if name in TITLES else name] = candidates[name]
    scaled = {
        name: column.fill_null("") if column.dtype == pl.String else _normal_scores(column)
        for name, column in columns.items()
    }
    return Features(pl.DataFrame(scaled), vectors, encoder.name if encoder else "")


def _normal_scores(column: pl.Series) -> pl.Series:
    """A missing value gets 0, as the middle one does."""
    column = column.cast(pl.Float64).fill_nan(None)
    shares = ((column.rank() - 0.5) / max(column.count(), 1)).fill_null(0.5)
    return pl.Series(ndtri(shares.to_numpy()), dtype=pl.Float32)


def _from_words(candidates: pl.DataFrame) -> pl.DataFrame:
    words = pl.col("expression").str.to_lowercase().str.split(" ")
    count = pl.col("freq").cast(pl.Float64) if "freq" in measures_of(candidates) else pl.lit(1.0)
    frame = candidates.select(
        first_word=words.list.first(),
        last_word=words.list.last(),
        word_count=words.list.len().cast(pl.String),
        pattern=pl.col("pos").cast(pl.String) if "pos" in candidates else pl.lit(""),
        count=count,
    )
    for end, other in [("first", "last"), ("last", "first")]:
        word = pl.col(f"{end}_word")
        elsewhere = frame.group_by(pl.col(f"{other}_word").alias(f"{end}_word")).len(
            f"{end}_elsewhere"
        )
        frame = frame.join(elsewhere, on=f"{end}_word", how="left", maintain_order="left")
        frame = frame.with_columns(
            pl.col(f"{end}_elsewhere").fill_null(0),
            word.str.tail(3).alias(f"{end}_ending"),
            word.str.len_chars().alias(f"{end}_letters"),
            pl.len().over(word).alias(f"{end}_family"),
            (pl.col("count") / pl.col("count").sum().over(word)).alias(f"{end}_share"),
        )
    # A longer candidate that begins or ends with this one accounts for some of its uses.
    whole = pl.col("expression")
    parts = [whole.str.replace(edge, "") for edge in (r"^\S+ ?", r" ?\S+$")]
    longer = pl.concat(candidates.select(part, count=frame["count"]) for part in parts)
    inside = candidates.select(whole).join(
        longer.group_by("expression").sum(), "expression", "left", maintain_order="left"
    )
    frame = frame.with_columns(extended=inside["count"].fill_null(0) / frame["count"])
    if "form" in candidates:
        lower = candidates["form"].str.to_lowercase()
        frame = frame.with_columns(
            inflected=lower != candidates["expression"].str.to_lowercase(),
            capitalised=lower != candidates["form"],
        )
    return frame.drop("count")


def _encode(
    candidates: pl.DataFrame, encoder: Encoder, progress: Progress
) -> tuple[np.ndarray, dict[str, pl.Series]]:
    """Each phrase's vector, and how its words' vectors change inside it."""
    phrases = [text.split() or [text] for text in candidates["expression"].head(MAX_ENCODED)]
    ends = sorted({word for words in phrases for word in (words[0], words[-1])})
    alone = dict(zip(ends, encoder.texts(ends), strict=True))
    vectors = np.zeros((len(phrases), encoder.size), np.float32)
    cosines = np.full((5, candidates.height), np.nan)
    for start in range(0, len(phrases), ENCODED_AT_ONCE):
        some = phrases[start : start + ENCODED_AT_ONCE]
        spans = [[range(len(words)), [0], [len(words) - 1]] for words in some]
        part = stage(progress, start / len(phrases), (start + len(some)) / len(phrases))
        whole, first, last = unit(encoder.spans(some, spans, part)).transpose(1, 0, 2)
        u, v = (np.array([alone[words[end]] for words in some]) for end in (0, -1))
        pairs = [(first, u), (last, v), (u, v), (first, last), (whole, unit(u + v))]
        vectors[start : start + len(some)] = whole
        cosines[:, start : start + len(some)] = [(a * b).sum(axis=1) for a, b in pairs]
    names = ["first_kept", "last_kept", "words_alike", "words_bound", "sum_of_words"]
    return vectors, dict(zip(names, map(pl.Series, cosines), strict=True))

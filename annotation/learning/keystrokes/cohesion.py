"""The method: whether an expression is typed faster than its words' predictability explains."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from acquisition.corpus.index import Corpus
from annotation.learning.interface import Findings, Materials, Subject, Suggestion
from annotation.learning.occurrences import find_occurrences, share_read
from workspace.progress import Progress
from workspace.wording import gettext as _

COLUMNS = ("cohesion", "pause_contrast")
CLASSES = ("start", "middle", "end", "outside")
BIGRAM_WEIGHT = 0.75
MAD_TO_DEVIATION = 1.4826
MIN_TYPIST_PAUSES = 100
MIN_OCCURRENCES, MIN_TYPISTS = 5, 3
MIN_DECIDED = 5  # of each kind
MAX_LENGTH = 8
RESAMPLES = 1_000
SHOWN = 30


def study(materials: Materials, folder: Path, progress: Progress) -> Findings:
    """The file `pauses` holds stretches. The options are `entries` and `decisions`, by key."""
    assert materials.corpus and materials.candidates is not None
    stretches = pl.read_ipc(materials.files["pauses"].path.read_bytes())
    words = (
        stretches.with_row_index("stretch")
        .explode("words", "lemmas", "pauses")
        .rename({"words": "word", "lemmas": "lemma", "pauses": "pause"})
    )
    words = words.with_columns(p=predictability(materials.corpus, words["word"]))
    words = words.with_columns(z=surprises(words))
    progress(0.5)
    keys = materials.candidates.select(materials.language.fold_column(pl.col("expression")))
    entries = materials.options.get("entries", [])
    scores = score(words, {*keys["expression"], *entries})
    scores.write_ipc(folder / "scores.arrow")
    scored = scores.drop_nulls("cohesion")
    report = {
        "pauses": words["pause"].count(),
        "typists": words["typist"].n_unique(),
        "usable_typists": words.drop_nulls("z")["typist"].n_unique(),
        "entries": len(entries),
        "by_position": by_position(words, entries),
        "scored": scored.height,
        "too_little": scores.height - scored.height,
        "expressions": scored.sort("cohesion", descending=True).head(SHOWN).to_dicts(),
        "separation": separation(scored, materials.options.get("decisions", {})),
    }
    joined = keys.join(scores, "expression", "left", maintain_order="left")
    return Findings(report, joined.select(COLUMNS))


def suggest(folder: Path, subject: Subject) -> list[Suggestion]:
    rows = pl.read_ipc((folder / "scores.arrow").read_bytes()).filter(expression=subject.key)
    row: dict[str, Any] = (
        rows.row(0, named=True) if rows.height else {"occurrences": 0, "typists": 0}
    )
    seen = _(
        "occurrences: {occurrences}, typists: {typists}",
        occurrences=row["occurrences"],
        typists=row["typists"],
    )
    if row.get("cohesion") is None:
        return [Suggestion("pause", _("Too little data"), note=seen)]
    note = _(
        "{low:.2f} to {high:.2f}; above 0 is faster than expected; {seen}",
        low=row["low"],
        high=row["high"],
        seen=seen,
    )
    return [
        Suggestion("pause", _("Cohesion"), row["cohesion"], note=note),
        *(
            Suggestion("pause", f"before “{word}”", z)
            for word, z in zip(subject.key.split(" "), row["strip"], strict=True)
        ),
    ]


def predictability(corpus: Corpus, words: pl.Series) -> np.ndarray:
    """Each word's probability after the one before it in the series, by an interpolated bigram."""
    keys = corpus.keys("word")
    counts = keys.counts.copy()
    counts[:2] = 0
    own = counts[keys.find(words)]
    unigram = (own + 1) / (corpus.words + (counts > 0).sum() + 1)
    bigrams = words.shift(1, fill_value="") + " " + words
    distinct = bigrams.unique()
    together = np.zeros(len(distinct))
    for found in find_occurrences(keys, distinct.to_frame("expression")):
        together += np.bincount(found.rows, minlength=len(distinct))
    together /= share_read(corpus)
    before = np.append(0, own[:-1])
    bigram = bigrams.replace_strict(distinct, pl.Series(together)).to_numpy() / before.clip(1)
    mixed = BIGRAM_WEIGHT * bigram.clip(max=1) + (1 - BIGRAM_WEIGHT) * unigram
    return np.where(before > 0, mixed, unigram)


def robust_z(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    middle = np.median(reference)
    scale = MAD_TO_DEVIATION * np.median(np.abs(reference - middle))
    return (values - middle) / scale if scale > 1e-9 else np.full(len(values), np.nan)


def surprises(words: pl.DataFrame) -> pl.Series:
    """How much longer each pause is than its typist takes before a word that predictable."""
    z = np.full(words.height, np.nan)
    for _typist, own in words.with_row_index().drop_nulls("pause").group_by("typist"):
        if own.height >= MIN_TYPIST_PAUSES:
            line = np.column_stack([np.ones(own.height), -np.log(own["p"].to_numpy())])
            logs = np.log(own["pause"].to_numpy())
            residuals = logs - line @ np.linalg.lstsq(line, logs)[0]
            z[own["index"].to_numpy()] = robust_z(residuals, residuals)
    return pl.Series(z).fill_nan(None)


def _matches(words: pl.DataFrame, keys: Collection[str]) -> pl.DataFrame:
    """The `expression`, `start` and `length` of each occurrence, by lemmas or by forms."""
    wanted = pl.Series(list(keys), dtype=pl.String).implode()
    found = [
        words.with_row_index("start")
        .select(
            "start",
            expression=pl.concat_str(
                [pl.col(layer).shift(-n) for n in range(length)], separator=" "
            ),
            length=length,
            whole=pl.col("stretch") == pl.col("stretch").shift(1 - length),
        )
        .filter("whole", pl.col("expression").is_in(wanted))
        for length in range(2, MAX_LENGTH + 1)
        for layer in ("lemma", "word")
    ]
    return pl.concat(found).unique().sort("length", "start", descending=[True, False])


def by_position(words: pl.DataFrame, entries: Collection[str]) -> list[dict[str, Any]]:
    """Pauses before the words of the lexicon's expressions, and before all others."""
    classes = np.full(words.height, "outside")
    for start, length in _matches(words, entries).select("start", "length").iter_rows():
        if (classes[start : start + length] == "outside").all():
            classes[start : start + length] = ["start", *["middle"] * (length - 2), "end"]
    pauses = words.with_columns(position=classes, scaled=pl.col("pause") / pl.col("p"))
    return [
        pauses.drop_nulls("pause")
        .filter(position=name)
        .select(
            position=pl.lit(name),
            pauses=pl.len(),
            mean=pl.col("pause").mean(),
            median=pl.col("pause").median(),
            scaled_mean=pl.col("scaled").mean(),
            scaled_median=pl.col("scaled").median(),
            z=pl.col("z").mean(),
        )
        .row(0, named=True)
        for name in CLASSES
    ]


def score(words: pl.DataFrame, keys: Collection[str]) -> pl.DataFrame:
    """A row for each expression that was typed. With too little data, its figures are null."""
    z, typists, rows = words["z"].to_numpy(), words["typist"].to_numpy(), []
    random = np.random.default_rng(0)
    matches = _matches(words, keys)
    matches = matches.filter(~np.isnan(z[matches["start"].to_numpy() + 1]))
    for (key, length), found in matches.sort("expression").group_by(
        "expression", "length", maintain_order=True
    ):
        starts = found["start"].to_numpy()
        row = {"expression": key, "occurrences": len(starts), "typists": len(set(typists[starts]))}
        if len(starts) >= MIN_OCCURRENCES and row["typists"] >= MIN_TYPISTS:
            strips = pl.DataFrame(z[starts[:, None] + np.arange(length)], orient="row").fill_nan(
                None
            )
            means = strips.group_by(pl.Series("typist", typists[starts].tolist())).mean()
            means = means.sort("typist").drop("typist")
            inner, strip = means.to_numpy()[:, 1:].mean(axis=1), means.mean().row(0)
            resampled = -random.choice(inner, (RESAMPLES, len(inner))).mean(axis=1)
            row["low"], row["high"] = np.quantile(resampled, [0.025, 0.975])
            row["cohesion"], row["strip"] = -inner.mean(), list(strip)
            row["pause_contrast"] = None if strip[0] is None else strip[0] - inner.mean()
        rows.append(row)
    numbers = dict.fromkeys([*COLUMNS, "low", "high"], pl.Float64())
    counts = dict.fromkeys(["occurrences", "typists"], pl.Int64())
    schema = {"expression": pl.String(), **counts, **numbers, "strip": pl.List(pl.Float64())}
    return pl.DataFrame(rows, schema=pl.Schema(schema))


def separation(scored: pl.DataFrame, decisions: Mapping[str, bool]) -> dict[str, Any] | None:
    """How well cohesion tells admitted from rejected candidates. Only then may it feed ranking."""
    judged = scored.filter(
        pl.col("expression").is_in(pl.Series(list(decisions), dtype=pl.String).implode())
    )
    admitted = np.array([decisions[key] for key in judged["expression"]], bool)
    if min(admitted.sum(), (~admitted).sum()) < MIN_DECIDED:
        return None
    random, values = np.random.default_rng(0), judged["cohesion"].to_numpy()
    areas = [
        roc_auc_score(admitted, values, sample_weight=random.exponential(size=len(values)))
        for _ in range(RESAMPLES // 5)
    ]
    low, high = np.quantile(areas, [0.025, 0.975]).tolist()
    area = float(roc_auc_score(admitted, values))
    return {"judged": len(values), "auc": area, "low": low, "high": high, "separates": low > 0.5}

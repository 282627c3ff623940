"""A trained ranker as a JSON file, to be applied to other runs and in other projects."""

import zlib
from typing import Literal

import msgspec
import numpy as np
import polars as pl

from acquisition.languages import Language, get_language
from annotation.learning.ranker.features import CATEGORY_SCALES, Features
from annotation.learning.ranker.model import Labels, Model, fit
from workspace.errors import InputError
from workspace.text import decode
from workspace.wording import gettext as _

MAX_FILE_BYTES = 20 * 2**20
MAX_WEIGHT = 1e3
# A ranker is refused by candidates that lack more than this share of what it relies on.
MAX_MISSING_SHARE = 1 / 3


class Ranker(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal["phrasewright-ranker"]
    version: Literal[1]
    language: str
    model: Model
    word_free: Model  # for other languages
    importance: dict[str, float]
    # Checksums of the expressions it learnt from, so that it is never tested on those.
    seen: list[int]

    def speaks(self, language: Language) -> bool:
        return get_language(self.language).base == language.base

    def model_for(self, language: Language) -> Model:
        return self.model if self.speaks(language) else self.word_free

    def has_seen(self, expressions: pl.Series) -> np.ndarray:
        return pl.Series(_checksums(expressions), dtype=pl.Int64).is_in(self.seen).to_numpy()

    def check_fits(self, features: Features, language: Language, name: str | None = None) -> None:
        model = self.model_for(language)
        needed = [*model.slopes, *model.categories, *(["vector"] if model.vector else [])]
        present = dict(model.contributions(features, np.arange(1)))
        weights = {each: self.importance.get(each, 0) for each in needed}
        missing = sorted(weights.keys() - present, key=lambda each: -weights[each])
        if sum(weights[each] for each in missing) > MAX_MISSING_SHARE * sum(weights.values()):
            encoder = (
                _(" and the encoder {encoder}", encoder=model.encoder) if model.encoder else ""
            )
            raise InputError(
                _(
                    "this ranker relies on what these candidates lack ({names}): it needs the "
                    "same measures as when it was trained, the corpus{encoder}",
                    names=", ".join(missing[:8]),
                    encoder=encoder,
                ),
                name,
                field="file",
            )


def importance(model: Model, features: Features, rows: np.ndarray) -> dict[str, float]:
    """How far each feature moves the log odds, as a share of what they all do; largest first."""
    spreads = {name: float(added.std()) for name, added in model.contributions(features, rows)}
    total = sum(spreads.values()) or 1
    return {name: spreads[name] / total for name in sorted(spreads, key=lambda n: -spreads[n])}


def pack(
    model: Model, features: Features, labels: Labels, expressions: pl.Series, language: Language
) -> Ranker:
    return Ranker(
        format="phrasewright-ranker",
        version=1,
        language=language.code,
        model=model,
        word_free=fit(features.word_free(), labels),
        importance=importance(model, features, labels.rows),
        seen=sorted(set(_checksums(expressions.gather(labels.rows)))),
    )


def write_ranker(ranker: Ranker) -> bytes:
    return msgspec.json.encode(ranker) + b"\n"


def read_ranker(data: bytes, name: str) -> Ranker:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(_("a ranker may be at most {most} MB", most=MAX_FILE_BYTES // 2**20), name)
    try:
        ranker = msgspec.json.decode(decode(data, name), type=Ranker)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            _("this is not a ranker that Phrasewright saved ({error})", error=error), name
        ) from None
    get_language(ranker.language)
    for model in (ranker.model, ranker.word_free):
        tables = [model.slopes, *model.pattern_slopes.values(), *model.categories.values()]
        weights = [model.intercept, *model.vector, *(w for t in tables for w in t.values())]
        if max(map(abs, weights)) > MAX_WEIGHT or model.categories.keys() - CATEGORY_SCALES:
            raise InputError(_("this ranker is damaged: its weights make no sense"), name)
    if not all(0 <= checksum < 2**32 for checksum in ranker.seen):
        raise InputError(_("this ranker is damaged: its checksums make no sense"), name)
    return ranker


def _checksums(expressions: pl.Series) -> list[int]:
    return [zlib.crc32(text.encode()) for text in expressions]

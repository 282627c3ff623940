"""Universal tags for corpora that were tagged with another tag set."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from acquisition.corpus.tokens import Block
from acquisition.readers.options import ReadOptions, ReadReport
from workspace.errors import InputError
from workspace.wording import gettext as _

UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
# Under this share of a file's words, a map that knows some tags knows them by chance.
_MIN_COVERAGE = 0.7


@dataclass(frozen=True)
class TagMap:
    title: str
    tags: Mapping[str, str]  # a key that ends in * stands for every tag that starts so

    def get(self, tag: str) -> str | None:
        starts = (f"{tag[:end]}*" for end in range(min(len(tag), 20), 0, -1))
        keys = (tag, tag.upper(), *starts)
        return next((self.tags[key] for key in keys if key in self.tags), None)

    def coverage(self, counts: Mapping[str, int]) -> float:
        """The share of words with a known tag. One not known as written counts for less."""
        known = (n * (1 if tag in self.tags else 0.9) for tag, n in counts.items() if self.get(tag))
        return sum(known) / (sum(counts.values()) or 1)


@cache
def tag_maps() -> dict[str, TagMap]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    maps = {"universal": TagMap("Universal", {tag: tag for tag in UNIVERSAL_TAGS})}
    for key, entry in entries.items():
        inherited = maps[entry["extends"]].tags if "extends" in entry else {}
        own = {tag: upos for upos in UNIVERSAL_TAGS for tag in entry.get(upos, "").split()}
        maps[key] = TagMap(entry["title"], {**inherited, **own})
    return maps


def check_tags(tags: Mapping[str, str], file: str | None = None) -> dict[str, str]:
    """A user's own map, with its universal tags in capitals."""
    for tag, upos in tags.items():
        if upos.upper() not in UNIVERSAL_TAGS:
            cause = _(
                "“{upos}”, given for {tag}, is not one of {names}",
                upos=upos,
                tag=tag,
                names=" ".join(UNIVERSAL_TAGS),
            )
            raise InputError(cause, file, field="tags")
    return {tag: upos.upper() for tag, upos in tags.items()}


def with_universal_tags(
    blocks: Iterable[Block], options: ReadOptions, report: ReadReport
) -> Iterator[Block]:
    """Fill `upos` from one file's own tags, which stay in `xpos`."""
    own = TagMap("", options.tags)
    choice: tuple[str, str | None] | None = None
    for block in blocks:
        layers: list[str] = [c for c in ("upos", "xpos") if c in block.columns and block[c].count()]
        if not layers:
            yield block
            continue
        block = block.with_columns(pl.col(layers).cast(pl.String))
        counts = {layer: dict(block[layer].drop_nulls().value_counts().rows()) for layer in layers}
        if choice is None or choice[0] not in layers:
            choice = _choose(counts, options)
        layer, key = choice
        tag_map = tag_maps()[key] if key else own
        mapping = {tag: own.get(tag) or tag_map.get(tag) for tag in counts[layer]}
        if key != "universal" or any(tag != upos for tag, upos in mapping.items()):
            report.tag_map = key or report.tag_map
            report.tag_counts.update(counts[layer])
            report.tag_mapping.update(mapping)
        if "xpos" not in layers:
            block = block.with_columns(xpos=pl.col("upos"))
        if not any(mapping.values()):
            yield block.drop("upos", strict=False)
            continue
        upos = pl.col(layer).replace_strict(mapping, default=None, return_dtype=pl.String)
        if key in ("penn", "treetagger") and "lemma" in block.columns:
            # These give "be" the tags of any verb, which would make "be in" a phrasal verb.
            is_be = (upos == "VERB") & (pl.col("lemma").cast(pl.String) == "be")
            upos = pl.when(is_be).then(pl.lit("AUX")).otherwise(upos)
        yield block.with_columns(upos=upos.fill_null("X"))


def _choose(counts: dict[str, dict[str, int]], options: ReadOptions) -> tuple[str, str | None]:
    """The layer of tags and the built-in map that fit each other best."""
    maps = tag_maps()
    keys = [options.tag_map] if options.tag_map else list(maps)
    scores = {(layer, key): maps[key].coverage(counts[layer]) for layer in counts for key in keys}
    layer, key = max(scores, key=lambda pair: scores[pair])
    if options.tag_map or scores[layer, key] >= _MIN_COVERAGE:
        return layer, key
    return max(counts, key=lambda layer: TagMap("", options.tags).coverage(counts[layer])), None

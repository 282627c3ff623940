"""Looking n-grams up in count files, or in the folder in which they are kept for reuse."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import polars as pl

from acquisition.count_tables.reading import CountFiles
from workspace.files import staged
from workspace.progress import Progress, unreported

_SUMMARY = "summary.json"
_PART_ROWS = 2_000_000


class Counts(Protocol):
    """`size` and `lengths` hold once the blocks have been read."""

    @property
    def size(self) -> int: ...

    @property
    def lengths(self) -> set[int]: ...

    def blocks(self, progress: Progress = unreported) -> Iterator[pl.DataFrame]: ...


@dataclass(frozen=True)
class StoredCounts:
    folder: Path
    size: int
    lengths: set[int]
    rows: int

    @staticmethod
    def open(folder: Path) -> "StoredCounts":
        summary = json.loads((folder / _SUMMARY).read_bytes())
        return StoredCounts(folder, summary["size"], set(summary["lengths"]), summary["rows"])

    def blocks(self, progress: Progress = unreported) -> Iterator[pl.DataFrame]:
        parts = sorted(self.folder.glob("*.parquet"))
        for number, part in enumerate(parts, 1):
            yield pl.read_parquet(part, glob=False)
            progress(number / len(parts))


def store(files: CountFiles, folder: Path, progress: Progress = unreported) -> StoredCounts:
    """Keep the counts folded and compressed, so that no run has to parse them again."""
    with staged(folder) as draft:
        draft.mkdir()
        rows = 0
        for number, part in enumerate(_gathered(files.blocks(progress))):
            part.write_parquet(draft / f"{number:06}.parquet", statistics=False)
            rows += part.height
        summary = {"size": files.size, "lengths": sorted(files.lengths), "rows": rows}
        (draft / _SUMMARY).write_text(json.dumps(summary))
    return StoredCounts.open(folder)


def _gathered(blocks: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    waiting: list[pl.DataFrame] = []
    for block in blocks:
        waiting.append(block)
        if sum(map(len, waiting)) >= _PART_ROWS:
            yield pl.concat(waiting)
            waiting = []
    if waiting:
        yield pl.concat(waiting)


def look_up(counts: Counts, ngrams: pl.Series, progress: Progress = unreported) -> pl.Series:
    """The count of each folded n-gram, in one pass. It is null if none of its length are listed."""
    wanted = ngrams.drop_nulls().unique().to_frame("ngram")
    found = pl.DataFrame(schema={"ngram": pl.String, "count": pl.Int64})
    for block in counts.blocks(progress):
        found = pl.concat([found, block.join(wanted, on="ngram", how="semi")])
        if found.height > 2 * wanted.height:
            found = found.group_by("ngram").sum()
    totals = ngrams.to_frame("ngram").join(
        found.group_by("ngram").sum(), on="ngram", how="left", maintain_order="left"
    )
    length = pl.col("ngram").str.count_matches(" ", literal=True) + 1
    listed = length.is_in(list(counts.lengths))
    return totals.select(pl.when(listed).then(pl.col("count").fill_null(0))).to_series()

"""A run's folder: `candidates.arrow`, and a file for each column added since."""

import json
from functools import lru_cache
from pathlib import Path

import polars as pl

from workspace.errors import InputError
from workspace.files import staged
from workspace.wording import gettext as _

FORMAT_VERSION = 1
MANIFEST = "run.json"
CANDIDATES = "candidates.arrow"
ADDED = "added"

# The name and time of each file, which together say whether what was loaded is still current.
Stamp = tuple[tuple[str, int], ...]


def save_candidates(folder: Path, candidates: pl.DataFrame) -> None:
    """Store what an extraction found, best first. A candidate's id is its rank, from 1.

    From here on, `expression` is the project-wide identity and `key` the run's own, if finer.
    """
    candidates = candidates.rename({"expression": "key", "identity": "expression"})
    if candidates["key"].equals(candidates["expression"]):
        candidates = candidates.drop("key")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with staged(folder) as draft:
        (draft / ADDED).mkdir(parents=True)
        candidates.with_row_index("id", offset=1).write_ipc(draft / CANDIDATES)
        (draft / MANIFEST).write_text(json.dumps({"version": FORMAT_VERSION}))


def save_column(folder: Path, values: pl.Series) -> None:
    """Add a column, with a value for each candidate in id order, or replace one added earlier."""
    (folder / ADDED).mkdir(exist_ok=True)
    with staged(folder / ADDED / f"{values.name}.arrow") as draft:
        values.cast(pl.Float64).fill_nan(None).to_frame().write_ipc(draft)


def remove_column(folder: Path, name: str) -> None:
    (folder / ADDED / f"{name}.arrow").unlink(missing_ok=True)


def stamp(folder: Path) -> Stamp:
    files = [folder / CANDIDATES, *sorted((folder / ADDED).glob("*.arrow"))]
    return tuple((str(file), file.stat().st_mtime_ns) for file in files)


def load_candidates(folder: Path, files: Stamp) -> pl.DataFrame:
    if json.loads((folder / MANIFEST).read_text())["version"] > FORMAT_VERSION:
        raise InputError(_("a newer Phrasewright made this run; upgrade to open it"))
    added = [column for name, _ in files[1:] for column in _read(name)]
    frame = pl.DataFrame([*_extracted(*files[0]), *added])
    return frame if "key" in frame else frame.with_columns(key="expression")


# A ranker replaces its column again and again, while the extraction's own stay as they are.
@lru_cache(maxsize=4)
def _extracted(name: str, modified: int) -> list[pl.Series]:
    return _read(name)


def _read(name: str) -> list[pl.Series]:
    with Path(name).open("rb") as file:
        return pl.read_ipc(file).rechunk().get_columns()


def as_extracted(candidates: pl.DataFrame) -> pl.DataFrame:
    """Stored candidates with the columns that the extraction gave them."""
    rest = pl.exclude("id", "key", "expression")
    return candidates.select(
        pl.col("key").alias("expression"), pl.col("expression").alias("identity"), rest
    )

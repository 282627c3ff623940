"""The method: read and align a parallel corpus, list its units, and suggest translations."""

from pathlib import Path

import numpy as np
import polars as pl

from acquisition.languages import get_language
from annotation.learning.bilingual.alignment import align, alignable
from annotation.learning.bilingual.parallel import LINKS, Parallel
from annotation.learning.bilingual.reading import read_parallel
from annotation.learning.bilingual.units import aligned_units
from annotation.learning.interface import Findings, Materials, Subject, Suggestion
from workspace.progress import Progress, stage

UNITS = "units.arrow"


def study(materials: Materials, folder: Path, progress: Progress) -> Findings:
    wanted = get_language(materials.options.get("target_language") or None)
    source, target, given, left_out = read_parallel(
        materials.files, materials.language, wanted, folder
    )
    progress(0.3)
    links = align(source, target, stage(progress, 0.3, 0.9)) if given is None else given
    # By column, so that a search among the source positions reads one stretch of memory.
    np.save(folder / LINKS, np.asfortranarray(links))
    units = aligned_units(Parallel(source, target, links))
    units.write_ipc(folder / UNITS)
    aligned = len(alignable(source, target)) if given is None else source.sentence_count
    return Findings(
        {
            "source_language": source.language.code,
            "language": target.language.code,
            "language_name": target.language.name,
            "pairs": source.sentence_count,
            "left_out": left_out,
            "unaligned": source.sentence_count - aligned,
            "links": len(links),
            "links_given": given is not None,
            "candidates": units.height,
        }
    )


def suggest(folder: Path, subject: Subject) -> list[Suggestion]:
    parallel = Parallel.open(folder)
    return parallel.translations(parallel.find(subject.key, typed=False))


def candidates(folder: Path) -> pl.DataFrame:
    return pl.read_ipc((folder / UNITS).read_bytes())

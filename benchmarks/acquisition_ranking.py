"""Which measure ranks a preset's candidates best: average precision against a gold list.

python benchmarks/acquisition_ranking.py GOLD_LIST INDEX... --presets noun-terms,phrasal-verbs
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import polars as pl

from acquisition.candidate_files.reading import read_candidates
from acquisition.corpus.index import Corpus
from acquisition.extraction.plan import plan_run
from acquisition.extraction.run import extract
from acquisition.extraction.spec import RunSpec

MEASURES = ("pmi", "t", "logdice", "ll", "simple_ll", "mi3", "npmi", "local_mi", "c_value")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("indexes", nargs="+", type=Path)
    parser.add_argument("--presets", default="noun-terms")
    args = parser.parse_args()
    gold = read_candidates(args.gold)["expression"].str.to_lowercase().implode()
    hit = pl.col("expression").is_in(gold) | pl.col("form").str.to_lowercase().is_in(gold)
    precision = (hit.cum_sum() / pl.int_range(1, pl.len() + 1)).filter(hit).mean()
    for index in args.indexes:
        for preset in args.presets.split(","):
            frame = extract(plan_run(RunSpec(preset, measures=MEASURES), [Corpus.open(index)]))
            # The page hides fragments of longer candidates.
            frame = frame.filter(pl.col("nested_share").fill_null(0) < 0.9)
            scores = []
            for name in ("freq", *MEASURES):
                ranked = frame.sort(name, "expression", descending=[True, False], nulls_last=True)
                scores.append(f"{name} {ranked.select(precision).item() or 0:.2f}")
            print(
                f"{index.name} {preset} ({frame.select(hit.sum()).item()} of {frame.height}):",
                *scores,
            )


if __name__ == "__main__":
    main()

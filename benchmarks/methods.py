"""Time evaluation, candidate files, count tables, sketches, the matrix, Xtract and NC-value.

python benchmarks/methods.py INDEX GOLD [--only NAME...]

Each is a whole command, beside the extraction of the index's 2- and 3-grams. The count table is
made from the index, in Web 1T's layout.
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl
from timing import phrasewright, timed

TERMS = '[upos="ADJ|NOUN"]{1,3} [upos="NOUN"]'


def write_counts(index: Path, folder: Path) -> None:
    found = folder / "all.tsv"
    options = ("--ngrams=1:3", "--min-freq=2", "--key=word", "--measures=mle")
    timed(phrasewright("extract", index, *options, "-o", found))
    counts = pl.read_csv(found, separator="\t", columns=["expression", "freq"], infer_schema=False)
    counts.write_csv(folder / "counts", separator="\t", include_header=False, quote_style="never")
    print(f"count table: {counts.height:,} rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--only", nargs="+", default=[])
    args = parser.parse_args()
    index, gold = args.index.resolve(), args.gold.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ngrams, candidates = (
            ("extract", index, "--ngrams=2:3", "--min-freq=3"),
            folder / "found.tsv",
        )
        terms = ("extract", index, "--pattern", TERMS, "--min-freq=3")
        jobs = {
            "evaluate": ("evaluate", candidates, "--gold", gold, "--language=en"),
            "matrix": ("matrix", candidates),
            "xml": (*ngrams, "--format=mwetoolkit-candidates"),
            "terms": (*terms, "--measures=c_value"),
            "nc-value": (*terms, "--measures=nc_value"),
            "counts": (*terms, "--counts", folder / "counts"),
            "xtract": ("extract", index, "--method=xtract"),
            "sketch": ("sketch", index, "--lemma=decision"),
            "sketch-frequent": ("sketch", index, "--lemma=have"),
        }
        base = timed(phrasewright(*ngrams, "-o", candidates))
        with candidates.open("rb") as lines:
            print(f"n-grams: {sum(1 for _ in lines) - 1:,} candidates")
        print(f"{'n-grams':16}{base.seconds:7.2f} s {1:6.1f}x {base.megabytes:6} MB")
        for name in args.only or jobs:
            if name == "counts":
                write_counts(index, folder)
            took = timed(phrasewright(*jobs[name], "-o", folder / "output"))
            ratio = took.seconds / base.seconds
            print(f"{name:16}{took.seconds:7.2f} s {ratio:6.1f}x {took.megabytes:6} MB", flush=True)


if __name__ == "__main__":
    main()

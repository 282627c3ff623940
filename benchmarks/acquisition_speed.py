"""Time `phrasewright extract` against its peers: whole process, to a ranked file, equal counts.

python benchmarks/acquisition_speed.py CORPUS.conllu --peers duckdb,nltk,spacy,gensim
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from acquisition_peers import MIN_FREQ, WORKLOADS
from timing import Timing, phrasewright, timed

PEER = [sys.executable, Path(__file__).resolve().with_name("acquisition_peers.py")]


def counts(path: Path) -> np.ndarray:
    """Hashes, because a child's peak memory is never reported below this process's."""
    frame = pl.scan_csv(path, separator="\t", schema_overrides={"expression": pl.String})
    return frame.select(pl.struct("expression", "freq").hash()).collect().to_series().to_numpy()


def show(label: str, who: str, timing: Timing, remark: str = "") -> None:
    print(f"{label:26}{who:14}{timing.seconds:7.2f} s{timing.megabytes:6} MB  {remark}", flush=True)


def compare(name: str, sources: dict[str, Path], label: str, scratch: Path, repeats: int) -> None:
    """`sources` holds what Phrasewright and each peer start from."""
    cql, ours, theirs = WORKLOADS[name].cql, scratch / "ours.tsv", scratch / "theirs.tsv"
    options = [*(["--pattern", cql] if cql else ["--ngrams", "2:3"]), "--measures", "pmi,t,dice"]
    command = phrasewright("extract", sources.pop("phrasewright"), *options, "--min-freq", MIN_FREQ)
    own = timed([*command, "-o", ours], repeats)
    show(label, "phrasewright", own)
    for peer, source in sources.items():
        if peer == "duckdb" or (peer == "spacy") == bool(cql):
            timing = timed([*PEER, peer, name, source, theirs], repeats if peer == "duckdb" else 1)
            remark = f"{timing.seconds / own.seconds:.1f}x"
            if peer != "gensim":
                differing = len(np.setxor1d(counts(ours), counts(theirs)))
                remark += f", {differing} counts differ" if differing else ", equal counts"
            show(label, peer, timing, remark)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=lambda text: Path(text).resolve())
    parser.add_argument("--peers", default="duckdb")
    parser.add_argument(
        "--workloads", default="ngrams,nouns,gapped,dependency", help=str([*WORKLOADS])
    )
    parser.add_argument("--start", default="file,index", help="from the file, an index or both")
    parser.add_argument("--repeats", type=int, default=1, help="the quickest run counts")
    args = parser.parse_args()
    peers, workloads = [*filter(None, args.peers.split(","))], args.workloads.split(",")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in workloads if "file" in args.start else ():
            sources = dict.fromkeys(["phrasewright", *peers], args.corpus)
            compare(name, sources, f"{name}, from file", scratch, args.repeats)
        if "index" not in args.start:
            return
        indexes = {"phrasewright": scratch / "index"}
        show(
            "index",
            "phrasewright",
            timed(phrasewright("index", args.corpus, "-o", scratch / "index")),
        )
        if "duckdb" in peers:
            indexes["duckdb"] = scratch / "tokens.duckdb"
            show(
                "index", "duckdb", timed([*PEER, "duckdb", "index", args.corpus, indexes["duckdb"]])
            )
        for name in workloads:
            compare(name, dict(indexes), f"{name}, from index", scratch, args.repeats)
        for label, options in {
            "LocalMaxs": ["--method", "localmaxs"],
            "C-value": ["--ngrams", "2:3", "--measures", "c_value"],
        }.items():
            command = phrasewright("extract", scratch / "index", *options, "--min-freq", MIN_FREQ)
            timing = timed([*command, "-o", scratch / "ours.tsv"], args.repeats)
            show(f"{label}, from index", "phrasewright", timing)


if __name__ == "__main__":
    main()

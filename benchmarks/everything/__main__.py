"""Time every page, endpoint and command on a large and a small project, on both databases.

  python -m benchmarks.everything seed FOLDER CORPUS.conllu   once, from a corpus of 10M words
  python -m benchmarks.everything calls FOLDER                the interactive calls
  python -m benchmarks.everything long FOLDER                 downloads, commands and deletions
  python -m benchmarks.everything calls FOLDER --only sketch --on large-sqlite

Each timing works on a copy of what was seeded. Without --only, its figures are kept in FOLDER and
written into docs/benchmarks.md and benchmarks.tsv.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import psutil

from benchmarks.everything import report
from benchmarks.everything.commands import time_commands
from benchmarks.everything.installations import SETUPS, SIZES, inside, seed, working_copy
from tests.servers import Site


def measure(stage: str, folder: Path, database: str, only: str) -> dict[str, Any]:
    ids = json.loads((folder / "seeded.json").read_text())["ids"]
    with working_copy(folder, database) as site:
        if stage == "calls":
            seconds = inside(site.env, "calls.time_calls", site.url, ids, only)
            return {"seconds": seconds, "megabytes": largest_process(site)}
        seconds = inside(site.env, "calls.time_downloads", site.url, ids, site.folder)
        inside(site.env, "inputs.write", site.folder, folder / "corpus.conllu")
        commands = time_commands(site, database)
        seconds |= inside(site.env, "calls.time_deletions", site.url, ids)
        for name, spent in seconds.items():
            print(f"{spent:.1f} {name}")
        return {"seconds": seconds, "commands": commands}


def largest_process(site: Site) -> int:
    """Its own megabytes, without the mapped indexes that processes share."""
    processes = psutil.Process(site.process.pid).children(recursive=True)
    return max(each.memory_info().rss - each.memory_info().shared for each in processes) >> 20


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("stage", choices=["seed", "calls", "long"])
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--on", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--only", default="", help="a regular expression for the calls to time")
    args = parser.parse_args()
    if args.stage == "seed":
        for size in SIZES:
            seed(args.folder / size, args.corpus or parser.error("seed needs a corpus"))
        return
    found = {}
    for setup in args.on:
        size, database = setup.split("-")
        found[setup] = measure(args.stage, args.folder / size, database, args.only)
        if not args.only:
            (args.folder / f"{args.stage}-{setup}.json").write_text(json.dumps(found[setup]))
    if args.stage == "calls":
        print(report.tab_separated(report.every_call(found)))
    if not args.only:
        report.write(args.folder)


if __name__ == "__main__":
    main()

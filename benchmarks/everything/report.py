"""The figures as tables: all in benchmarks.tsv, a summary in benchmarks.md, and sizing."""

import json
import math
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.everything.installations import SETUPS, SIZES
from tests.support import ROOT

PAGE = ROOT / "docs" / "benchmarks.md"
DEPLOYMENT = ROOT / "docs" / "deployment.md"
LIMIT_MS = 100
SLOW_FIRST_MS = 1_000
# The first that matches a call's address.
AREAS = {
    "Learning and identification": "identif|ranker|stud|research|suggestions|typists|parallel",
    "Campaigns": "campaign",
    "Lexicon": "entries|lexicon|release|dictionary|wordnet|imports|export|equivalents|matches",
    "Corpora and runs": "corpor|run|concordance|sketch|pattern|list|count-table|tagger",
    "Projects and accounts": "",
}
SIZED = {
    "index": "Indexing the corpus",
    "extract index --ngrams": "Extracting 2- to 5-grams",
    "identify": "Identifying the lexicon in the corpus",
}
Table = list[list[Any]]


def p95(seconds: list[float]) -> int:
    """In milliseconds and by nearest rank, leaving out a process's first call."""
    later = sorted(seconds[1:] or seconds)
    return round(1000 * later[math.ceil(0.95 * len(later)) - 1])


def every_call(found: dict[str, Any]) -> Table:
    """Slowest first. The last column is the slowest first call of any setup."""
    timed = [each["seconds"] for each in found.values()]
    rows = [
        [
            _short(name),
            *(p95(each[name]) for each in timed),
            round(1000 * max(each[name][0] for each in timed)),
        ]
        for name in timed[0]
        if all(name in each for each in timed)
    ]
    rows.sort(key=lambda row: -max(row[1:-1]))
    return [["Call", *map(_title, found), "First call"], *rows]


def tab_separated(table: Table) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in table)


def write(folder: Path) -> None:
    """Fill in the pages' tables from the figures that the folder holds."""
    calls, long = _load(folder, "calls"), _load(folder, "long")
    if calls:
        header, *rows = table = every_call(calls)
        PAGE.with_suffix(".tsv").write_text(tab_separated(table), "utf-8")
        slow = [row for row in rows if max(row[1:-1]) >= LIMIT_MS or row[-1] >= SLOW_FIRST_MS]
        _fill(PAGE, "areas", _areas(header, rows))
        _fill(PAGE, "slow", [header, *([f"`{name}`", *figures] for name, *figures in slow)])
    if long:
        _fill(PAGE, "long", _long(long))
    if all(f"{size}-sqlite" in found for size in SIZES for found in (calls, long)):
        small, large = (_sizing(folder, size, calls, long) for size in SIZES)
        rows = [[name, small[name], large[name]] for name in large]
        _fill(DEPLOYMENT, "sizing", [["", "Small", "Large"], *rows])


def _fill(page: Path, name: str, table: Table) -> None:
    """Replace the table that follows a comment with this name."""
    start, mark, rest = page.read_text("utf-8").partition(f"<!-- {name} -->\n")
    rest = re.sub(r"\A(\|.*\n)*", "", rest)
    page.write_text(start + mark + _markdown(table) + rest, "utf-8")


def _sizing(folder: Path, size: str, calls: dict[str, Any], long: dict[str, Any]) -> dict[str, str]:
    stored = json.loads((folder / size / "seeded.json").read_text())["bytes"]
    rows = {f"Disk: {name}": f"{count / 1e6:,.0f} MB" for name, count in stored.items()}
    rows["Memory: a web process, having shown every page"] = (
        f"{calls[f'{size}-sqlite']['megabytes']:,} MB"
    )
    for line, (seconds, megabytes) in long[f"{size}-sqlite"]["commands"].items():
        for start, work in SIZED.items():
            if line.startswith(start):
                rows[f"{work}: processor time, memory"] = f"{seconds:,.0f} s, {megabytes:,} MB"
    return rows


def _load(folder: Path, stage: str) -> dict[str, Any]:
    files = {setup: folder / f"{stage}-{setup}.json" for setup in SETUPS}
    return {setup: json.loads(file.read_text()) for setup, file in files.items() if file.exists()}


def _areas(header: list[str], rows: Table) -> Table:
    grouped = defaultdict(list)
    for name, *figures, _first in rows:
        grouped[next(area for area, words in AREAS.items() if re.search(words, name))].append(
            figures
        )

    def cell(figures: tuple[int, ...]) -> str:
        under = sum(each < LIMIT_MS for each in figures)
        return f"{under}; median {sorted(figures)[len(figures) // 2]} ms"

    return [
        ["Area", "Calls", *header[1:-1]],
        *(
            [area, len(own), *map(cell, zip(*own, strict=True))]
            for area, own in sorted(grouped.items())
        ),
    ]


def _long(found: dict[str, Any]) -> Table:
    """Processor seconds of commands and of whatever else takes one, and a command's memory."""
    cells: dict[str, dict[str, float]] = defaultdict(dict)
    memory: dict[str, int] = {}
    for setup, each in found.items():
        for name, seconds in each["seconds"].items():
            cells[_short(name)][setup] = seconds
        for line, (seconds, megabytes) in each["commands"].items():
            cells[line][setup] = seconds
            memory[line] = max(megabytes, memory.get(line, 0))
    rows = [
        [
            f"`{name}`",
            *(f"{own[setup]:.1f}" if setup in own else "" for setup in found),
            memory.get(name, ""),
        ]
        for name, own in cells.items()
        if name in memory or max(own.values()) >= 1
    ]
    return [["", *map(_title, found), "MB"], *rows]


def _short(name: str) -> str:
    name = name.replace("/projects/<project_id>", "/~").replace("/api/v1", "/api")
    return (
        re.sub(r"<(?!sentence_c|occurrence_c)\w*_id>", "N", name)
        .replace("_campaign_id", " campaign")
        .removeprefix("GET ")
    )


def _title(setup: str) -> str:
    size, database = setup.split("-")
    return f"{'SQLite' if database == 'sqlite' else 'Postgres'}, {size}"


def _markdown(table: Table) -> str:
    lines = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in table]
    lines.insert(1, ["---", *["---:"] * (len(table[0]) - 1)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)

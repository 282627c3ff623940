"""The figures as tables: all of them in everything.tsv, and a summary in everything.md."""

import json
import math
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.everything.installations import SETUPS
from tests.support import ROOT

PAGE = ROOT / "docs" / "benchmarks" / "everything.md"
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
    """Fill in each table of the page for which the folder has the figures of every setup."""
    tables = {}
    if found := _load(folder, "calls"):
        header, *rows = table = every_call(found)
        PAGE.with_suffix(".tsv").write_text(tab_separated(table), "utf-8")
        slow = [row for row in rows if max(row[1:-1]) >= LIMIT_MS or row[-1] >= SLOW_FIRST_MS]
        tables["areas"] = _areas(header, rows)
        tables["slow"] = [header, *([f"`{name}`", *figures] for name, *figures in slow)]
    if found := _load(folder, "long"):
        tables["long"] = _long(found)
    text = PAGE.read_text("utf-8")
    for name, table in tables.items():
        start, rest = text.split(f"<!-- {name} -->\n")
        rest = re.sub(r"\A(\|.*\n)*", "", rest)
        text = f"{start}<!-- {name} -->\n{_markdown(table)}{rest}"
    PAGE.write_text(text, "utf-8")


def _load(folder: Path, stage: str) -> dict[str, Any]:
    files = {setup: folder / f"{stage}-{setup}.json" for setup in SETUPS}
    whole = all(file.exists() for file in files.values())
    return {setup: json.loads(file.read_text()) for setup, file in files.items()} if whole else {}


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
    memory = {}
    for setup, each in found.items():
        for name, seconds in each["seconds"].items():
            cells[_short(name)][setup] = seconds
        for line, (seconds, megabytes) in each["commands"].items():
            cells[line][setup] = seconds
            memory[line] = max(megabytes, memory.get(line, 0))
    rows = [
        [
            f"`{name}`",
            *(f"{own[setup]:.1f}" if setup in own else "" for setup in SETUPS),
            memory.get(name, ""),
        ]
        for name, own in cells.items()
        if name in memory or max(own.values()) >= 1
    ]
    return [["", *map(_title, SETUPS), "MB"], *rows]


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

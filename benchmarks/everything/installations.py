"""Seeded installations, kept in a folder, and throwaway copies of them."""

import importlib
import json
import logging
import multiprocessing
import os
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.timing import phrasewright, timed
from phrasewright.startup import migrate, start_django
from tests.servers import Postgres, Redis, Site

# The share of the corpus, and the number of entries.
SIZES = {"small": (0.1, 5_000), "large": (1, 50_000)}
SETUPS = [f"{size}-{database}" for database in ("sqlite", "postgres") for size in SIZES]


def inside(env: dict[str, str], function: str, *arguments: Any) -> Any:
    """Call a function of this package in a process whose Django has loaded that installation."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_call, env, function, arguments).result()


def _call(env: dict[str, str], function: str, arguments: tuple[Any, ...]) -> Any:
    os.environ.update(env, PHRASEWRIGHT_HOSTS="testserver")
    start_django()
    logging.disable(logging.INFO)
    migrate()
    module, name = function.split(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), name)(*arguments)


def seed(folder: Path, corpus: Path) -> None:
    """Build the project on SQLite, and take it to Postgres through a backup. Skips what is done."""
    folder.mkdir(parents=True, exist_ok=True)
    share, entries = SIZES[folder.name]
    own, record = folder / "corpus.conllu", folder / "seeded.json"
    if not own.exists():
        with corpus.open("rb") as file:
            text = file.read(int(share * corpus.stat().st_size))
        own.write_bytes(text[: text.rindex(b"\n\n") + 2])
    laptop = {"PHRASEWRIGHT_DATA": str(folder / "sqlite"), "DATABASE_URL": "", "REDIS_URL": ""}
    if not record.exists():
        shutil.rmtree(folder / "sqlite", ignore_errors=True)
        record.write_text(json.dumps(inside(laptop, "seeding.seed", own, entries)))
    if (folder / "cluster").exists():
        return
    seeded, archive = json.loads(record.read_text()), folder / "backup.zip"
    archive.unlink(missing_ok=True)
    shutil.rmtree(folder / "postgres", ignore_errors=True)
    timed(phrasewright("backup", archive), env=laptop)
    postgres = Postgres(durable=True)
    postgres.start()
    try:
        team = laptop | {
            "PHRASEWRIGHT_DATA": str(folder / "postgres"),
            "DATABASE_URL": postgres.url,
        }
        timed(phrasewright("restore", archive), env=team)
        with psycopg.connect(postgres.url, autocommit=True) as database:
            database.execute("VACUUM ANALYZE")  # as autovacuum would have by the next day
            size = database.execute("SELECT pg_database_size(current_database())").fetchall()[0][0]
    finally:
        postgres.stop()
    shutil.rmtree(folder / "cluster", ignore_errors=True)
    seeded["bytes"] = {
        "Postgres database": size,
        "SQLite database": (folder / "sqlite" / "phrasewright.sqlite3").stat().st_size,
        "Uploads, indexes and runs": _bytes_in(folder / "sqlite" / "projects"),
        "Backup": archive.stat().st_size,
    }
    record.write_text(json.dumps(seeded))
    print(seeded["bytes"])
    shutil.move(postgres.folder / "data", folder / "cluster")
    postgres.discard()
    archive.unlink()


def _bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


@contextmanager
def working_copy(folder: Path, database: str) -> Iterator[Site]:
    """`phrasewright serve`, with its workers, on a copy of what was seeded."""
    with ExitStack() as stack:
        env = {}
        if database == "postgres":
            postgres = Postgres(durable=True)
            shutil.rmtree(postgres.folder / "data")
            subprocess.run(["cp", "-a", folder / "cluster", postgres.folder / "data"], check=True)
            env["DATABASE_URL"] = stack.enter_context(postgres).url
            env["REDIS_URL"] = stack.enter_context(Redis()).url
        site = Site(**env)
        shutil.copytree(folder / database, site.data)
        os.sync()  # or the first commits would wait for the copy to reach the disk
        yield stack.enter_context(site)

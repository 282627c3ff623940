"""Kill servers, or fill their disk, while people judge and jobs run; then check what is left.

  python -m benchmarks.faults --deployment team --faults 60 --seed 1
  python -m benchmarks.faults --deployment laptop --faults 10 --small-disk /mnt/small

It starts its own servers, and kills only those and their children. With --small-disk, which
should be an empty tmpfs of about 200 MB, the data folder is put there and every fault fills it.
"""

import argparse
import errno
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.faults_load import ANNOTATORS, Load
from tests.servers import Postgres, Redis, Site, gone, wait_until

LARGEST_SMALL_DISK = 1024**3
ITEMS_EACH_PER_FAULT, MOST_ITEMS = 150, 200_000
Fault = Callable[[random.Random], None]


def withstand(
    deployment: str,
    faults: int,
    seed: int,
    small_disk: Path | None = None,
    team: int = 3,
    between: int = 1,
) -> dict[str, Any]:
    """Returns counts of what happened. Raises AssertionError if anything was lost or is wrong.

    `team` annotators get `between` judgements accepted before each fault.
    """
    draw = random.Random(seed)
    with ExitStack() as stack:
        kinds: dict[str, Fault] = {}
        env = {}
        if deployment == "team":
            postgres = stack.enter_context(Postgres(durable=True))
            redis = stack.enter_context(Redis())
            env = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
            kinds = {"postgres": partial(_restart, postgres), "redis": partial(_restart, redis)}
        if small_disk:
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir=small_disk))
            env["PHRASEWRIGHT_DATA"] = folder
        site = stack.enter_context(Site("--processes", "1", **env))
        kinds |= {
            "web": partial(_kill_child, site, True),
            "worker": partial(_kill_child, site, False),
            "serve": partial(_restart, site),
        }
        if small_disk:
            kinds = {"full disk": partial(_fill, Path(folder))}
        plan = [list(kinds)[number % len(kinds)] for number in range(faults)]
        draw.shuffle(plan)
        load = Load(
            site, seed, items=min(ITEMS_EACH_PER_FAULT * team * faults, MOST_ITEMS), team=team
        )
        with load.running():
            for number, kind in enumerate(plan, 1):
                load.wait_for_judgements(between)
                load.mid_job.wait(draw.uniform(3, 8))
                time.sleep(draw.uniform(0, 0.2))
                load.counts["faults during a job"] += load.mid_job.is_set()
                print(f"{number} of {faults}: {kind}", file=sys.stderr)
                kinds[kind](draw)
                wait_until(partial(_healthy, site), f"the site to recover from: {kind}")
            load.wait_for_judgements(between)
        return {"faults": Counter(plan), **load.check()}


def _restart(server: Any, draw: random.Random) -> None:
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.kill()
    wait_until(lambda: gone(children), "its children to end")
    time.sleep(draw.uniform(0, 2))
    try:
        server.start()
    except TimeoutError as error:
        # To tell a process that waits for something from one that the machine gives no time.
        started = psutil.Process(server.process.pid)
        for process in [started, *started.children()]:
            error.add_note(str(process.as_dict(["cmdline", "status", "cpu_times"])))
        error.add_note(f"load average: {os.getloadavg()}")
        raise


def _kill_child(site: Site, web: bool, draw: random.Random) -> None:
    def candidates() -> list[psutil.Process]:
        found = []
        for child in psutil.Process(site.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                listens = any(each.laddr[1] == site.port for each in child.net_connections())
                if "spawn_main" in " ".join(child.cmdline()) and listens == web:
                    child.cpu_percent()
                    found.append(child)
        return found

    children = wait_until(candidates, "a process to kill")
    time.sleep(0.05)
    max(children, key=lambda child: child.cpu_percent()).kill()  # the busiest is mid-job


def _fill(folder: Path, draw: random.Random) -> None:
    """Leave so little that a different write is the one to fail each time."""
    filler = folder / "filler"
    with filler.open("wb") as stream:
        spared = draw.choice([0, 10**5, 10**6, 3 * 10**6, 6 * 10**6])
        while (size := shutil.disk_usage(folder).free - spared) > 0:
            try:
                os.posix_fallocate(stream.fileno(), 0, filler.stat().st_size + size)
            except OSError as error:  # the server took some meanwhile
                if error.errno != errno.ENOSPC:
                    raise
    time.sleep(draw.uniform(3, 8))
    filler.unlink()


def _healthy(site: Site) -> bool:
    try:
        parts = requests.get(f"{site.url}/health/", timeout=30).json()
    except requests.RequestException:
        return False
    return all(well for part, well in parts.items() if part != "disk")  # a small one never is


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployment", choices=["laptop", "team"], default="laptop")
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--between", type=int, default=200, help="judgements between faults")
    parser.add_argument("--small-disk", type=Path, metavar="DIR")
    args = parser.parse_args()
    if args.small_disk and shutil.disk_usage(args.small_disk).total > LARGEST_SMALL_DISK:
        parser.error("--small-disk is filled to the last byte; give it a disk of under 1 GB")
    outcome = withstand(
        args.deployment, args.faults, args.seed, args.small_disk, len(ANNOTATORS), args.between
    )
    print(json.dumps(outcome, indent=1))


if __name__ == "__main__":
    main()

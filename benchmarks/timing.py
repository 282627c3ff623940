"""Timing a whole process, for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent


class Timing(NamedTuple):
    seconds: float
    megabytes: int  # peak resident memory, mapped files included


def timed(
    command: Sequence[object],
    repeats: int = 1,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
) -> Timing:
    """The quickest of some runs of a command. Needs Linux or macOS."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command], cwd=cwd, env={**os.environ, **(env or {})}
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"failed: {command}")
        timings.append(Timing(seconds, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)))
    return min(timings)


def processor_seconds(pid: int | None = None, *, living: bool = True) -> float:
    """What a process's ended descendants have used, and by default its living ones too."""
    root = psutil.Process(pid)
    total = sum(root.cpu_times()[2:4])
    for process in root.children(recursive=True) if living else ():
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def phrasewright(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "phrasewright", *arguments]

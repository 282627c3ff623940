"""Time runs, the candidate table and concordances through a real server.

python -m benchmarks.runs_on_the_web browse CORPUS.conllu [--team]
python -m benchmarks.runs_on_the_web workers CORPUS.conllu
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psutil
import requests

from tests.servers import Postgres, Redis, Site, wait_until

NOUN_TERMS = '[upos="ADJ|NOUN"]{1,3} [upos="NOUN"]'
GAPPED = '[upos="VERB"] []{0,3} [upos="ADP"]'
WINDOW = '[upos!="PUNCT"] []{0,2} [upos="NOUN"]'
WORKLOADS = {
    "noun terms": {"patterns": [NOUN_TERMS], "min_freq": 3},
    "verb, gap, adposition": {"patterns": [GAPPED], "min_freq": 3},
    "2- and 3-grams": {"ngrams": "2:3", "min_freq": 3},
}
WORDS = ["the", "take", "good", "new", "ba", "of the", "service", "zu", "time", "go"]


class _Upload:
    """A form with one file, which `requests` would otherwise hold in memory."""

    boundary = "5f0c1d7e9a2b4c68"

    def __init__(self, file: Path) -> None:
        field = f'Content-Disposition: form-data; name="file"; filename="{file.name}"'
        self.file, self.before = file, f"--{self.boundary}\r\n{field}\r\n\r\n".encode()
        self.after = f"\r\n--{self.boundary}--\r\n".encode()

    def __len__(self) -> int:
        return len(self.before) + self.file.stat().st_size + len(self.after)

    def __iter__(self) -> Iterator[bytes]:
        yield self.before
        with self.file.open("rb") as stream:
            yield from iter(lambda: stream.read(1 << 20), b"")
        yield self.after


class Project:
    """A signed-in manager's project, with one corpus."""

    def __init__(self, site: Site) -> None:
        self.site, self.session = site, requests.Session()
        self.session.get(site.setup_link)
        account = {"username": "timer", "password": "a long enough phrase"}
        self.send(site.setup_link.removeprefix(site.url), data=account)
        made = self.send("/api/v1/projects/", json={"name": "Timing", "language": "en"})
        self.path = f"/projects/{made.json()['id']}"

    def send(self, path: str, kind: str | None = None, **options: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"], "Content-Type": kind}
        answer = self.session.post(self.site.url + path, headers=headers, **options)
        assert answer.ok, answer.text
        return answer

    def get(self, path: str) -> requests.Response:
        answer = self.session.get(self.site.url + path)
        assert answer.ok, answer.text
        return answer

    def finish(self, started: requests.Response) -> int:
        def ended() -> dict[str, Any] | None:
            job = self.get(f"/api/v1/jobs/{started.json()['job']}/").json()
            return job if job["finished_at"] else None

        job = wait_until(ended, "the job", seconds=900)
        assert job["state"] == "done", job
        return started.json()["id"]

    def upload(self, corpus: Path) -> None:
        body = _Upload(corpus)
        kind = f"multipart/form-data; boundary={body.boundary}"
        self.corpus = self.finish(self.send(f"/api/v1{self.path}/corpora/", kind, data=body))

    def run(self, settings: dict[str, Any]) -> int:
        body = {"corpora": [self.corpus], **settings}
        return self.finish(self.send(f"/api/v1{self.path}/runs/", json=body))

    def count(self, run: int) -> int:
        return self.get(f"/api/v1/runs/{run}/").json()["candidate_count"]


@contextmanager
def serving(team: bool, *arguments: str) -> Iterator[Project]:
    with ExitStack() as stack:
        env = {}
        if team:
            env["DATABASE_URL"] = stack.enter_context(Postgres(durable=True)).url
            env["REDIS_URL"] = stack.enter_context(Redis()).url
        yield Project(stack.enter_context(Site(*arguments, **env)))


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def report(project: Project, label: str, paths: Iterable[str]) -> None:
    times = [1000 * timed(project.get, path)[0] for path in paths]
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{label}: median {statistics.median(times):.0f} ms, p95 {p95:.0f}, worst {max(times):.0f}"
    )


def browse(corpus: Path, team: bool) -> None:
    draw = random.Random(0)
    with serving(team) as project:
        print(f"upload and index: {timed(project.upload, corpus)[0]:.1f} s")
        for name, settings in (
            WORKLOADS | {"2- to 5-grams": {"ngrams": "2:5", "min_freq": 2}}
        ).items():
            extracting, run = timed(project.run, settings)
            opening, _ = timed(project.get, f"/runs/{run}/")
            print(f"{name}: {project.count(run):,} browsable in {extracting + opening:.2f} s")
        orderings = [sign + name for name in ("freq", "pmi", "t", "dice", "ll") for sign in "- "]
        queries = {
            "sort": lambda: f"ordering={draw.choice([*orderings, 'expression']).strip()}",
            "filter": lambda: f"search={draw.choice(WORDS)}&min_freq={draw.randint(2, 9)}",
            "page": lambda: f"ordering=-pmi&page={(n := draw.randint(1, 10**4))}&offset={50 * n}",
        }
        for name, query in queries.items():
            report(project, f"{name}, page", (f"/runs/{run}/?{query()}" for _ in range(100)))
            report(
                project,
                f"{name}, API",
                (f"/api/v1/runs/{run}/candidates/?{query()}" for _ in range(100)),
            )
        report(
            project,
            "evidence panel",
            (f"/runs/{run}/candidates/{draw.randint(1, 2000)}/" for _ in range(40)),
        )


def concordances(project: Project) -> None:
    draw = random.Random(0)
    run = project.run(WORKLOADS["noun terms"])
    rows = (draw.randint(1, 2000) for _ in range(60))
    paths = (f"/runs/{run}/candidates/{n}/concordance/" for n in rows)
    report(project, "concordance of a candidate", paths)
    searches = ["customer service", "take off", "the", "kick the bucket", GAPPED, NOUN_TERMS]
    paths = (f"{project.path}/concordance/?patterns={draw.choice(searches)}" for _ in range(60))
    report(project, "concordance of a pattern", paths)


def peak_megabytes(pid: int) -> int:
    """Of a process's largest child, mapped files included. Needs Linux."""
    statuses = (Path(f"/proc/{each.pid}/status") for each in psutil.Process(pid).children())
    return max(int(re.findall(r"VmHWM:\s*(\d+)", each.read_text())[0]) for each in statuses) >> 10


def workers(corpus: Path, team: bool) -> None:
    """One worker against two, each pinned to a core; then concordances on the same corpus."""
    workloads = WORKLOADS | {"any word and a noun near it": {"patterns": [WINDOW], "min_freq": 3}}
    with serving(True, "--no-worker") as project, ExitStack() as stack:
        times, tables, pinned = {}, {}, []
        for core in (0, 1):
            worker = project.site.worker(prefix=["taskset", "-c", str(core)])
            pinned.append(stack.enter_context(worker))
            if core == 0:
                print(f"upload and index: {timed(project.upload, corpus)[0]:.1f} s", flush=True)
            time.sleep(5)  # for the new worker to start
            for name, settings in workloads.items():
                times[name, core], run = min(timed(project.run, settings) for _ in range(2))
                tables[name, core] = hash(project.get(f"/api/v1/runs/{run}/export/tsv/").content)
        for name in workloads:
            assert tables[name, 0] == tables[name, 1], "the results differ"
            one, two = times[name, 0], times[name, 1]
            print(f"{name}: one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}x")
        print("peak MB:", *(peak_megabytes(worker.process.pid) for worker in pinned))
        concordances(project)


if __name__ == "__main__":
    scenarios = {scenario.__name__: scenario for scenario in (browse, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--team", action="store_true", help="on Postgres and Redis")
    args = parser.parse_args()
    scenarios[args.scenario](args.corpus, args.team)

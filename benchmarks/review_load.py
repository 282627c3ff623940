"""Many annotators at one judgement a second each, while extraction runs repeat.

python -m benchmarks.review_load CORPUS --annotators 100 --postgres
"""

import argparse
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psutil

from benchmarks.review_client import call, seed, spread
from tests.servers import Postgres, Redis, Site

OVERLAP = 2


class Load:
    def __init__(self, site: Site, annotators: int, seconds: int) -> None:
        self.port, self.seconds = site.port, seconds
        items = annotators * seconds // OVERLAP
        self.seeded = seed(site, annotators=annotators, overlap=OVERLAP, items=items)
        self.campaign = f"campaigns/{self.seeded['campaign']}/"
        self.acknowledged: list[tuple[int, int, str]] = []
        self.times: dict[str, list[float]] = {"submit": [], "next": []}
        self.over, self.runs = threading.Event(), 0

    def lead(self, path: str, body: Any = None, **more: Any) -> Any:
        return call(self.port, self.seeded["lead"], f"/api/v1/{path}", body, **more)

    def finished(self, started: dict[str, int]) -> int:
        while (job := self.lead(f"jobs/{started['job']}/"))["state"] in ("queued", "running"):
            time.sleep(0.25)
        assert job["state"] == "done", job
        return started["id"]

    def upload(self, corpus: Path) -> int:
        field = f'form-data; name="file"; filename="{corpus.name}"'
        head = f"--cut\r\nContent-Disposition: {field}\r\n\r\n"
        form = b"".join([head.encode(), corpus.read_bytes(), b"\r\n--cut--\r\n"])
        data = ("multipart/form-data; boundary=cut", form)
        return self.finished(self.lead(f"projects/{self.seeded['project']}/corpora/", data=data))

    def extract(self, corpus: int) -> None:
        while not self.over.is_set():
            body = {"corpora": [corpus], "preset": "noun-terms"}
            self.finished(self.lead(f"projects/{self.seeded['project']}/runs/", body))
            self.runs += 1

    def annotate(self, who: int) -> None:
        def timed(name: str, path: str, body: Any = None) -> Any:
            started = time.perf_counter()
            answer = call(
                self.port, self.seeded["tokens"][who], f"/api/v1/{self.campaign}{path}", body
            )
            self.times[name].append(time.perf_counter() - started)
            return answer

        chance = random.Random(who)
        due = time.monotonic() + chance.random()
        while True:
            time.sleep(max(due - time.monotonic(), 0))
            due += 1
            if not (items := timed("next", "next/")["results"]):
                return
            item = items[0]["item"]
            # Four in five follow the item, of which two in five are expressions.
            label = ["mwe", "not"][(item % 5 > 1) != (chance.random() < 0.2)]
            timed("submit", "judgements/", {"item": item, "label": label, "key": f"{item}"})
            self.acknowledged.append((item, who, label))

    def check(self) -> None:
        stored, path = [], f"{self.campaign}judgements/?limit=1000"
        while path:
            page = self.lead(path)
            stored += [
                (r["item"], int(r["annotator"].split("-")[1]), r["label"]) for r in page["results"]
            ]
            path = (page["next"] or "").partition("/api/v1/")[2]
        assert sorted(stored) == sorted(self.acknowledged), "lost or doubled"
        votes = Counter(Counter(item for item, _, _ in stored).values())
        assert set(votes) == {OVERLAP}, votes
        assert self.lead(f"{self.campaign}agreement/")["items"] == votes[OVERLAP]
        print(f"{len(stored):,} judgements: none lost or doubled, no error, overlap exact")


def processor_seconds() -> float:
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family if process.is_running())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="without one, no runs")
    parser.add_argument("--annotators", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--postgres", action="store_true")
    args = parser.parse_args()
    with ExitStack() as servers:
        env = {}
        if args.postgres:
            env["DATABASE_URL"] = servers.enter_context(Postgres(durable=True)).url
            env["REDIS_URL"] = servers.enter_context(Redis()).url
        load = Load(servers.enter_context(Site(**env)), args.annotators, args.seconds)
        corpus = args.corpus and load.upload(args.corpus)
        with ThreadPoolExecutor(args.annotators + 1) as pool:
            runs = corpus and pool.submit(load.extract, corpus)
            started, spent = time.monotonic(), processor_seconds()
            try:
                list(pool.map(load.annotate, range(args.annotators)))
            finally:
                load.over.set()
            print(f"{time.monotonic() - started:.0f} s, with {load.runs} runs")
            share = (processor_seconds() - spent) / (time.monotonic() - started)
            print(f"servers, runs and this script kept {share:.2f} cores busy")
            if runs:
                runs.result()
        for name, seconds in load.times.items():
            print(f"{name}: {spread(seconds)}")
        load.check()


if __name__ == "__main__":
    main()

"""The tour of `tests/access`, over HTTP and against the clock."""

import gc
import os
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import requests
from django.test import Client

from benchmarks.timing import processor_seconds
from lexicon.models import Entry
from tests.access import changes
from tests.access.tour import Visitor, looks
from tests.servers import wait_until
from workspace.models import Job, User

REPEATS = 20
# Repeating stops sooner for what is far below the limit, or has taken long in all.
FEW_REPEATS, QUICK_SECONDS, PATIENCE_SECONDS = 6, 0.03, 1.5
DOWNLOAD = re.compile(r"/export/.|download|<form>|<extension>|/(print|report|schema|file)/|xlsx")
KEPT = {
    "/api/v1/campaigns/<campaign_id>/judgements/export/<extension>/": "judgements.csv",
    "/api/v1/projects/<project_id>/export/<format_name>/": "lexicon.json",
}
MEASURES = ["freq", "pmi", "t", "dice", "ll"]
CSRF = "x" * 32
# The servers belong to the process that started this one.
BUSY = partial(processor_seconds, os.getppid())


class Timer(Visitor):
    def __init__(
        self, url: str, ids: dict[str, Any], clock: Callable[[], float] = time.perf_counter
    ) -> None:
        super().__init__(ids)
        self.url, self.clock, self.dice = url, clock, random.Random(0)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.latest: set[str] = set()
        self.sessions = {
            who: _session(who) for who in ("manager", "lexicographer", "ann", "anonymous")
        }

    def send(self, name: str, who: str, method: str, url: str, body: Any, files: Any) -> Any:
        sent = {"json": body} if "/api/" in url and not files else {"data": body, "files": files}
        start = self.clock()
        answer = self.sessions[who].request(
            method, self.url + url, allow_redirects=False, **({} if method == "GET" else sent)
        )
        self.seconds[name].append(self.clock() - start)
        self.latest.add(name)
        return answer.status_code, answer.headers, answer.content

    def finish(self, job_id: int) -> None:
        job = wait_until(
            Job.objects.filter(pk=job_id).exclude(finished_at=None).first, "a job", 900
        )
        assert not job.error, job.error

    def draw(self) -> dict[str, Any]:
        """Other words, rows and pages each time, so that no cache can flatter a call."""
        entry = self.dice.choice(self.known)
        return {
            "entry_id": entry.uid,
            "entry_row": entry.pk,
            "headword": " ".join(re.findall(r"\w+", entry.key)),
            "word": max(filter(str.isalpha, entry.key.split()), key=len, default="time"),
            "measure": self.dice.choice(MEASURES),
            "page": self.dice.randint(1, len(self.known) // 100),
            "candidate_id": self.dice.randint(1, 2_000),
            "sentence": self.dice.randint(0, 10_000),
        }

    def look_around(self) -> None:
        super().look_around()
        entries = Entry.objects.filter(project=self.ids["project_id"], key__regex="[a-z]")
        self.known = list(entries.order_by("pk").values_list("pk", "uid", "key", named=True))
        gc.freeze()  # or this process's own collections would be timed
        self.seconds.clear()

    def open(self, who: str, address: str) -> None:
        self(f"GET {address}", who=who, **self.draw())

    def repeat(self, step: Callable[[], None], most: int = REPEATS) -> None:
        """Once for what a process loads or works out at first, and then up to `most` times."""
        step()
        for done in range(1, most + 1):
            self.latest.clear()
            step()
            times = [self.seconds[name][1:] for name in self.latest]
            quick = max(map(max, times)) < QUICK_SECONDS and done >= FEW_REPEATS
            if quick or max(map(sum, times)) > PATIENCE_SECONDS:
                break


def _session(who: str) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    if who != "anonymous":
        client = Client()
        client.force_login(User.objects.get(username=who))
        session.cookies.update({"sessionid": client.cookies["sessionid"].value, "csrftoken": CSRF})
        session.headers["X-CSRFToken"] = CSRF
    return session


def time_calls(url: str, ids: dict[str, Any], only: str) -> dict[str, list[float]]:
    """`only` is searched for in the addresses, and in the names of the functions that change."""
    User.objects.get_or_create(username="outsider")
    timer = Timer(url, ids)
    timer.look_around()
    for who, address in looks():
        if re.search(only, address) and not DOWNLOAD.search(address):
            timer.repeat(partial(timer.open, who, address))
    for steps, most in ((changes.EVERYDAY, REPEATS), (changes.OCCASIONAL, 1)):
        for step in (step for step in steps if re.search(only, step.__name__)):
            timer.repeat(partial(step, timer), most)
    return timer.seconds


def time_downloads(url: str, ids: dict[str, Any], folder: Path) -> dict[str, float]:
    """Also leaves in `folder` the files that commands read."""
    timer = Timer(url, ids, BUSY)
    timer.look_around()
    for who, address in looks():
        if DOWNLOAD.search(address):
            content = timer(f"GET {address}", who=who)
            if address in KEPT:
                (folder / KEPT[address]).write_bytes(content)
    return {name: seconds for name, [seconds] in timer.seconds.items()}


def time_deletions(url: str, ids: dict[str, Any]) -> dict[str, float]:
    timer = Timer(url, ids, BUSY)
    for thing in (
        "campaigns/<campaign_id>",
        "runs/<run_id>",
        "corpora/<corpus_id>",
        "projects/<project_id>",
    ):
        timer(call := f"DELETE /api/v1/{thing}/")
        start = BUSY()
        wait_until(lambda: not Job.objects.filter(kind="purging").exists(), "a purge", 900)
        timer.seconds[f"the job after {call}"].append(BUSY() - start)
    return {name: seconds for name, [seconds] in timer.seconds.items()}

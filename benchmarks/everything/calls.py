"""The tour of `tests/access`, over HTTP and against the clock."""

import random
import re
import time
from collections import defaultdict
from typing import Any

import requests
from django.test import Client

from lexicon.models import Entry
from tests.access import changes
from tests.access.tour import Visitor, looks
from tests.servers import wait_until
from workspace.models import Job, User

REPEATS = 20
# A call is repeated less often once it has taken this long in all.
PATIENCE_SECONDS = 1.5
MEASURES = ["freq", "pmi", "t", "dice", "ll"]
CSRF = "x" * 32


class Timer(Visitor):
    def __init__(self, url: str, ids: dict[str, Any]) -> None:
        super().__init__(ids)
        self.url, self.dice = url, random.Random(0)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.downloads: set[str] = set()
        self.sessions = {
            who: _session(who) for who in ("manager", "lexicographer", "ann", "anonymous")
        }

    def send(self, name: str, who: str, method: str, url: str, body: Any, files: Any) -> Any:
        sent = {"json": body} if "/api/" in url and not files else {"data": body, "files": files}
        start = time.perf_counter()
        answer = self.sessions[who].request(
            method, self.url + url, allow_redirects=False, **({} if method == "GET" else sent)
        )
        self.seconds[name].append(time.perf_counter() - start)
        self.last = name
        if "Content-Disposition" in answer.headers:
            self.downloads.add(name)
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
            "word": self.dice.choice(re.findall(r"\w+", entry.key)),
            "measure": self.dice.choice(MEASURES),
            "page": self.dice.randint(1, len(self.known) // 100),
            "candidate_id": self.dice.randint(1, 2_000),
            "sentence": self.dice.randint(0, 10_000),
        }

    def look(self, only: str) -> None:
        self.look_around()
        entries = Entry.objects.filter(project=self.ids["project_id"], key__regex="[a-z]")
        self.known = list(entries.only("uid", "key").order_by("pk"))
        self.seconds.clear()
        for who, address in looks():
            for _ in range(1 + REPEATS) if re.search(only, address) else ():
                self(f"GET {address}", who=who, **self.draw())
                if (
                    self.last in self.downloads
                    or sum(self.seconds[self.last][1:]) > PATIENCE_SECONDS
                ):
                    break

    def figures(self) -> dict[str, Any]:
        return {
            name: {"kind": "download" if name in self.downloads else "call", "seconds": seconds}
            for name, seconds in self.seconds.items()
        }


def _session(who: str) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    if who != "anonymous":
        client = Client()
        client.force_login(User.objects.get(username=who))
        session.cookies.update({"sessionid": client.cookies["sessionid"].value, "csrftoken": CSRF})
        session.headers["X-CSRFToken"] = CSRF
    return session


def time_calls(url: str, ids: dict[str, Any], only: str) -> dict[str, Any]:
    """`only` is searched for in the addresses, and in the names of the functions that change."""
    User.objects.get_or_create(username="outsider")
    timer = Timer(url, ids)
    timer.look(only)
    for steps, repeats in ((changes.EVERYDAY, 1 + REPEATS), (changes.OCCASIONAL, 2)):
        for step in (step for step in steps if re.search(only, step.__name__)):
            for _ in range(repeats):
                step(timer)
    return timer.figures()


def time_deletions(url: str, ids: dict[str, Any]) -> dict[str, Any]:
    timer = Timer(url, ids)
    for thing in ("campaigns/<campaign_id>", "runs/<run_id>", "corpora/<corpus_id>", "~"):
        timer(f"DELETE /api/v1/{thing}/")
    return {
        f"Delete the {what}": {"kind": "long", "seconds": seconds}
        for what, seconds in zip(
            ("campaign", "run", "corpus", "project"), timer.seconds.values(), strict=True
        )
    }

"""People who keep working through every fault, and remember what the server told them."""

import csv
import io
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, pairwise
from threading import Event
from typing import Any

import requests
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import fleiss_kappa

from tests.servers import Site, wait_until

ANNOTATORS = ["ann", "bob", "cyd", "dee", "eli", "fay", "gus", "hal"]
LABELS = ["mwe", "not"]
SENTENCES, SENTENCE_WORDS, MIN_FREQ = 40_000, 10, 5
PATIENCE_SECONDS = 120


class Load:
    """Annotators judge, while a manager uploads a corpus and runs it, again and again."""

    def __init__(self, site: Site, seed: int, items: int, team: int) -> None:
        self.annotators = annotators = ANNOTATORS[:team]
        self.site, self.seed, self.stopping = site, seed, Event()
        self.mid_job = Event()
        self.tokens = {name: site.add_user(name) for name in ["manager", *annotators]}
        # By key: the annotator, item and label, in the order in which each person was answered.
        self.acknowledged: dict[str, tuple[str, int, str]] = {}
        self.counts: Counter[str] = Counter()
        self.people: list[Future[None]] = []
        self.text, self.bigrams = _corpus(random.Random(seed))
        project = self.call("projects/", json={"name": "Faults", "language": "en"}).json()["id"]
        self.project = f"projects/{project}/"
        for name in annotators:
            self.call(f"{self.project}members/", json={"username": name, "role": "annotator"})
        setup = {"name": "Load", "labels": LABELS, "annotators": annotators, "overlap": 2}
        listed = [f"item {number}" for number in range(items)]
        made = self.call(f"{self.project}campaigns/", json=setup | {"expressions": listed}).json()
        assert not made.get("job") or self._ends_well(made["job"])
        self.campaign = f"campaigns/{made['id']}/"

    def call(self, path: str, who: str = "manager", method: str = "", **body: Any) -> Any:
        """Ask until the server answers, as the judging page does."""
        url = path if path.startswith("http") else f"{self.site.url}/api/v1/{path}"
        method, headers = method or ("POST" if body else "GET"), self._headers(who)
        deadline = time.monotonic() + PATIENCE_SECONDS
        again = False
        while True:
            try:
                response = requests.request(method, url, headers=headers, timeout=60, **body)
                if response.status_code < 500:
                    self.counts["judgements sent again"] += bool(
                        again and who in ANNOTATORS and body
                    )
                    assert response.ok, (path, response.text)
                    return response
            except requests.RequestException:
                pass
            assert time.monotonic() < deadline, f"no answer from {path}"
            again = True
            time.sleep(0.2)

    def _headers(self, who: str) -> dict[str, str]:
        return {"Authorization": f"Token {self.tokens[who]}"}

    def all(self, path: str) -> list[Any]:
        page, rows = {"next": f"{path}?limit=1000"}, []
        while page["next"]:
            page = self.call(page["next"]).json()
            rows += page["results"]
        return rows

    @contextmanager
    def running(self) -> Iterator[None]:
        with ThreadPoolExecutor(len(self.annotators) + 1) as pool:
            self.people = [pool.submit(self._judge, name) for name in self.annotators]
            self.people.append(pool.submit(self._extract))
            try:
                yield
            finally:
                self.stopping.set()
        for person in self.people:
            person.result()

    def wait_for_judgements(self, more: int) -> None:
        wanted = len(self.acknowledged) + more
        wait_until(lambda: len(self.acknowledged) >= wanted, "judgements to be accepted")
        for person in self.people:
            assert not person.done() or person.result()

    def _judge(self, name: str) -> None:
        draw, keys = random.Random(f"{self.seed} {name}"), (f"{name}-{n}" for n in count())
        while not self.stopping.wait(0.05):
            for each in self.call(f"{self.campaign}next/", name).json()["results"]:
                for _ in range(2 if draw.random() < 0.1 else 1):  # a change of mind
                    label = LABELS[(each["item"] + (draw.random() < 0.2)) % 2]
                    key = next(keys)
                    body = {"item": each["item"], "label": label, "key": key, "comment": key}
                    self.call(f"{self.campaign}judgements/", name, json=body)
                    self.acknowledged[key] = (name, each["item"], label)
                    time.sleep(0.1)

    def _extract(self) -> None:
        while not self.stopping.is_set():
            files = {"file": ("words.conllu", self.text)}
            corpus = self.call(f"{self.project}corpora/", files=files).json()
            if not self._ends_well(corpus["job"]):
                continue
            settings = {"corpora": [corpus["id"]], "ngrams": [2, 2], "min_freq": MIN_FREQ}
            run = self.call(f"{self.project}runs/", json=settings).json()
            self._ends_well(run["job"])
            self._check_results()

    def _ends_well(self, job: int) -> bool:
        def ended() -> Any:
            time.sleep(0.1)
            state = self.call(f"jobs/{job}/").json()["state"]
            self.mid_job.set() if state == "running" else self.mid_job.clear()
            return state not in ("queued", "running") and state

        return bool(wait_until(ended, f"job {job} to end", 2 * PATIENCE_SECONDS) == "done")

    def _check_results(self) -> None:
        """Whatever is shown as ready is whole. It is then deleted, to leave room for more."""
        for kind in ("runs", "corpora"):
            for made in self.all(f"{self.project}{kind}/"):
                self._ends_well(made["job"])  # one may stem from a request whose answer was lost
            for made in self.all(f"{self.project}{kind}/"):
                if made["ready"] and kind == "runs":
                    found = self.all(f"runs/{made['id']}/candidates/")
                    assert {row["expression"]: row["freq"] for row in found} == self.bigrams
                elif made["ready"]:
                    assert made["words"] == SENTENCES * SENTENCE_WORDS
                self.counts[f"{kind} found whole"] += made["ready"]
                self._delete(f"{kind}/{made['id']}/")

    def _delete(self, path: str) -> None:
        url = f"{self.site.url}/api/v1/{path}"
        try:
            requests.delete(url, headers=self._headers("manager"), timeout=60)
        except requests.RequestException:
            self.counts["deletions cut short"] += 1  # if it is still there, it is checked again

    def check(self) -> dict[str, Any]:
        self._check_results()
        jobs = self.all(f"{self.project}jobs/")
        assert all(job["state"] == "done" or job["error"] for job in jobs), jobs
        log = self.call(f"{self.campaign}judgements/export/csv/?log=true").content
        rows = csv.DictReader(io.StringIO(log.decode("utf-8-sig")))
        stored = [(r["comment"], (r["annotator"], int(r["item"]), r["label"])) for r in rows]
        assert sorted(stored) == sorted(self.acknowledged.items())
        votes: dict[int, dict[str, str]] = defaultdict(dict)
        for name, item, label in self.acknowledged.values():
            votes[item][name] = label
        self._check_agreement([each for each in votes.values() if len(each) == 2])
        admitted = sum(list(each.values()) == [LABELS[0]] * 2 for each in votes.values())
        entries = self.all(f"{self.project}entries/")
        assert sum(entry["status"] != "rejected" for entry in entries) == admitted
        return {
            "judgements": len(stored),
            **self.counts,
            "jobs": Counter(job["error"] or job["state"] for job in jobs),
        }

    def _check_agreement(self, votes: list[dict[str, str]]) -> None:
        live = self.call(f"{self.campaign}agreement/").json()
        assert sum(pair["items"] for pair in live["pairs"]) == len(votes)
        for pair in live["pairs"]:
            a, b = pair["annotators"]
            shared = [(each[a], each[b]) for each in votes if each.keys() == {a, b}]
            assert len(shared) == pair["items"]
            if len({label for both in shared for label in both}) < 2:
                assert pair["cohen_kappa"] is None
            else:
                expected = cohen_kappa_score(*zip(*shared, strict=True))
                assert abs(expected - pair["cohen_kappa"]) < 1e-9
        table = [[list(each.values()).count(label) for label in LABELS] for each in votes]
        assert abs(fleiss_kappa(table) - live["fleiss_kappa"]) < 1e-9


def _corpus(draw: random.Random) -> tuple[bytes, dict[str, int]]:
    """Made-up CoNLL-U, and a plain count of its frequent pairs."""
    vocabulary = [f"z{a}{b}" for a in "aeiou" for b in "bdgkl"]
    lines, pairs = [], Counter[str]()
    for _ in range(SENTENCES):
        words = draw.choices(vocabulary, k=SENTENCE_WORDS)
        pairs.update(map(" ".join, pairwise(words)))
        lines += [f"{n}\t{w}\t{w}\tNOUN" + "\t_" * 6 for n, w in enumerate(words, 1)] + [""]
    return "\n".join(lines).encode() + b"\n", {k: n for k, n in pairs.items() if n >= MIN_FREQ}

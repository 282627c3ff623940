"""Time a large lexicon through a real server: import, search, entry pages and every export.

    python -m benchmarks.lexicon_scale multiword-lemmas.tsv.gz [--copies 10] [--postgres]

The file is a table of headwords, such as Open English WordNet's multiword lemmas.
"""

import argparse
import gzip
import random
import re
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import requests

from lexicon.formats import FORMATS
from tests import servers

REQUESTS = 100
# Label Studio exported 10,000 rows in 7.1 s, as JSON and as CSV.
LABEL_STUDIO_ROWS_A_SECOND = 10_000 / 7.1


class Client:
    """Signed in as the first account, which manages one project."""

    def __init__(self, site: servers.Site) -> None:
        self.url, self.session = site.url, requests.Session()
        self.session.trust_env = False
        self.session.get(site.setup_link)
        secret = "a long benchmark passphrase"
        form = {"username": "bench", "password": secret}
        self.post(site.setup_link, data=form)
        project = self.post(f"{self.url}/api/v1/projects/", json={"name": "B", "language": "en"})
        self.pages = f"{self.url}/projects/{project.json()['id']}/"
        self.api = self.pages.replace("/projects/", "/api/v1/projects/")

    def post(self, url: str, **body: object) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        response = self.session.post(url, headers=headers, **body)
        response.raise_for_status()
        return response

    def get(self, url: str, **query: object) -> requests.Response:
        response = self.session.get(url, params=query)
        response.raise_for_status()
        return response

    def import_(self, table: bytes) -> dict[str, int]:
        files = {"file": ("lexicon.tsv", table)}
        started = self.post(f"{self.api}imports/", files=files, data={"apply": "true"}).json()
        while (job := self.get(f"{self.url}/api/v1/jobs/{started['job']}/").json())[
            "state"
        ] != "done":
            assert job["state"] in ("queued", "running"), job
            time.sleep(0.2)
        return self.get(f"{self.url}/api/v1/imports/{started['id']}/").json()["summary"]["counts"]


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{name:32} {time.perf_counter() - start:7.1f} s", flush=True)


@contextmanager
def memory_growth(site: servers.Site) -> Iterator[list[float]]:
    """The most megabytes by which any of the server's processes grows."""
    processes = psutil.Process(site.process.pid).children(recursive=True)
    before, growth, done = [p.memory_info().rss for p in processes], [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            grown = (p.memory_info().rss - rss for p, rss in zip(processes, before, strict=True))
            growth[0] = max(growth[0], max(grown) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    yield growth
    done.set()
    watcher.join()


def latencies(name: str, call: Callable[[], object]) -> None:
    times = []
    for _ in range(REQUESTS):
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1000)
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name:32} median {median:5.1f} ms, p95 {p95:5.1f} ms", flush=True)


def time_pages(client: Client, headwords: list[str]) -> None:
    seeded = random.Random(1)

    def query() -> str:
        """A whole headword, one of its words, the start of one, or a misspelling."""
        headword = seeded.choice(headwords)
        word = seeded.choice(headword.split())
        return seeded.choice([headword, word, word[:3], f"{word}qx"])

    found = (client.get(f"{client.pages}entries/", q=query()).text for _ in range(20))
    ids = [uid for page in found for uid in re.findall(r'name="id" value="(\w+)"', page)]
    with timed("release"):
        slug = client.post(f"{client.api}releases/", json={"name": "1"}).json()["slug"]
    dictionary = f"{client.url}/dictionary/{slug}/"
    pages = len(headwords) // 60
    latencies("search page", lambda: client.get(f"{client.pages}entries/", q=query()))
    latencies("search over REST", lambda: client.get(f"{client.api}entries/", q=query()))
    latencies(
        "list, any page",
        lambda: client.get(f"{client.pages}entries/", page=seeded.randint(1, pages)),
    )
    latencies("entry editor", lambda: client.get(f"{client.pages}entries/{seeded.choice(ids)}/"))
    latencies("entry over REST", lambda: client.get(f"{client.api}entries/{seeded.choice(ids)}/"))
    latencies("dictionary search", lambda: client.get(dictionary, q=query()))
    latencies("dictionary entry", lambda: client.get(f"{dictionary}{seeded.choice(ids)}/"))


def time_exports(client: Client, site: servers.Site, formats: list[str]) -> None:
    for name in formats:
        client.session.get(f"{client.api}export/{name}/", params={"status": "draft"})  # loads code
        with memory_growth(site) as growth:
            start = time.perf_counter()
            response = client.session.get(f"{client.api}export/{name}/", stream=True)
            size = sum(map(len, response.iter_content(1 << 16)))
            seconds = time.perf_counter() - start
        rate = int(response.headers["X-Entries"]) / seconds
        print(
            f"export {name:16} {seconds:5.1f} s {size / 1e6:6.1f} MB {rate:9,.0f} entries/s "
            f"{rate / LABEL_STUDIO_ROWS_A_SECOND:5.1f}x Label Studio  memory +{growth[0]:.0f} MB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="repeat the rows, with a prefix")
    parser.add_argument("--formats", default=",".join(FORMATS))
    parser.add_argument("--postgres", action="store_true")
    args = parser.parse_args()
    header, *rows = gzip.decompress(args.table.read_bytes()).decode().splitlines()
    rows = [f"{'x' * copy}{row}" for copy in range(args.copies) for row in rows]
    table = "\n".join([header, *rows]).encode()
    with ExitStack() as stack:
        env = {}
        if args.postgres:
            env["DATABASE_URL"] = stack.enter_context(servers.Postgres(durable=True)).url
            env["REDIS_URL"] = stack.enter_context(servers.Redis()).url
        site = stack.enter_context(servers.Site(**env))
        client = Client(site)
        for name in ("import", "import again"):
            with timed(name):
                print({outcome: n for outcome, n in client.import_(table).items() if n})
        time_pages(client, [row.partition("\t")[0] for row in rows])
        time_exports(client, site, args.formats.split(","))


if __name__ == "__main__":
    main()

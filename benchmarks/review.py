"""Submit + next over the API: beside Label Studio, and with a million judgements stored.

python -m benchmarks.review peer PATH/TO/label-studio
python -m benchmarks.review scale
"""

import argparse
import os
import secrets
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import requests

from benchmarks.review_client import call, seed, spread
from tests.servers import Server, Site, wait_until

ROUNDS, WARM_UP, TURN = 210, 10, 10
LABEL_CONFIG = (
    '<View><Text name="text" value="$text"/><Choices name="label" toName="text" choice="single">'
    '<Choice value="MWE"/><Choice value="Not MWE"/></Choices></View>'
)


class LabelStudio(Server):
    """On loopback only, with its analytics, error reports and version check switched off."""

    def __init__(self, program: str) -> None:
        super().__init__()
        self.program, self.token = program, secrets.token_hex(20)

    def start(self) -> None:
        env = os.environ | {
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "FEATURE_FLAGS_OFFLINE": "true",
            "LABEL_STUDIO_BASE_DATA_DIR": str(self.folder / "data"),
            "XDG_CONFIG_HOME": str(self.folder / "cfg"),
            "XDG_DATA_HOME": str(self.folder / "xdg"),
        }
        command = [self.program, "start", "--no-browser", "--internal-host", "127.0.0.1"]
        command += ["--port", str(self.port), "--username", "bench@example.org"]
        command += ["--password", secrets.token_hex(12), "--user-token", self.token]
        self.launch([*command, "--enable-legacy-api-token"], "", env=env, cwd=self.folder)
        wait_until(self._healthy, "Label Studio", seconds=400)

    def _healthy(self) -> bool:
        try:
            return bool(call(self.port, self.token, "/health"))
        except OSError:
            return False

    def rounds(self) -> Iterator[int]:
        def api(path: str, body: Any = None) -> Any:
            return call(self.port, self.token, f"/api/{path}", body)

        project = api("projects", {"title": "Benchmark", "label_config": LABEL_CONFIG})["id"]
        text = "Candidate {}: she finally made a decision about the offer."
        api(f"projects/{project}/import", [{"text": text.format(n)} for n in range(10_000)])
        choice = {"from_name": "label", "to_name": "text", "type": "choices"}
        answer = {"result": [choice | {"value": {"choices": ["MWE"]}}], "lead_time": 1.0}
        while True:
            task = api(f"projects/{project}/next")["id"]
            yield task
            api(f"tasks/{task}/annotations", answer)


def rounds(site: Site, seeded: dict[str, Any], label: str, who: int = 0) -> Iterator[int]:
    base, token = f"/api/v1/campaigns/{seeded['campaign']}/", seeded["tokens"][who]
    while True:
        item = call(site.port, token, f"{base}next/")["results"][0]["item"]
        yield item
        call(site.port, token, f"{base}judgements/", {"item": item, "label": label})


def compare(loops: dict[str, Iterator[int]]) -> None:
    """Take turns, so that whatever else the machine does falls on all alike."""
    items = {name: [next(loop)] for name, loop in loops.items()}
    seconds: dict[str, list[float]] = {name: [] for name in loops}
    for _ in range(ROUNDS // TURN):
        for name, loop in loops.items():
            for _ in range(TURN):
                started = time.perf_counter()
                items[name].append(next(loop))
                seconds[name].append(time.perf_counter() - started)
    base = median(next(iter(seconds.values()))[WARM_UP:])
    for name, times in seconds.items():
        assert len(set(items[name])) == ROUNDS + 1
        kept = times[WARM_UP:]
        print(f"{name}: {spread(kept)}; first row / this = {base / median(kept):.2f}")


def timed(action: Callable[[], Any], times: int = 20) -> str:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return spread(seconds)


def peer(args: argparse.Namespace) -> None:
    with LabelStudio(args.program) as studio, Site("--no-worker") as site:
        alone, pair = seed(site), seed(site, annotators=2, overlap=2)
        compare(
            {
                "Label Studio": studio.rounds(),
                "overlap 2, first vote": rounds(site, pair, "mwe"),
                "overlap 1, each vote rejects": rounds(site, alone, "not"),
                "overlap 1, each vote makes an entry": rounds(site, seed(site), "mwe"),
            }
        )


def scale(args: argparse.Namespace) -> None:
    with Site("--no-worker") as small, Site("--no-worker") as large:
        team = {"annotators": 20, "overlap": 2, "items": 3_000}
        few, many = seed(small, **team, judged=1_000), seed(large, **team, judged=args.judged)
        compare(
            {
                "1,000 stored": rounds(small, few, "mwe"),
                f"{args.judged:,} stored": rounds(large, many, "mwe"),
            }
        )
        for path in ("agreement/", "judgements/", "items/", "adjudication/groups/"):
            address = f"/api/v1/campaigns/{many['campaign']}/{path}"
            print(path, timed(partial(call, large.port, many["lead"], address)))
        whole = ["report/", "judgements/export/csv/", "judgements/export/csv/?log=true"]
        for method, path in [*(("GET", path) for path in whole), ("DELETE", "")]:
            address = f"{large.url}/api/v1/campaigns/{many['campaign']}/{path}"
            headers, started = {"Authorization": f"Token {many['lead']}"}, time.perf_counter()
            answer = requests.request(method, address, headers=headers, timeout=600)
            answer.raise_for_status()
            seconds = time.perf_counter() - started
            print(f"{method} {path}: {seconds:.1f} s, {len(answer.content) / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    beside = commands.add_parser("peer")
    beside.add_argument("program")
    beside.set_defaults(run=peer)
    stored = commands.add_parser("scale")
    stored.add_argument("--judged", type=int, default=1_000_000)
    stored.set_defaults(run=scale)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()

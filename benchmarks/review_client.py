"""What the review benchmarks share: a seeded site, and timed calls on fresh connections."""

import http.client
import json
import statistics
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from tests.servers import Site
from tests.support import ROOT


def seed(site: Site, **options: int) -> dict[str, Any]:
    arguments = [f"--{name}={value}" for name, value in options.items()]
    command = [sys.executable, "-m", "benchmarks.review_seed", *arguments]
    return json.loads(subprocess.check_output(command, env=site.env, cwd=ROOT))


def call(
    port: int, token: str, path: str, body: Any = None, data: tuple[str, bytes] | None = None
) -> Any:
    """A GET, or a POST of JSON or of (content type, bytes). Anything but success raises."""
    kind, payload = data or (
        "application/json",
        None if body is None else json.dumps(body).encode(),
    )
    headers = {"Authorization": f"Token {token}", "Connection": "close", "Content-Type": kind}
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
    try:
        connection.request("POST" if payload else "GET", path, payload, headers)
        response = connection.getresponse()
        answer = response.read()
    finally:
        connection.close()
    if response.status >= 300:
        raise RuntimeError(f"{path}: {response.status} {answer[:200]!r}")
    return json.loads(answer)


def spread(seconds: Sequence[float]) -> str:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return (
        f"median {1000 * median:.1f} ms, p95 {1000 * p95:.1f} ms, max {1000 * max(seconds):.0f} ms"
    )

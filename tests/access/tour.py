"""A visit to every URL, as a team would use it, for counting queries and for timing.

`send` and `finish` are what differs between the two.
"""

import json
import re
from pathlib import Path

from annotation.learning.catalogue import TOOLS
from tests.access.world import TABLE, fill

LINES = Path(__file__).with_name("looks.txt").read_text().splitlines()
LISTED = [line.split(maxsplit=1) for line in LINES if line and line[0] != "#"]


def route_of(address):
    """The line of the access table that an address falls under."""
    return re.sub(r"<\w+_campaign_id>", "<campaign_id>", re.split(r"[?# ]", address)[0])


def looks():
    """Who opens which address."""
    listed = {route_of(address) for _, address in LISTED}
    bare = [route for route, (look, _) in TABLE.items() if look != "-" and route not in listed]
    found = [("manager", route) for route in bare] + [(w, a) for w, a in LISTED if w != "-"]
    return sorted(found, key=lambda look: look[::-1])


class Visitor:
    def __init__(self, ids):
        self.ids, self.routes = ids, set()

    def send(self, name, who, method, url, body, files):
        """Returns the status, the headers and the content.

        `name` says which call this is. `files` maps a field to a file's name and content.
        """
        raise NotImplementedError

    def finish(self, job_id):
        raise NotImplementedError

    def look_around(self):
        """Switch on every tool, and find the ids that addresses take besides the project's own."""
        self("PATCH /api/v1/~/research/", {"tools": list(TOOLS)})
        marked = self("GET /api/v1/campaigns/<sentence_campaign_id>/consistency/")["results"]
        entries = self("GET /api/v1/~/entries/")["results"]
        self.ids |= {"marked": marked[0]["expression"], "other_entry_id": entries[-1]["id"]}

    def __call__(self, call, body=None, *, who="manager", files=None, wait=True, **ids):
        """`call` is a method and an address, with ~ for the project. Returns JSON or bytes."""
        method, address = call.split(maxsplit=1)
        address = address.replace("~/", "projects/<project_id>/")
        self.routes.add(route_of(address))
        name = f"{method} {address}" + ("" if who == "manager" else f" (as {who})")
        url = fill(address, self.ids | ids)
        status, headers, content = self.send(name, who, method, url, body or {}, files or {})
        assert status < 400, f"{name}: {status} {content[-1000:]!r}"
        self.location = headers.get("Location", "")
        if status == 202 and wait:
            self.finish(json.loads(content)["job"])
        is_json = headers.get("Content-Type") == "application/json"
        return json.loads(content) if is_json and "Content-Disposition" not in headers else content

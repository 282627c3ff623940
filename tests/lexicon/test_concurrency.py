"""Simultaneous requests to a real server, on SQLite and on Postgres."""

import json
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor


def test_of_simultaneous_edits_to_one_version_exactly_one_is_saved(site):
    headers = {"Authorization": f"Token {site.add_user('lee')}", "Content-Type": "application/json"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(method, path, body=None):
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(f"{site.url}/api/v1/{path}", data, headers, method=method)
        try:
            with opener.open(request) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as refusal:
            return refusal.code, json.load(refusal)

    project = call("POST", "projects/", {"name": "Idioms", "language": "en"})[1]["id"]
    entries = f"projects/{project}/entries/"
    with ThreadPoolExecutor(6) as pool:
        added = list(pool.map(lambda _: call("POST", entries, {"headword": "red tape"}), range(6)))
        assert sorted(status for status, _ in added) == [201] + [409] * 5
        path = f"{entries}{min(added, key=lambda each: each[0])[1]['id']}/"
        edits = list(
            pool.map(lambda n: call("PATCH", path, {"version": 1, "note": str(n)}), range(6))
        )
    assert sorted(status for status, _ in edits) == [200] + [409] * 5
    assert (200, call("GET", path)[1]) in edits

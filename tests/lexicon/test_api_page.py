"""The shell commands of docs/api.md, run against a server."""

import json
import os
import re
import shutil
import subprocess

from tests.support import ROOT, unavailable
from workspace.services.tokens import token_create


def test_from_a_token_to_an_export(live_server, team, tmp_path):
    if not (shutil.which("curl") and shutil.which("sh")):
        unavailable("needs curl and a POSIX shell")
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    token = token_create(user=team.outsider, name="walk")[1]
    env = os.environ | {"PHRASEWRIGHT": live_server.url, "TOKEN": token, "no_proxy": "*"}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "needless official rules" in (tmp_path / "lexicon.csv").read_text(encoding="utf-8")
    exported = json.loads((tmp_path / "lexicon.json").read_text(encoding="utf-8"))
    assert (exported["release"], exported["entries"][0]["headword"]) == ("1.0", "red tape")


def test_a_read_only_token_exports_and_changes_nothing(lexicon, team):
    token = token_create(user=team.lexicographer.user, name="site", read_only=True)[1]
    lexicon.client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    lexicon.call("post", "entries/", {"headword": "red tape"}, 403)
    assert json.loads(lexicon.export("json"))["entries"] == []

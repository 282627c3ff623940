"""Backups and project files between real installations, on both databases."""

import zipfile
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import requests

from tests.servers import Site
from tests.support import phrasewright
from tests.worked_project import in_installation


def refusal(site, *arguments):
    done = phrasewright(*arguments, env=site.env)
    assert done.returncode == 2, done.stderr
    return done.stderr


@pytest.fixture
def idle():
    """Makes installations whose servers are not running."""
    made = []
    yield lambda **env: made.append(Site(**env)) or made[-1]
    for site in made:
        site.discard()


def test_a_backup_goes_from_sqlite_to_postgres_and_back(idle, team_servers, tmp_path):
    laptop, team, other = idle(), idle(**team_servers.env), idle()
    in_installation(laptop, "build")
    expected = in_installation(laptop, "facts")
    assert len(expected["red tape: history"]["results"]) >= 3
    assert len(expected["First: log"]) == 16
    for source, target in [(laptop, team), (team, other)]:
        source.command("backup", tmp_path / "all.zip")
        target.command("restore", tmp_path / "all.zip")
        assert in_installation(target, "facts") == expected
        target.add_user(f"newcomer{target.port}")  # new rows find their ids free


def test_a_project_goes_to_another_installation_by_command(idle, team_servers, tmp_path):
    laptop, team, file = idle(), idle(**team_servers.env), tmp_path / "project.zip"
    in_installation(laptop, "build")
    assert "manages: none" in refusal(laptop, "project", "export", file, "--user", "ann")
    laptop.command("project", "export", file, "--user", "manager", "--project", "office idioms")
    team.add_user("manager")
    said = team.command("project", "import", file, "--user", "manager")
    assert "no account here: ann, bob, lexicographer" in said
    ours, theirs = (in_installation(site, "facts") for site in (laptop, team))
    for part in ("release", "candidates"):
        assert ours[part] == theirs[part]
    assert ours["First: agreement"]["pairs"] == theirs["First: agreement"]["pairs"]


def test_a_backup_made_while_people_judge_is_one_moment(site, idle, tmp_path):
    session = requests.Session()
    session.headers["Authorization"] = f"Token {site.add_user('ann')}"

    def call(path, url=site.url, **body):
        response = session.request("POST" if body else "GET", f"{url}/api/v1/{path}", json=body)
        response.raise_for_status()
        return response.json()

    project = call("projects/", name="Busy", language="en")["id"]
    setup = {"name": "Long", "labels": ["mwe", "not"], "annotators": ["ann"], "overlap": 1}
    listed = [f"item {number}" for number in range(2000)]
    path = f"campaigns/{call(f'projects/{project}/campaigns/', expressions=listed, **setup)['id']}/"
    judged, stop = [], Event()

    def judge():
        while not stop.is_set() and (waiting := call(f"{path}next/")["results"]):
            call(f"{path}judgements/", item=waiting[0]["item"], label="mwe")
            judged.append(waiting[0]["item"])
            stop.wait(0.01)

    with ThreadPoolExecutor() as pool:
        judging = pool.submit(judge)
        try:
            site.command("backup", tmp_path / "all.zip")
        finally:
            stop.set()
        judging.result()
    assert "stop it first" in refusal(site, "restore", tmp_path / "all.zip", "--replace")

    copy = idle()
    copy.command("restore", tmp_path / "all.zip")
    with copy:
        kept = [row["item"] for row in call(f"{path}judgements/?limit=1000", copy.url)["results"]]
        entries = call(f"projects/{project}/entries/?limit=1000", copy.url)["results"]
    assert kept
    assert sorted(kept) == sorted(judged[: len(kept)])
    assert len(entries) == len(kept)  # each vote, its decision and its entry commit together


def test_restore_overwrites_nothing_unasked(idle, tmp_path):
    first, second, file = idle(), idle(), tmp_path / "all.zip"
    assert "nothing to back up" in refusal(first, "backup", file)
    first.add_user("maria")
    first.command("backup", file)
    assert "not an archive" in refusal(first, "backup", first.data / "phrasewright.sqlite3")

    # The files of a laptop, in a folder now used with another database.
    (second.data / "projects/1").mkdir(parents=True)
    (second.data / "projects/1/upload").write_text("only copy")
    assert "--replace" in refusal(second, "restore", file)
    second.command("restore", file, "--replace")
    assert next(second.data.glob("before-restore-*/1/upload")).read_text() == "only copy"

    second.add_user("omar")
    assert "--replace" in refusal(second, "restore", file)
    second.command("restore", file, "--replace")
    assert "omar" in refusal(second, "user", "reset", "omar")
    with zipfile.ZipFile(next(second.data.glob("before-restore-*.zip"))) as earlier:
        assert b"omar" in earlier.read("rows/workspace.user.jsonl")

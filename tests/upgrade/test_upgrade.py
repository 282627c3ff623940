"""Each zip here holds a version's data folder, a backup of it, and what that version read in it."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.servers import Site
from tests.support import phrasewright
from tests.worked_project import in_installation

KEPT = sorted(Path(__file__).parent.glob("*.zip"))
# Descriptions that are put together on reading. An example's sense is named by its number.
REWORDED = {"sense 8cf4)": "sense 1)"}


def within(now, then):
    """What is read now, without the fields that later versions have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(now.get(key), then[key]) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [within(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.fixture(params=KEPT, ids=lambda path: path.stem)
def earlier(request):
    site = Site()
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(site.folder)
    yield site
    site.discard()


@pytest.mark.parametrize("way", ["data folder", "backup"])
def test_earlier_work_reads_the_same(earlier, way):
    if way == "backup":
        earlier.env["PHRASEWRIGHT_DATA"] = str(earlier.folder / "restored")
        earlier.command("restore", earlier.folder / "backup.zip")
    facts = (earlier.folder / "facts.json").read_text("utf-8")
    for said, says in REWORDED.items():
        facts = facts.replace(said, says)
    then = json.loads(facts)
    assert within(in_installation(earlier, "facts"), then) == then


def test_a_database_that_a_newer_version_has_used_is_refused(earlier):
    with closing(sqlite3.connect(earlier.data / "phrasewright.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'learning', '9999_x', 0)")
    done = phrasewright("user", "add", "maria", env=earlier.env)
    assert done.returncode == 2
    assert "a newer Phrasewright" in done.stderr


def test_sqlite_is_copied_before_it_is_migrated(earlier):
    with closing(sqlite3.connect(earlier.data / "phrasewright.sqlite3")) as database, database:
        database.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
        database.execute("DROP TABLE django_session")
    earlier.add_user("maria")
    (copy,) = earlier.data.glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        names = {name for (name,) in database.execute("SELECT username FROM workspace_user")}
    assert names == {"manager", "lexicographer", "ann", "bob"}

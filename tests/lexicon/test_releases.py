"""Releases, exports of them, and the public dictionary."""

import json
import shutil

import pytest
from django.test import Client

from lexicon.formats import FORMATS
from tests.lexicon.samples import LEG, written


def headwords(exported):
    return [entry["headword"] for entry in json.loads(exported)["entries"]]


def test_a_releases_export_never_changes(lexicon, team):
    lexicon.import_(written("json"), "sample.json")
    made = lexicon.call("post", "releases/", {"name": "1.0", "authors": ["Ann"]}, 201)
    assert (made["entry_count"], made["left_out"], made["licence"]) == (4, 1, "CC BY 4.0")
    before = {name: lexicon.export(name, release="1.0") for name in FORMATS}

    lexicon.edit(lexicon.get(f"entries/{LEG}/"), headword="pull a leg")
    lexicon.call(
        "post", "entries/bulk/", {"ids": [e["id"] for e in lexicon.entries()], "deleted": True}
    )
    lexicon.call("patch", "lexicon/", {"title": "Another", "licence": "CC0 1.0"})
    assert {name: lexicon.export(name, release="latest") for name in FORMATS} == before
    # Written afresh, only the workbook differs: it records when it was made.
    shutil.rmtree(team.project.folder / "releases")
    assert {n for n in FORMATS if lexicon.export(n, release="1.0") != before[n]} <= {"xlsx"}


def test_exports_are_filtered_and_say_how_many_they_leave_out(lexicon):
    lexicon.add("give up", type="verbal", subtype="VPC.full")
    lexicon.add("red tape", type="nominal")
    lexicon.add("blue tape", status="draft")
    lexicon.call("post", "releases/", {"name": "1"})
    assert headwords(lexicon.export("json")) == ["give up", "red tape"]
    assert headwords(lexicon.export("json", status="draft,rejected")) == ["blue tape"]
    assert headwords(lexicon.export("json", release="1", type="VPC.full")) == ["give up"]
    response = lexicon.client.get(f"{lexicon.base}export/csv/?type=nominal", HTTP_ACCEPT="text/csv")
    assert (response["X-Entries"], response["X-Entries-Left-Out"]) == ("1", "2")
    assert response["Content-Disposition"] == 'attachment; filename="idioms.csv"'


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("export/pdf/", 400, "no format “pdf”"),
        ("export/json/?status=good", 400, "not a status"),
        ("export/json/?release=latest", 404, "no release"),
        ("export/tbx/", 400, "at least one entry"),
    ],
)
def test_exports_that_cannot_be_made(lexicon, path, status, message):
    assert message in lexicon.call("get", path, expect=status)["detail"]


@pytest.mark.parametrize("name", ["1.0", "Latest", "a/b", "..", "x" * 61])
def test_a_release_needs_a_usable_new_name(lexicon, name):
    lexicon.add("red tape")
    lexicon.call("post", "releases/", {"name": "1.0"})
    assert "name" in lexicon.call("post", "releases/", {"name": name}, 400)["fields"]


def test_differences_between_releases(lexicon):
    same, changed, kept, merged, removed = map(lexicon.add, ["a a", "b b", "c c", "d d", "e e"])
    lexicon.call("post", "releases/", {"name": "1"})
    lexicon.call("post", "entries/bulk/", {"ids": [same["id"]], "assignee": "manager"})
    lexicon.edit(changed, note="new")
    lexicon.call("post", f"entries/{kept['id']}/merge/", {"ids": [merged["id"]]})
    lexicon.edit(removed, status="rejected")
    lexicon.add("f f")
    lexicon.call("post", "releases/", {"name": "2"})
    page = lexicon.get("releases/1/differences/", to="2", limit=3)
    found = page["results"] + lexicon.client.get(page["next"]).json()["results"]
    assert [(each["headword"], each["change"], each["successor"]) for each in found] == [
        ("b b", "changed", None),
        ("c c", "changed", None),
        ("d d", "merged", kept["id"]),
        ("e e", "removed", None),
        ("f f", "added", None),
    ]
    assert found[0]["differences"] == [{"label": "Note", "before": "", "after": "new"}]
    assert lexicon.get("releases/2/differences/")["results"] == []


def test_a_dictionary_is_public_only_while_a_manager_publishes_it(
    lexicon, lexicon_for, pages, team
):
    lexicon.import_(written("json"), "sample.json")
    address = f"/dictionary/{lexicon.call('post', 'releases/', {'name': '1'})['slug']}/"
    lexicon.edit(lexicon.get(f"entries/{LEG}/"), note="written later")
    paths = [address, f"{address}print/", f"{address}{LEG}/"]

    def statuses(client):
        return {client.get(path).status_code for path in paths}

    assert (
        statuses(Client()) == statuses(pages(team.outsider)) == statuses(pages(team.ann)) == {404}
    )
    assert statuses(pages(team.reader)) == {200}
    lexicon.call("patch", "releases/1/", {"published": True}, 403)
    lexicon_for(team.manager).call("patch", "releases/1/", {"published": True})
    assert statuses(Client()) == {200}
    page = Client().get(f"{address}e0000000000ff/", follow=True).text
    assert "<mark>pulled</mark>" in page
    assert "&lt;&amp;&quot;&gt;" in page
    assert not any(private in page for private in ("written later", "Stop", "lexicographer"))
    found = Client().get(address, {"q": "pulled"}).text
    assert (LEG in found, "wind up" in found) == (True, False)
    lexicon_for(team.manager).call("patch", "releases/1/", {"published": False})
    assert statuses(Client()) == {404}

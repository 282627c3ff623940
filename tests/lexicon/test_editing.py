"""Adding, editing, merging and finding entries, through the API."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from workspace.services.projects import project_create


def test_a_headword_is_enough(lexicon):
    entry = lexicon.add("pulled someone's leg")
    assert (entry["key"], entry["status"], entry["version"]) == ("pull leg", "approved", 1)
    assert [(part["form"], part["slot"]) for part in entry["components"]] == [
        ("pulled", False),
        ("someone's", True),
        ("leg", False),
    ]


def test_a_second_entry_for_one_key_must_be_meant(lexicon):
    first = lexicon.add("red tape")
    refusal = lexicon.call("post", "entries/", {"headword": "Red Tapes"}, 409)
    assert first["id"] in refusal["detail"]


def test_a_copy_of_an_entry_gets_ids_of_its_own(lexicon):
    first = lexicon.add("red tape", senses=[{"definition": "rules"}])
    copy = lexicon.call("post", "entries/", first | {"headword": "green tape"}, 201)
    assert copy["id"] != first["id"]
    assert copy["senses"][0]["id"] != first["senses"][0]["id"]


def test_an_edit_never_overwrites_one_that_it_has_not_seen(lexicon):
    entry = lexicon.add("red tape")
    path = f"entries/{entry['id']}/"
    lexicon.edit(entry, note="first")
    lexicon.edit(entry, 409, note="second")
    lexicon.call("patch", path, {"note": "second"}, 412, HTTP_IF_MATCH='"1"')
    lexicon.call("patch", path, {"note": "second"}, 428)
    lexicon.call("delete", path, None, 412, HTTP_IF_MATCH='"1"')
    assert lexicon.get(path)["note"] == "first"


def test_being_assigned_meanwhile_is_no_conflict(lexicon):
    entry = lexicon.add("red tape")
    lexicon.call("post", "entries/bulk/", {"ids": [entry["id"]], "assignee": "manager"})
    assert lexicon.edit(entry, note="mine")["assignee"] == "manager"
    assert lexicon.headwords(assignee="manager") == ["red tape"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"type": "idiom"}, "no type “idiom”"),
        ({"type": "nominal", "subtype": "VID"}, "no subtype “VID”"),
        ({"fields": {"colour": "red"}}, "no field “colour”"),
        ({"fields": {"difficulty": "hard"}}, "only: fixed, idiomatic, collocation"),
        ({"relations": [{"type": "synonym", "target": "e000000000000"}]}, "no entry e0"),
        ({"senses": [{"polarity": "odd"}]}, "senses[0].polarity"),
        ({"headword": ""}, "needs a headword"),
    ],
)
def test_a_bad_edit_changes_nothing(lexicon, changes, message):
    entry = lexicon.add("red tape")
    assert message in lexicon.edit(entry, 400, **changes)["detail"]
    assert lexicon.entries() == [entry]


def test_the_typology_fields_and_workflow_are_the_projects(lexicon, lexicon_for, team):
    old = lexicon.add("red tape", type="nominal")
    settings = {"typology": {"idiom": ["proverb"]}, "fields": [{"name": "origin"}]}
    lexicon.call("patch", "lexicon/", settings)
    lexicon.call("patch", "lexicon/", {"needs_approval": True}, 403)
    lexicon_for(team.manager).call("patch", "lexicon/", {"needs_approval": True})
    entry = lexicon.add(
        "haste makes waste", type="idiom", subtype="proverb", fields={"origin": "?"}
    )
    assert entry["status"] == "in_review"
    assert lexicon.edit(old, note="its type stays")["type"] == "nominal"


def test_history_revert_delete_and_restore(lexicon):
    entry = lexicon.edit(lexicon.add("red tape"), senses=[{"definition": "rules"}])
    path = f"entries/{entry['id']}/"
    assert lexicon.call("post", f"{path}revert/", {"version": 2, "to": 1})["senses"] == []
    lexicon.call("delete", path)
    assert (lexicon.headwords(), lexicon.headwords(deleted=True)) == ([], ["red tape"])
    lexicon.call("post", f"{path}restore/")
    history = lexicon.get(f"{path}history/")["results"]
    actions = ["created", "edited", "reverted", "deleted", "restored"]
    assert [revision["action"] for revision in history] == actions
    assert history[1]["differences"] == [
        {"label": "Sense 1: definition", "before": "", "after": "rules"}
    ]


def test_a_merged_id_names_its_successor_and_a_merge_can_be_undone(lexicon):
    kept = lexicon.add("data base", senses=[{"definition": "stored data"}])
    gone = lexicon.add("data bank", senses=[{"definition": "a store"}], examples=[{"text": "x"}])
    lexicon.add("card index", relations=[{"type": "related", "target": gone["id"]}])
    lexicon.call("post", f"entries/{gone['id']}/comments/", {"text": "the same?"})
    merged = lexicon.call("post", f"entries/{kept['id']}/merge/", {"ids": [gone["id"]]})
    assert merged["senses"] == kept["senses"] + gone["senses"]
    assert lexicon.get(f"entries/{gone['id']}/")["successor"] == kept["id"]
    assert lexicon.headwords(q="bank") == ["data base"]
    assert len(lexicon.get(f"entries/{kept['id']}/comments/")["results"]) == 1
    assert lexicon.get("lexicon/checks/")["broken_relations"] == []

    lexicon.edit(merged, note="written after the merge")
    back = lexicon.call("post", f"entries/{gone['id']}/restore/")
    assert (back["senses"], back["successor"]) == (gone["senses"], None)
    now = lexicon.get(f"entries/{kept['id']}/")
    changed = [name for name in now if now[name] != kept[name]]
    assert changed == ["note", "version", "updated_at"]


def test_splitting_makes_a_homograph_and_sense_ids_stay_unique(lexicon):
    entry = lexicon.add("take off", senses=[{"definition": "leave"}, {"definition": "parody"}])
    path, moved = f"entries/{entry['id']}/", entry["senses"][1]
    homograph = lexicon.call("post", f"{path}split/", {"version": 1, "senses": [moved["id"]]})
    assert (homograph["senses"], homograph["key"]) == ([moved], entry["key"])
    assert lexicon.get("lexicon/checks/")["duplicates"] == []
    reverted = lexicon.call("post", f"{path}revert/", {"version": 2, "to": 1})
    assert reverted["senses"][1]["id"] != moved["id"]


def test_a_bulk_edit_is_checked_before_anything_is_written(lexicon):
    ids = [lexicon.add("give up", type="verbal")["id"], lexicon.add("red tape")["id"]]
    lexicon.call("post", "entries/bulk/", {"ids": ids, "status": "draft", "subtype": "VID"}, 400)
    assert lexicon.headwords(status="draft") == []
    changes = {"ids": ids, "type": "verbal", "fields": {"difficulty": "fixed"}}
    assert lexicon.call("post", "entries/bulk/", changes) == {"changed": 2}
    assert lexicon.call("post", "entries/bulk/", changes) == {"changed": 0}
    assert lexicon.headwords(type="verbal") == ["give up", "red tape"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("BUCK", ["kick the bucket"]),
        ("ucket", []),
        ("kicked bucket", ["kick the bucket"]),
        ("went", ["go off"]),
        ("deja", ["déjà vu"]),
        ("mourir", ["kick the bucket"]),
        ("%", []),
    ],
)
def test_search(lexicon, query, found):
    translations = [{"language": "fr", "text": "mourir"}]
    lexicon.add("kick the bucket", senses=[{"translations": translations}])
    lexicon.add("go off", variants=[{"form": "went … off"}])
    lexicon.add("déjà vu")
    assert lexicon.headwords(q=query) == found


@pytest.mark.parametrize(
    ("language", "headwords", "query"),
    [
        ("sv", ["av och an", "zon ett", "år ut", "älg ko", "öga mot öga"], "ÖGA"),
        ("el", ["άδεια οδήγησης", "Βόρειος πόλος", "ψυχρός πόλεμος"], "ψυχρος"),
        ("zh", ["一举两得", "马马虎虎"], "虎虎"),
    ],
)
def test_pages_follow_the_languages_alphabet(team, lexicon_for, language, headwords, query):
    lexicon = lexicon_for(project_create(user=team.manager.user, name="x", language=language))
    for headword in reversed(headwords):
        lexicon.add(headword)
    page, listed = {"next": f"{lexicon.base}entries/?limit=2"}, []
    while page["next"]:
        page = lexicon.client.get(page["next"]).json()
        listed += [entry["headword"] for entry in page["results"]]
    assert listed == headwords
    assert lexicon.headwords(q=query) == headwords[-1:]


def test_updated_since_brings_changes_and_deletions_in_order(lexicon):
    first, second, third = (lexicon.add(headword) for headword in ("a b", "c d", "e f"))
    lexicon.call("delete", f"entries/{second['id']}/")
    lexicon.edit(first, status="draft")
    page = lexicon.get("entries/", updated_since=third["updated_at"], limit=1)
    changes = page["results"] + lexicon.client.get(page["next"]).json()["results"]
    assert [(each["headword"], each["deleted"]) for each in changes] == [
        ("c d", True),
        ("a b", False),
    ]
    assert lexicon.entries(updated_since=changes[-1]["updated_at"]) == []


@pytest.mark.parametrize("path", ["entries/", "entries/{id}/", "export/csv/"])
def test_an_etag_holds_until_something_changes(lexicon, path):
    entry = lexicon.add("red tape")
    path = lexicon.base + path.format(**entry)
    etag = lexicon.client.get(path)["ETag"]
    assert lexicon.client.get(path, HTTP_IF_NONE_MATCH=etag).status_code == 304
    lexicon.edit(entry, note="new")
    assert lexicon.client.get(path, HTTP_IF_NONE_MATCH=etag).status_code == 200


def test_a_reader_gets_approved_entries_and_is_told_of_the_rest(lexicon, lexicon_for, team):
    lexicon.add("red tape")
    lexicon.add("blue tape", status="draft")
    reader = lexicon_for(team.reader)
    assert (reader.headwords(), reader.headwords(status="all")) == (
        ["red tape"],
        ["blue tape", "red tape"],
    )
    for path in ("entries/", "export/json/"):
        assert reader.client.get(reader.base + path)["X-Entries-Left-Out"] == "1"


def test_checks(lexicon):
    gone = lexicon.add("old hat")
    one = lexicon.add("take a decision", relations=[{"type": "related", "target": gone["id"]}])
    other = lexicon.add("take the decision", senses=[{"definition": "x"}], examples=[{"text": "x"}])
    lexicon.add("take off", pos="VERB")
    lexicon.add("take off", pos="NOUN")
    lexicon.call("delete", f"entries/{gone['id']}/")
    checks = lexicon.get("lexicon/checks/")
    assert [[e["id"] for e in pair] for pair in checks["duplicates"]] == [[one["id"], other["id"]]]
    assert [each["target"] for each in checks["broken_relations"]] == [gone["id"]]
    assert checks["without_sense"] == checks["without_example"] == 3
    lexicon.call("post", "entries/homographs/", {"ids": [other["id"], one["id"]]})
    assert lexicon.get("lexicon/checks/")["duplicates"] == []


def test_a_list_takes_the_same_queries_however_long(lexicon, pages, team):
    def queries():
        browser = pages(team.lexicographer)
        with CaptureQueriesContext(connection) as captured:
            lexicon.entries()
            browser.get(f"/{lexicon.base}entries/")
        return len(captured)

    lexicon.add("a b")
    queries()
    few = queries()
    lexicon.import_("headword\n" + "\n".join(f"word {n}" for n in range(40)))
    assert queries() == few

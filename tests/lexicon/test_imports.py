"""Importing files into a project, once and again."""

import pytest

from acquisition.services.known import KEY_SOURCES
from lexicon.formats import FORMATS
from lexicon.models import Revision
from tests.lexicon.samples import written
from tests.support import shared
from workspace.services.projects import project_create

GLOSSARY = (
    "id,headword,definition,French,client\n7,red tape,rules,paperasse,ACME\n8,hot dog,food,,\n"
)


def test_a_preview_changes_nothing_until_it_is_applied(lexicon, run_jobs):
    assert lexicon.import_(GLOSSARY, apply=False) == {"added": 2}
    assert lexicon.last_import["summary"]["notes"] == ["Kept as project fields: client."]
    assert (lexicon.entries(), len(lexicon.get("lexicon/")["fields"])) == ([], 1)
    address = f"imports/{lexicon.last_import['id']}/apply/"
    assert lexicon.client.post(address).status_code == 202
    run_jobs()
    tape = lexicon.entries()[1]
    assert (tape["sources"], tape["fields"]) == (
        [{"name": "glossary", "id": "7"}],
        {"client": "ACME"},
    )
    assert lexicon.client.post(address).status_code == 409


def test_importing_again_takes_the_files_changes_and_keeps_ours(lexicon):
    lexicon.import_(GLOSSARY)
    dog, tape = lexicon.entries()
    lexicon.edit(tape, senses=[tape["senses"][0] | {"definition": "our wording"}])
    lexicon.call("delete", f"entries/{dog['id']}/")
    assert lexicon.import_(GLOSSARY) == {"unchanged": 1, "deleted": 1}
    revised = GLOSSARY.replace("ACME", "Initech")
    assert lexicon.import_(revised, "glossary v2.csv") == {"updated": 1, "deleted": 1}
    (tape,) = lexicon.entries()
    assert [sense["definition"] for sense in tape["senses"]] == ["our wording"]
    assert tape["fields"] == {"client": "Initech"}
    lexicon.import_(revised.replace("red tape,rules", "red taping,forms"))
    (tape,) = lexicon.entries()
    assert (tape["headword"], tape["senses"][0]["definition"]) == ("red taping", "forms")


def test_an_exported_table_brings_back_only_the_cells_that_were_changed(lexicon):
    entry = lexicon.add("red tape", senses=[{"definition": "rules"}], note="old", status="draft")
    table = lexicon.export("csv", status="all")
    lexicon.edit(entry, note="written meanwhile")
    assert lexicon.import_(table) == {"unchanged": 1}
    assert lexicon.import_(table.replace(b"draft", b"approved").replace(b"rules", b"forms")) == {
        "updated": 1
    }
    (entry,) = lexicon.entries(status="approved")
    assert (entry["note"], entry["senses"][0]["definition"]) == ("written meanwhile", "forms")


def test_entries_merged_here_stay_one_entry(lexicon):
    lexicon.import_(GLOSSARY)
    dog, tape = lexicon.entries()
    lexicon.call("post", f"entries/{tape['id']}/merge/", {"ids": [dog["id"]]})
    assert lexicon.import_(GLOSSARY) == {"unchanged": 2}
    lexicon.import_(GLOSSARY.replace("rules", "forms").replace("food,", "food,hot-dog"))
    (entry,) = lexicon.entries()
    assert [(s["definition"], s["translations"][0]["text"]) for s in entry["senses"]] == [
        ("forms", "paperasse"),
        ("food", "hot-dog"),
    ]


def test_deleting_a_project_takes_its_lexicon(lexicon, api, team, run_jobs):
    lexicon.import_(GLOSSARY)
    lexicon.call("post", "releases/", {"name": "1"})
    assert api(team.manager).delete(lexicon.base).status_code == 204
    run_jobs()
    assert not Revision.objects.exists()


def test_row_numbers_of_another_file_are_not_ids(lexicon):
    lexicon.import_(GLOSSARY)
    other = "id,headword\n7,cold war\n"
    assert lexicon.import_(other) == {"added": 1}
    assert lexicon.import_(other) == {"unchanged": 1}
    assert lexicon.headwords() == ["cold war", "hot dog", "red tape"]


def test_a_known_headword_gains_what_it_lacks(lexicon):
    lexicon.add("human rights", senses=[{"definition": "ours"}], note="ours")
    lexicon.add("in front")
    file = "headword,definition,note\nHuman Right,theirs,theirs\nin the front,,\n"
    assert lexicon.import_(file) == {"merged": 1, "doubtful": 1}
    assert [each["entry"] for each in lexicon.last_import["summary"]["samples"]] == [
        "human rights",
        "in front",
    ]
    rights = lexicon.entries()[0]
    assert [sense["definition"] for sense in rights["senses"]] == ["ours", "theirs"]
    assert (rights["headword"], rights["note"]) == ("human rights", "ours")
    assert lexicon.import_(file) == {"unchanged": 2}


def test_imported_headwords_are_known_to_the_candidate_table(lexicon, team):
    source = KEY_SOURCES["in_lexicon"]
    before = source.version(team.manager)
    lexicon.import_("pull someone's leg\nkicked the bucket\nhuman rights\n")
    assert {"pull leg", "kick bucket", "human right"} <= set(source.keys(team.manager))
    assert source.version(team.manager) != before


def test_a_bad_file_names_its_line_and_leaves_nothing(lexicon, team):
    job = lexicon.upload("imports/", GLOSSARY + "7,cold war,,,\n", "g.csv", apply=True)["job"]
    assert job["state"] == "failed"
    assert job["error"].startswith("g.csv, line 4:")
    assert lexicon.entries() == list((team.project.folder / "imports").iterdir()) == []


def test_json_goes_into_an_empty_project_and_comes_out_the_same(lexicon, lexicon_for, team):
    lexicon.import_(written("json"), "first.json")
    lexicon.add("by and large", senses=[{"definition": "mostly"}])
    first = lexicon.export("json", status="all")
    other = lexicon_for(project_create(user=team.manager.user, name="Other", language="en"))
    assert other.import_(first, "second.json") == {"added": 6}
    assert other.export("json", status="all") == first


@pytest.mark.parametrize("format_name", [name for name, each in FORMATS.items() if each.reader])
def test_a_projects_own_export_comes_back_unchanged(lexicon, format_name):
    lexicon.import_(written("json"), "first.json")
    assert lexicon.import_(lexicon.export(format_name, status="all"), "back") == {"unchanged": 5}


def test_wordnets_offer_synsets_equivalents_and_coverage(lexicon):
    english = shared("data/oewn/excerpt.wn-lmf.xml").read_text(encoding="utf-8")
    french = english.replace('id="oewn" ', 'id="fr" ').replace('language="en"', 'language="fr"')
    french = french.replace('writtenForm="kick the bucket"', 'writtenForm="casser sa pipe"')
    for text in (english, english, french):
        assert lexicon.upload("wordnets/", text, "wn.xml")["job"]["state"] == "done"
    own, _ = lexicon.get("wordnets/")["results"]
    entry = lexicon.add("kicks the bucket")
    novel = lexicon.add("abandon ship", pos="VERB")
    (synset,) = lexicon.get(f"entries/{entry['id']}/synsets/")["results"]
    assert (synset["link"]["kind"], synset["link"]["ili"][0]) == ("equivalent", "i")
    assert "casser sa pipe" in [each["text"] for each in synset["equivalents"]]
    broader = lexicon.get(f"entries/{novel['id']}/synsets/")["results"]
    assert {(each["lemma"], each["link"]["kind"]) for each in broader} == {("abandon", "broader")}
    lacking = lexicon.client.get(f"wordnets/{own['id']}/coverage/").json()["results"]
    assert [each["headword"] for each in lacking] == ["abandon ship"]

"""Every page and endpoint, for each role; and what the pages' forms do."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexicon.models import Import, Wordnet
from tests.lexicon.samples import LEG, TEASE, written

READERS, CURATORS, MANAGERS = (
    {"manager", "lexicographer", "reader"},
    {"manager", "lexicographer"},
    {"manager"},
)
ENTRY = f"projects/{{p}}/entries/{LEG}/"
ALLOWED = {
    "page": {
        "get projects/{p}/entries/": READERS,
        f"get {ENTRY}": READERS,
        f"get {ENTRY}view/": READERS,
        "get projects/{p}/export/": READERS,
        "get projects/{p}/export/json/": READERS,
        "get projects/{p}/releases/": READERS,
        "get projects/{p}/releases/1/": READERS,
        "get projects/{p}/releases/1/differences/": READERS,
        "post projects/{p}/releases/1/": MANAGERS,
        **{f"get {ENTRY}{name}/": CURATORS for name in ("history", "split", "synsets")},
        **{
            f"post {ENTRY}{name}/": CURATORS
            for name in ("assign", "comment", "conflict", "delete", "restore", "revert", "split")
        },
        **{f"post projects/{{p}}/entries/{name}/": CURATORS for name in ("add", "bulk", "merge")},
        **{
            f"get projects/{{p}}/{name}/": CURATORS
            for name in ("imports", "wordnets", "lexicon/checks", "lexicon/settings")
        },
        "get imports/{i}/": CURATORS,
        "get wordnets/{w}/": CURATORS,
    },
    "api": {
        **{
            f"get projects/{{p}}/{name}/": READERS
            for name in ("entries", "export/json", "lexicon", "releases", "releases/1/differences")
        },
        f"get {ENTRY}": READERS,
        "get projects/{p}/releases/1/": READERS,
        "patch projects/{p}/releases/1/": MANAGERS,
        f"patch {ENTRY}": CURATORS,
        "patch projects/{p}/lexicon/": CURATORS,
        **{f"get {ENTRY}{name}/": CURATORS for name in ("history", "comments", "votes", "synsets")},
        **{
            f"post {ENTRY}{name}/": CURATORS
            for name in ("comments", "matches", "merge", "restore", "revert", "split")
        },
        **{
            f"post projects/{{p}}/{name}/": CURATORS
            for name in ("entries", "entries/bulk", "entries/homographs", "releases")
        },
        **{f"get projects/{{p}}/{n}/": CURATORS for n in ("imports", "wordnets", "lexicon/checks")},
        "get projects/{p}/equivalents/?language=fr&q=a": CURATORS,
        "get imports/{i}/": CURATORS,
        "post imports/{i}/apply/": CURATORS,
        "get wordnets/{w}/coverage/": CURATORS,
        f"delete {ENTRY}": CURATORS,
    },
}


@pytest.fixture
def filled(lexicon, team):
    lexicon.import_(written("json"), "sample.json")
    lexicon.call("post", "releases/", {"name": "1"})
    lexicon.edit(lexicon.get(f"entries/{LEG}/"), note="since the release")
    lexicon.upload("wordnets/", written("wn-lmf"), "wordnet.xml")
    return {"p": team.project.pk, "i": Import.objects.get().pk, "w": Wordnet.objects.get().pk}


@pytest.mark.parametrize("surface", ALLOWED)
def test_each_role_gets_only_what_it_may(filled, team, api, pages, surface):
    roles = ("outsider", "ann", "reader", "lexicographer", "manager")
    clients = {role: (api if surface == "api" else pages)(getattr(team, role)) for role in roles}
    for request, allowed in ALLOWED[surface].items():
        method, path = request.format(**filled).split()
        for role, client in clients.items():
            status = getattr(client, method)(path if surface == "api" else f"/{path}").status_code
            if role not in allowed:
                assert status == (404 if role == "outsider" else 403), (role, request)
            else:
                usable = [200] if method == "get" else [200, 204, 302, 400, 409, 428]
                assert status in usable, (role, request)


def test_users_text_stays_text_on_every_page(filled, pages, team):
    client = pages(team.manager)
    for request in ALLOWED["page"]:
        method, path = request.format(**filled).split()
        if method == "get" and "export/json" not in path:
            assert '<&">' not in client.get(f"/{path}").text, path


def test_bulk_actions_on_everything_found(lexicon, pages, team):
    for headword in ("red tape", "red herring", "cold war"):
        lexicon.add(headword)
    form = {"all": "1", "set": "field\tdifficulty\tidiomatic"}
    pages(team.manager).post(f"/{lexicon.base}entries/bulk/?q=red", form)
    assert [bool(entry["fields"]) for entry in lexicon.entries()] == [False, True, True]


def test_merging_asks_which_entry_stays(filled, lexicon, pages, team):
    client, address = pages(team.manager), f"/{lexicon.base}entries/merge/"
    assert "Keep the headword of" in client.post(address, {"id": [LEG, TEASE]}).text
    client.post(address, {"id": [LEG, TEASE], "keep": TEASE})
    assert "Undo the merge" in client.get(f"/{lexicon.base}entries/{LEG}/").text


def test_the_settings_form_reads_outlines(lexicon, pages, team):
    form = {"typology": "idiom\n- proverb\n\nterm", "own_fields": "origin", "authors": "A\r\nB"}
    pages(team.manager).post(f"/{lexicon.base}lexicon/settings/", form)
    settings = lexicon.get("lexicon/")
    assert settings["typology"] == {"idiom": ["proverb"], "term": []}
    assert (settings["fields"], settings["authors"]) == (
        [{"name": "origin", "choices": []}],
        ["A", "B"],
    )


def test_a_file_is_previewed_and_then_imported(lexicon, pages, team, run_jobs):
    client, file = pages(team.manager), SimpleUploadedFile("list.txt", b"red tape\ncold war\n")
    address = client.post(f"/{lexicon.base}imports/", {"file": file, "status": "draft"}).url
    run_jobs()
    assert "red tape · cold war" in client.get(address).text
    client.post(address)
    run_jobs()
    assert lexicon.headwords(status="draft") == ["cold war", "red tape"]


def test_answers_fit_the_openapi_description(filled, api, team):
    import jsonschema

    client = api(team.manager)
    schema = client.get("schema/", HTTP_ACCEPT="application/json").json()

    def strict(node):
        """OpenAPI 3.0 as JSON Schema, with no room for undescribed fields."""
        if isinstance(node, list):
            return list(map(strict, node))
        if not isinstance(node, dict):
            return node
        converted = {key: strict(value) for key, value in node.items()}
        if node.get("type") == "object" and "properties" in node:
            converted["additionalProperties"] = False
        return (
            {"anyOf": [converted, {"type": "null"}]} if node.get("nullable") is True else converted
        )

    names = {"p": "{project_id}", "i": "{import_id}", "w": "{wordnet_id}"}
    for request in ALLOWED["api"]:
        method, path = request.split()
        if method == "get" and "export" not in path:
            template = path.partition("?")[0].format(**names)
            template = template.replace(LEG, "{entry_id}").replace("/1/", "/{name}/")
            answer = schema["paths"][f"/api/v1/{template}"]["get"]["responses"]["200"]
            described = answer["content"]["application/json"]["schema"]
            described = strict(described | {"components": schema["components"]})
            jsonschema.validate(client.get(path.format(**filled)).json(), described)

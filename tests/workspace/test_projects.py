import io

import pytest
from django.test import Client

from workspace.models import Project


def test_the_creator_manages_a_project_and_adds_members(api, team):
    own = api(team.outsider)
    made = own.post("projects/", {"name": "Expressões", "language": "PT_BR"}).json()
    assert (made["language"], made["role"]) == ("pt-BR", "manager")
    members = f"projects/{made['id']}/members/"
    assert own.post(members, {"username": "Ann", "role": "reader"}).status_code == 201
    assert own.get(members).json() == {
        "results": [
            {"username": "outsider", "role": "manager"},
            {"username": "ann", "role": "reader"},
        ],
        "next": None,
    }


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"name": " ", "language": "en"}, "name"),
        ({"name": "x" * 201, "language": "en"}, "name"),
        ({"name": "x", "language": "../en"}, "language"),
    ],
)
def test_a_bad_project_names_its_field(api, team, body, field):
    answer = api(team.manager).post("projects/", body)
    assert answer.status_code == 400
    assert list(answer.json()["fields"]) == [field]


@pytest.mark.parametrize(
    "body", ['{"name": "\\ud800"}', '{"name": "\\u0000"}', "[" * 100_000, "[]"]
)
def test_json_that_cannot_be_stored_is_refused(api, team, body):
    answer = api(team.manager).post("projects/", body, content_type="application/json")
    assert answer.status_code == 400
    assert answer.json()["detail"]


def test_the_last_manager_stays(api, team):
    url = f"projects/{team.project.pk}/members/manager/"
    assert api(team.manager).delete(url).status_code == 409
    assert api(team.manager).patch(url, {"role": "reader"}).status_code == 409


def test_deleting_a_project_removes_its_files(api, team, run_jobs):
    team.project.folder.mkdir(parents=True)
    api(team.manager).delete(f"projects/{team.project.pk}/")
    run_jobs()
    assert not Project.objects.exists()
    assert not team.project.folder.exists()


def test_a_session_needs_the_csrf_token(team):
    client = Client(enforce_csrf_checks=True)
    client.force_login(team.manager.user)
    for url in ["/", "/api/v1/projects/"]:
        assert client.post(url, {"name": "x", "language": "en"}).status_code == 403


def test_pages_allow_only_their_own_scripts(pages, team):
    policy = pages(team.manager).get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_an_oversized_upload_is_refused_by_its_length(api, team, settings):
    settings.MAX_UPLOAD_BYTES = 10
    assert api(team.manager).post("projects/", {"name": "long enough"}).status_code == 413


def test_uploads_past_the_rate_are_refused_for_that_user_alone(api, team, monkeypatch):
    monkeypatch.setattr("workspace.middleware.UPLOADS_A_MINUTE", 2)
    url, eager = f"projects/{team.project.pk}/corpora/", api(team.manager)
    statuses = [eager.post(url, {"name": "x"}, format="multipart").status_code for _ in range(3)]
    assert statuses == [400, 400, 429]
    assert api(team.lexicographer).post(url, {"name": "x"}, format="multipart").status_code == 400


def test_a_stranger_cannot_fill_the_disk_through_the_sign_in_page(db, client):
    assert (
        client.post("/accounts/login/", {"file": io.BytesIO(bytes(3_000_000))}).status_code == 403
    )

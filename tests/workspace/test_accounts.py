from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from workspace.models import ApiToken, Link, Role, User
from workspace.services import links, projects

PASSWORD = "a long enough phrase"


def invite(api, team, role="annotator", **headers):
    url = f"projects/{team.project.pk}/invitations/"
    return api(team.manager).post(url, {"role": role}, **headers).json()


def join(url, username):
    return Client().post(url, {"username": username, "password": PASSWORD})


def reset(api, team, by, username, project=None):
    return api(by).post(
        f"projects/{(project or team.project).pk}/members/{username}/password-reset/"
    )


def test_the_setup_link_makes_one_administrator_only(db):
    path = links.setup_link_create()
    assert join(path, "first").status_code == 302
    assert join(path, "second").status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert links.setup_link_create() is None


@pytest.mark.parametrize(
    ("username", "password", "complaint"),
    [("ANN", PASSWORD, "is taken"), ("new", "password", "too common"), ("a b", PASSWORD, "valid")],
)
def test_a_refused_account_leaves_the_invitation_usable(api, team, username, password, complaint):
    url = invite(api, team)["url"]
    assert complaint in Client().post(url, {"username": username, "password": password}).text
    assert join(url, "new").status_code == 302


def test_an_invitation_works_once_and_expires(api, team):
    url = invite(api, team, "reader")["url"]
    join(url, "nuala")
    assert team.project.members.get(user__username="nuala").role == Role.READER
    assert join(url, "other").status_code == 404

    url = invite(api, team)["url"]
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(url, "late").status_code == 404


def test_an_invitation_does_not_change_a_members_role(api, pages, team):
    pages(team.manager).post(invite(api, team, "reader")["url"])
    assert team.project.members.get(user=team.manager.user).role == Role.MANAGER


def test_a_removed_manager_cannot_return_by_their_own_invitation(api, team):
    url = invite(api, team, "manager")["url"]
    second = team.join("second", Role.MANAGER)
    projects.member_remove(by=second, member=team.manager)
    assert Client().get(url).status_code == 404


def test_an_invitation_says_when_only_this_computer_can_open_it(api, team, settings):
    assert invite(api, team, HTTP_HOST="localhost:8000")["local_only"]
    settings.PUBLIC_URL = "https://lexicon.example.org"
    link = invite(api, team, HTTP_HOST="localhost:8000")
    assert link["url"].startswith("https://lexicon.example.org/welcome/")
    assert not link["local_only"]


def test_a_manager_resets_the_password_of_someone_they_invited(api, team):
    join(invite(api, team)["url"], "nuala")
    Client().post(
        reset(api, team, team.manager, "nuala").json()["url"], {"password": "a new phrase"}
    )
    assert User.objects.get(username="nuala").check_password("a new phrase")


def test_adding_someone_to_ones_own_project_gives_no_power_over_their_account(api, team):
    own = projects.project_create(user=team.ann.user, name="Mine", language="en")
    for name in ["manager", "outsider"]:
        projects.member_add(by=own, username=name, role="reader")
        assert reset(api, team, own, name, own.project).status_code == 403


def test_a_reset_link_dies_when_its_user_joins_another_team(api, team):
    join(invite(api, team)["url"], "nuala")
    url = reset(api, team, team.manager, "nuala").json()["url"]
    elsewhere = projects.project_create(user=team.outsider, name="Other", language="fr")
    projects.member_add(by=elsewhere, username="nuala", role="reader")
    assert Client().post(url, {"password": "a new phrase"}).status_code == 403


def test_tokens_are_stored_hashed_and_can_be_revoked(api, team, client):
    made = api(team.ann).post("tokens/", {"name": "script"}).json()
    header = {"Authorization": f"Token {made['token']}"}
    assert made["token"] not in str(list(ApiToken.objects.values()))
    assert client.get("/api/v1/projects/", headers=header).status_code == 200
    assert api(team.bob).delete(f"tokens/{made['id']}/").status_code == 404
    assert api(team.ann).delete(f"tokens/{made['id']}/").status_code == 204
    assert client.get("/api/v1/projects/", headers=header).status_code == 401


def test_a_read_only_token_cannot_write(api, team, client):
    token = api(team.manager).post("tokens/", {"name": "site", "read_only": True}).json()["token"]
    header = {"Authorization": f"Token {token}"}
    assert client.get("/api/v1/projects/", headers=header).status_code == 200
    assert client.post("/api/v1/tokens/", {"name": "more"}, headers=header).status_code == 403


def test_guessing_passwords_is_slowed_down(team, client):
    team.ann.user.set_password(PASSWORD)
    team.ann.user.save()
    for _ in range(5):
        client.post("/accounts/login/", {"login": "ann", "password": "wrong"})
    assert (
        "Too many" in client.post("/accounts/login/", {"login": "ann", "password": PASSWORD}).text
    )


def test_nobody_signs_up_uninvited(db, client):
    client.post(
        "/accounts/signup/", {"username": "x", "password1": PASSWORD, "password2": PASSWORD}
    )
    assert not User.objects.exists()

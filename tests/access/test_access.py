"""Every URL, method and kind of caller, against `table.txt`."""

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.access.world import TABLE, fill, furnish, routes
from workspace.services.projects import project_create

MEMBERS = {"manager", "lexicographer", "ann", "reader"}
# Written out here, and not taken from the product's own table of roles.
WHO = {
    "anyone": {*MEMBERS, "outsider", "anonymous"},
    "user": {*MEMBERS, "outsider"},
    "enter": MEMBERS,
    "read": {"manager", "lexicographer", "reader"},
    "judge": {"manager", "lexicographer", "ann"},
    "curate": {"manager", "lexicographer"},
    "manage": {"manager"},
    "owner": {"manager"},
    "admin": set(),
    "-": set(),
}


@pytest.fixture
def ids(team, api, run_jobs):
    return furnish(
        api(team.manager), team.project, {"ann": api(team.ann), "bob": api(team.bob)}, run_jobs
    )


def attempt(client, method, url, body=None):
    """The answer, and whether the database was written to; whatever was written is taken back."""
    options = {"content_type": "application/json"} if "/api/" in url and method != "get" else {}
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        answer = getattr(client, method)(url, body, **options)
        transaction.set_rollback(True)
    return answer, any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)


def is_refusal(answer):
    to_sign_in = answer.headers.get("Location", "").startswith("/accounts/login/")
    return to_sign_in or answer.status_code in (401, 403, 404, 405)


def test_the_table_has_every_url_and_no_other():
    assert set(routes()) == set(TABLE)


def test_nobody_looks_or_changes_beyond_their_role(team, pages, ids):
    clients = {name: pages(getattr(team, name)) for name in WHO["user"]} | {"anonymous": Client()}
    body = {
        "name": "x",
        "role": "reader",
        "username": "bob",
        "item": ids["item_id"],
        "label": "mwe",
    }
    body |= {"text": "x", "headword": "a b", "version": 1, "published": False}
    faults = []
    for route, (look, change) in TABLE.items():
        methods = ["post", "put", "patch", "delete"] if "/api/" in route else ["post"]
        for name, client in clients.items():
            if name not in WHO[look] and not is_refusal(
                attempt(client, "get", fill(route, ids))[0]
            ):
                faults.append(f"{name} can look at {route}")
            for method in methods if name not in WHO[change] else []:
                answer, wrote = attempt(client, method, fill(route, ids), body)
                # A page without a form answers a POST as it does a GET.
                harmless = name in WHO[look] and "/api/" not in route
                if wrote or not (is_refusal(answer) or harmless):
                    faults.append(f"{name} can {method} {route}")
    assert not faults, "\n".join(faults)


def test_everyone_can_look_where_their_role_allows(team, pages, ids):
    faults = []
    for name in MEMBERS:
        client = pages(getattr(team, name))
        for route, (look, _) in TABLE.items():
            if name in WHO[look]:
                answer, _ = attempt(client, "get", fill(route, ids))
                # Within a campaign, blindness and assignment narrow things further.
                narrower = "<campaign_id>" in route or "ranker/file" in route
                if answer.status_code >= 500 or (answer.status_code == 403 and not narrower):
                    faults.append(f"{name} gets {answer.status_code} at {route}")
    assert not faults, "\n".join(faults)


def test_another_projects_ids_are_refused_in_a_request(team, api, pages, ids, run_jobs):
    own = project_create(user=team.outsider, name="Other", language="en")
    client = api(own)
    for name in ("ann", "bob"):
        client.post(f"projects/{own.project_id}/members/", {"username": name, "role": "annotator"})
    mine = furnish(client, own.project, {"ann": api(team.ann), "bob": api(team.bob)}, run_jobs)

    def requests(other):
        project, campaign = "projects/<project_id>/", "campaigns/<campaign_id>/"
        run = {"corpora": [mine["corpus_id"]], "ngrams": "2"}
        team_work = {"name": "N", "labels": ["a", "b"], "annotators": ["ann"], "overlap": 1}
        return [
            ("post", f"{project}runs/", run | {"corpora": [other["corpus_id"]]}),
            ("post", f"{project}runs/", run | {"reference": other["corpus_id"]}),
            ("post", f"{project}runs/", run | {"exclusion_list": other["word_list_id"]}),
            ("post", f"{project}runs/", run | {"stop_list": other["word_list_id"]}),
            ("post", f"{project}runs/", run | {"count_tables": [other["count_table_id"]]}),
            ("get", f"{project}concordance/", {"pattern": '"oil"', "corpora": other["corpus_id"]}),
            ("get", f"{project}sketch/", {"lemma": "oil", "corpus": other["corpus_id"]}),
            ("post", f"{project}taggers/", {"corpus": other["corpus_id"]}),
            ("get", "runs/<run_id>/evaluation/", {"word_list": other["word_list_id"]}),
            ("get", "runs/<run_id>/evaluation/", {"campaign": other["campaign_id"]}),
            ("post", f"{project}campaigns/", team_work | {"run": other["run_id"], "top": 9}),
            ("post", f"{project}campaigns/", team_work | {"word_list": other["word_list_id"]}),
            ("post", f"{campaign}items/", {"run": other["run_id"], "top": 9}),
            ("post", f"{campaign}decisions/", {"item": other["item_id"], "label": "mwe"}),
            ("post", f"{project}studies/", {"method": "meaning", "run": other["run_id"]}),
            ("post", f"{project}identify/", {"corpus": other["corpus_id"]}),
            (
                "post",
                f"{project}entries/bulk/",
                {"ids": [other["entry_id"]], "status": "draft"},
            ),
        ]

    def statuses(other):
        return [
            (
                route,
                body,
                attempt(pages(own), method, fill(f"/api/v1/{route}", mine), body)[0].status_code,
            )
            for method, route, body in requests(other)
        ]

    assert [each for each in statuses(mine) if each[2] >= 300] == []
    assert [each for each in statuses(ids) if each[2] not in (400, 404)] == []

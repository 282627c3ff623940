import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from tests.access.world import TABLE, fill, furnish, text_campaigns
from tests.clients import run_waiting_jobs
from workspace import deleting
from workspace.models import Job, Member, Project
from workspace.services.projects import project_create


def rows():
    models = apps.get_models(include_auto_created=True)
    kept = [model for model in models if model._meta.label != "workspace.ApiToken"]
    return {model._meta.label: set(model.objects.values_list("pk", flat=True)) for model in kept}


@pytest.fixture
def judges(team, api):
    return {"ann": api(team.ann), "bob": api(team.bob)}


def test_purging_takes_a_projects_rows_and_no_other_and_may_stop_anywhere(
    team, api, judges, monkeypatch
):
    furnish(api(team.manager), team.project, judges)
    before = rows()
    other = project_create(user=team.outsider, name="Other", language="en")
    for member in (team.ann, team.bob):
        Member.objects.create(project=other.project, user=member.user, role=member.role)
    ids = furnish(api(other), other.project, judges)
    text_campaigns(api(other), judges, ids)
    assert api(other).delete(f"campaigns/{ids['campaign_id']}/").status_code == 204
    Job.objects.filter(kind="purging").update(state="failed")  # the project's purge comes first
    assert api(other).delete(f"projects/{other.project_id}/").status_code == 204
    sizes = []

    def failing_now_and_then(execute, sql, values, *rest):
        if sql.startswith("DELETE"):
            connection.check_constraints()
            sizes.append(len(values))
            if len(sizes) in (2, 9, 20):
                raise OSError("No space left on device")
        return execute(sql, values, *rest)

    monkeypatch.setattr(deleting, "BATCH", 7)
    with connection.execute_wrapper(failing_now_and_then):
        for _attempt in range(4):
            run_waiting_jobs()
            deleting.purges_resume()
    connection.check_constraints()
    assert rows() == before
    assert max(sizes) == 7
    assert not other.project.folder.exists()


def test_a_deleted_project_is_gone_before_it_is_purged(team, api, judges):
    manager = api(team.manager)
    ids = furnish(manager, team.project, judges)
    Job.objects.filter(pk=ids["job_id"]).update(state="queued")
    routes = [route for route in TABLE if route.startswith("/api/") and "_id>" in route]
    addresses = [fill(route, ids) for route in routes if "token" not in route]
    addresses += [fill(route, ids) for route in TABLE if "<slug>" in route]
    assert manager.delete(f"projects/{team.project.pk}/").status_code == 204
    assert {manager.get(address).status_code for address in addresses} <= {404, 405}
    assert Client().get(addresses[-1]).status_code == 404
    assert manager.get("projects/").json()["results"] == []
    assert list(Job.objects.filter(state="queued").values_list("kind", flat=True)) == ["purging"]


def test_a_deleted_campaign_counts_for_nothing_before_it_is_purged(team, api, judges):
    manager = api(team.manager)
    ids = furnish(manager, team.project, judges)
    project = f"projects/{team.project.pk}/"
    again = {"run": ids["run_id"], "top": 4, "labels": ["mwe", "not"], "annotators": ["ann"]}

    def seen():
        paths = [
            f"campaigns/{ids['campaign_id']}/",
            f"{project}campaigns/",
            f"{project}entries/{ids['entry_id']}/votes/",
            f"runs/{ids['run_id']}/candidates/?hide=judged",
        ]
        answers = [manager.get(path) for path in paths]
        assert [answer.status_code for answer in answers] == [404, 200, 200, 200]
        made = manager.post(f"{project}campaigns/", {"name": "Again", **again}).json()["id"]
        items = manager.get(f"campaigns/{made}/items/").json()["results"]
        manager.delete(f"campaigns/{made}/")
        return [answer.json() for answer in answers], [item["expression"] for item in items]

    assert manager.delete(f"campaigns/{ids['campaign_id']}/").status_code == 204
    at_once = seen()
    run_waiting_jobs()
    assert list(Project.objects.all()) == [team.project]
    assert seen() == at_once

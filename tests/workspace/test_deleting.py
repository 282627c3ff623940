from django.apps import apps
from django.db import connection

from tests.access.world import furnish, text_campaigns
from workspace.models import Member
from workspace.services.projects import project_create


def rows():
    models = apps.get_models(include_auto_created=True)
    kept = [model for model in models if model._meta.label != "workspace.ApiToken"]
    return {model._meta.label: set(model.objects.values_list("pk", flat=True)) for model in kept}


def test_deleting_a_project_takes_all_its_rows_and_no_other_without_loading_them(team, api):
    judges = {"ann": api(team.ann), "bob": api(team.bob)}
    furnish(api(team.manager), team.project, judges)
    before = rows()
    other = project_create(user=team.outsider, name="Other", language="en")
    for member in (team.ann, team.bob):
        Member.objects.create(project=other.project, user=member.user, role=member.role)
    text_campaigns(api(other), judges, furnish(api(other), other.project, judges))
    sizes = []

    def note(execute, sql, values, *rest):
        sizes.append(len(values or ()))
        return execute(sql, values, *rest)

    with connection.execute_wrapper(note):
        other.project.delete()
    connection.check_constraints()
    assert rows() == before
    assert max(sizes) == 1

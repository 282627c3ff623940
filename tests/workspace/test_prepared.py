import pytest

from workspace.models import Member
from workspace.prepared import prepared


def members(project, names):
    rows = Member.objects.filter(project=project, user__username__in=names).exclude(role="reader")
    return rows.select_related("user").order_by("user__username")


@pytest.mark.parametrize(
    "names", [["bob"], ["ann"], {"bob", "ann", "reader"}, [], ["ann"] * 9, ["%s'"]]
)
def test_a_prepared_query_gives_what_the_orm_does(team, names, query=prepared(members)):  # noqa: B008
    for project in (team.project.pk, 0, 2**40, None):
        expected = [(row.pk, row.user.username) for row in members(project, names)]
        assert [(row.pk, row.user.username) for row in query(project, names)] == expected

from types import SimpleNamespace

import pytest

from tests.campaigns import Judge, make_campaign


@pytest.fixture
def study(team, api):
    """`study("ann bob", overlap=2)` starts a campaign, and gives each member's Judge by name."""

    def start(annotators="ann bob", **settings):
        for name in annotators.split():
            if not hasattr(team, name):
                setattr(team, name, team.join(name))
        members = [getattr(team, name) for name in annotators.split()]
        campaign = make_campaign(team.manager, members, **settings)
        names = {"manager", "lexicographer", "reader", "ann", "bob", *annotators.split()}
        judges = {name: Judge(api(getattr(team, name)), campaign) for name in names}
        items = list(campaign.items.order_by("pk").values_list("pk", flat=True))
        return SimpleNamespace(campaign=campaign, items=items, **judges)

    return start

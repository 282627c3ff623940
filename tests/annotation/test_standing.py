import random

import numpy as np
import pytest

from annotation.services.standing import decisions_on, item_keys, judged_keys
from tests.campaigns import Judge, make_campaign

TEXTS = [f"red {word}" for word in ("tape", "wine", "flag", "card", "meat", "alert")]


@pytest.mark.parametrize("seed", range(3))
def test_the_standing_follows_votes_and_decisions_through_rounds(seed, api, team):
    campaign, dice = make_campaign(team.manager, [team.ann], TEXTS, overlap=1), random.Random(seed)
    ann, manager = (Judge(api(member), campaign) for member in (team.ann, team.manager))
    overruled = 0
    for step in range(30):
        label = dice.choice(["mwe", "not"])
        if step % 10 == 9:
            manager.post("rounds/", again=["mwe", "not"])
        elif dice.random() < 0.6 and (waiting := ann.get("next/")["results"]):
            ann.post("judgements/", item=waiting[0]["item"], label=label)
        else:
            item = dice.choice(list(campaign.items.exclude(round=None).order_by("pk")))
            manager.post("decisions/", item=item.pk, label=label, version=item.version)

        rows = sorted(campaign.items.all(), key=lambda item: item.decision_id or 0)
        touched = {item.expression.key for item in rows if item.votes or item.label}
        assert set(judged_keys(team.manager)) == touched
        latest = {item.expression.key: item.label == "mwe" for item in rows if item.label}
        overruled += any(i.label and latest[i.expression.key] != (i.label == "mwe") for i in rows)
        items = item_keys(team.project)
        names, keys = np.unique(items["key"].to_list(), return_inverse=True)
        decided, admitted, _ = decisions_on(team.manager, campaign, items["item"].to_numpy(), keys)
        assert dict(zip(names[decided], admitted[decided], strict=True)) == latest
    assert overruled

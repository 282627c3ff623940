"""One kill of each part under load. `benchmarks/faults.py` holds the checks, and goes on longer."""

import pytest

from benchmarks.faults import withstand
from tests.servers import require_team_servers


@pytest.mark.parametrize(("deployment", "parts"), [("laptop", 3), ("team", 5)])
def test_nothing_is_lost_when_each_part_is_killed(deployment, parts):
    if deployment == "team":
        require_team_servers()
    outcome = withstand(deployment, parts, seed=1)
    assert len(outcome["faults"]) == parts
    assert outcome["judgements"] > parts
    assert outcome["jobs"]["done"]

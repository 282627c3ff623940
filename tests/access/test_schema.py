"""schemathesis against the OpenAPI description: no server error, and no answer departs from it.

The suite sends a sample of its boundary cases. FUZZ=100 sends all, and 100 random ones a call.
"""

import inspect
import os
import random
from collections.abc import Mapping

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from annotation.learning.catalogue import TOOLS
from tests.access.tour import LISTED
from tests.access.world import fill, furnish, make, text_campaigns
from tests.learning_samples import PATTERN
from workspace import middleware
from workspace.api.base import Endpoint
from workspace.services.tokens import token_create

FUZZ = int(os.environ.get("FUZZ", 0))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# How often a generated value gives way to a real one, so that requests get past the first checks.
REAL_SHARE = 0.8
CASES_A_CALL = 12
dice = random.Random()


@pytest.fixture
def ids(team, api):
    manager, judges = api(team.manager), {"ann": api(team.ann), "manager": api(team.manager)}
    make(manager, f"projects/{team.project.pk}/research/", "patch", tools=list(TOOLS))
    ids = furnish(manager, team.project, judges)
    ids |= text_campaigns(manager, judges, ids)
    token = token_create(user=team.manager.user, name="schemathesis")[1]
    return ids | {"headers": {"Authorization": f"Token {token}"}}


@pytest.fixture
def schema(ids, monkeypatch):
    """The site in this process, where each request's changes are taken back."""
    monkeypatch.setattr(middleware, "UPLOADS_A_MINUTE", 10**6)
    site = WSGIHandler()

    def forgetful(environ, start_response):
        with transaction.atomic():
            content = b"".join(site(environ, start_response))
            transaction.set_rollback(True)
        return [content]

    config = schemathesis.Config.from_dict({"phases": {"coverage": {"unexpected-methods": []}}})
    signals.request_started.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", forgetful, config=config)
    signals.request_started.connect(close_old_connections)


def real_values(ids):
    named = ["corpus", "run", "item", "campaign", "word_list"]
    return {name: ids[f"{name}_id"] for name in named} | {
        "corpora": [ids["corpus_id"]],
        "gold": ids["word_list_id"],
        "ids": [ids["entry_id"]],
        "annotators": ["ann", "bob"],
        "username": "outsider",
        "label": "mwe",
        "labels": ["mwe", "not"],
        "language": "en",
        "lemma": "oil",
        "expression": "cedar oil",
        "pattern": PATTERN,
        "patterns": [PATTERN],
        "version": 1,
        "If-Match": '"1"',
    }


def make_real(case, ids):
    route = case.path.replace("{", "<").replace("}", ">")
    for _, address in LISTED:
        for kind in ("sentence", "occurrence"):
            if address.split("?")[0].replace(f"<{kind}_", "<") == route != address.split("?")[0]:
                ids = ids | {"campaign_id": ids[f"{kind}_campaign_id"]}
    for part, value in zip(route.split("/"), fill(route, ids).split("/"), strict=True):
        if part != value and dice.random() < 0.95:
            case.path_parameters[part[1:-1]] = value
    for sent in (case.headers, case.query, case.body):
        for name, value in real_values(ids).items():
            if isinstance(sent, Mapping) and name in sent and dice.random() < REAL_SHARE:
                sent[name] = value


def cases(schema, operation):
    modes, config = list(GenerationMode), schema.config.generation
    found = list(
        schema.iter_coverage_cases(operation, generation_modes=modes, generation_config=config)
    )

    @settings(max_examples=FUZZ or 1, suppress_health_check=list(HealthCheck))
    @given(strategies.one_of(operation.as_strategy(mode) for mode in modes))
    def draw(case):
        found.append(case)

    if FUZZ:
        draw()
        return found
    return found[:1] + dice.sample(found[1:], min(len(found) - 1, CASES_A_CALL))


@pytest.mark.timeout(300 + 100 * FUZZ)
def test_the_api_keeps_to_its_description(schema, ids):
    for operation in (each.ok() for each in schema.get_all_operations()):
        dice.seed(operation.label)
        for case in cases(schema, operation):
            make_real(case, ids)
            case.call_and_validate(headers=ids["headers"], checks=CHECKS)


def test_every_call_says_what_it_does(client, db):
    paths = client.get("/api/v1/schema/", HTTP_ACCEPT="application/json").json()["paths"]
    calls = [call for methods in paths.values() for call in methods.values()]
    inherited = inspect.getdoc(Endpoint)
    assert [c["operationId"] for c in calls if c.get("description", inherited) == inherited] == []

import os
import shutil
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.test import Client
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

import phrasewright.celery  # noqa: F401
from tests import servers
from tests.clients import Api, run_waiting_jobs
from tests.settings import ON_POSTGRES
from tests.support import unavailable
from workspace.models import Member, Role, User
from workspace.services.projects import project_create

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis_settings.load_profile("seeded")

# Playwright runs an event loop, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def pytest_collection_modifyitems(items):
    """The Postgres pass repeats only the tests that use the database."""
    if ON_POSTGRES:
        items[:] = [
            item
            for item in items
            if DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db")
        ]


@pytest.fixture
def team(db, settings, tmp_path):
    """An English project. Each attribute but `project` and `outsider` is a Member."""
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    cache.clear()
    manager = project_create(
        user=User.objects.create(username="manager"), name="Idioms", language="en"
    )

    def join(name, role=Role.ANNOTATOR):
        user = User.objects.create(username=name)
        return Member.objects.create(project=manager.project, user=user, role=role)

    return SimpleNamespace(
        project=manager.project,
        manager=manager,
        lexicographer=join("lexicographer", Role.LEXICOGRAPHER),
        ann=join("ann"),
        bob=join("bob"),
        reader=join("reader", Role.READER),
        outsider=User.objects.create(username="outsider"),
        join=join,
    )


@pytest.fixture
def api(db):
    """`api(team.ann).get("projects/")` calls the API with a token of that member or user."""
    return Api


@pytest.fixture
def pages(db):
    """`pages(team.ann)` is a signed-in client."""

    def sign_in(who):
        client = Client()
        client.force_login(getattr(who, "user", who))
        return client

    return sign_in


@pytest.fixture
def run_jobs(db):
    """`run_jobs()` does the waiting jobs, and those they start, in this process."""
    return run_waiting_jobs


@pytest.fixture
def team_servers():
    """The environment of a team deployment, on a new Postgres and a new Redis."""
    if not (servers.postgres_folder() and shutil.which("redis-server")):
        unavailable("Postgres and Redis are not both installed")
    with servers.Postgres() as postgres, servers.Redis() as redis:
        env = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        yield SimpleNamespace(postgres=postgres, redis=redis, env=env)


@pytest.fixture(params=["laptop", "team"])
def site(request):
    """A real `phrasewright serve` with its workers, in each deployment."""
    env = request.getfixturevalue("team_servers").env if request.param == "team" else {}
    with servers.Site(**env) as running:
        yield running
        assert "Traceback" not in running.output, running.output


@pytest.fixture(scope="session")
def chromium():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        unavailable("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield browser
        browser.close()

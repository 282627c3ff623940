"""Each part of the health check fails when its part does, and the log says what happened."""

import logging
import resource
import signal
import sqlite3
from unittest import mock

import pytest
from celery import Celery
from django.test import Client

from tests.servers import Redis, require_team_servers
from workspace import health, logs
from workspace.jobs.broker import broker_prepare
from workspace.models import Queue, Worker


def state():
    answer = Client().get("/health/")
    return answer.status_code, {name for name, ok in answer.json().items() if not ok}


@pytest.fixture
def workers(team):
    return [Worker.objects.create(host="here", pid=1, queue=queue) for queue in Queue.values]


def test_a_queue_without_a_worker_is_reported_while_the_site_serves(workers):
    assert state() == (200, set())
    workers[0].delete()
    assert state() == (200, {"workers"})


def test_a_disk_that_takes_no_bytes_fails(workers):
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.SIG_IGN
    handler = signal.signal(signal.SIGXFSZ, handler)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        disk = next(check for check in health.checks() if check.name == "disk")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)
    assert not disk.ok


def test_a_damaged_embedded_broker_fails(workers, tmp_path):
    app = Celery(broker=f"sqla+sqlite:///{tmp_path / 'broker'}", set_as_current=False)
    broker_prepare(app)
    with mock.patch.object(health, "current_app", app):
        assert state() == (200, set())
        sqlite3.connect(tmp_path / "broker").execute("ALTER TABLE kombu_message RENAME id TO x")
        assert state() == (503, {"broker"})


def test_a_redis_that_has_stopped_fails(workers):
    require_team_servers()
    redis = Redis()
    with mock.patch.object(health, "current_app", Celery(broker=redis.url, set_as_current=False)):
        with redis:
            assert state() == (200, set())
        assert state() == (503, {"broker"})


def test_the_log_names_sign_ins_and_slow_requests_but_no_secret(team, caplog, monkeypatch):
    caplog.set_level(logging.INFO, logs.__name__)
    team.ann.user.set_password("a long passphrase")
    team.ann.user.save()
    for name, password in (("my password", "x"), ("ann", "x"), ("ann", "a long passphrase")):
        Client().post("/accounts/login/", {"login": name, "password": password})
    monkeypatch.setattr(logs, "SLOW_SECONDS", 0)
    Client().get("/welcome/hush/")
    Client().get("/runs/7/?search=hush")
    said = [r.getMessage().split(" took ")[0] for r in caplog.records if r.name == logs.__name__]
    assert said == [
        "A sign-in as an unknown user failed",
        "A sign-in as ann failed",
        "ann signed in",
        "GET /welcome/<slug:secret>/",
        "GET /runs/7/",
    ]

from datetime import timedelta

import pytest
from django.utils import timezone

from workspace.errors import InputError
from workspace.jobs import Split, job_cancel, job_kind, job_start, running, worker
from workspace.models import Job, Worker

events = []


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    events.clear()
    monkeypatch.setattr(running, "REPORT_SECONDS", 0)
    monkeypatch.setattr(worker, "job_send", lambda job: events.append(("sent", job.pk)))


@job_kind("test.square")
def square(job, progress):
    events.append("worked")
    if job.arguments["n"] < 0:
        raise InputError("it is negative", "numbers.txt", 3)
    return job.arguments["n"] ** 2


@job_kind("test.sum", clean_up=lambda job: events.append("cleaned"))
def sum_of_squares(job, progress):
    if not job.parts.exists():
        return Split(square, [{"n": n} for n in job.arguments["numbers"]])
    return sum(part.result for part in job.parts.all())


@job_kind("test.cancelled", clean_up=lambda job: events.append("cleaned"))
def cancelled_midway(job, progress):
    job_cancel(job=Job.objects.get(pk=job.pk))
    progress(0.5)
    events.append("carried on")


def start(team, kind, **arguments):
    return job_start(kind, project=team.project, title="Test", arguments=arguments)


def state(api, team, job):
    return api(team.manager).get(f"jobs/{job.pk}/").json()


def test_a_message_sent_twice_does_the_work_once(team):
    job = start(team, square, n=3)
    running.job_run(job.pk, 1)
    running.job_run(job.pk, 2)
    assert events == ["worked"]


def test_parts_are_merged_when_all_are_done(api, team, run_jobs):
    job = start(team, sum_of_squares, numbers=[1, 2, 3])
    run_jobs()
    answer = state(api, team, job)
    assert [answer[key] for key in ["state", "progress", "result", "error"]] == [
        "done",
        1,
        14,
        None,
    ]


def test_a_failed_part_fails_the_whole_with_its_reason(api, team, run_jobs):
    job = start(team, sum_of_squares, numbers=[-1, 2])
    run_jobs()
    assert state(api, team, job)["error"] == "numbers.txt, line 3: it is negative"
    assert events.count("worked") == 1
    assert "cleaned" in events


def test_a_cancelled_job_stops_at_its_next_report(api, team, run_jobs):
    job = start(team, cancelled_midway)
    run_jobs()
    assert state(api, team, job)["state"] == "cancelled"
    assert set(events) == {"cleaned"}


def test_a_dead_workers_job_is_handed_on_but_not_for_ever(team):
    job = start(team, square, n=3)
    dead = Worker.objects.create(pid=1, queue="long", seen_at=timezone.now() - timedelta(minutes=1))
    for _ in range(worker.MAX_INTERRUPTIONS):
        Job.objects.update(state="running", worker_number=dead.pk)
        worker.jobs_recover()
    job.refresh_from_db()
    assert events == [("sent", job.pk)] * (worker.MAX_INTERRUPTIONS - 1)
    assert job.state == "failed"


def test_a_lost_message_is_sent_again_when_a_worker_is_idle(team):
    job = start(team, square, n=3)
    Job.objects.update(sent_at=timezone.now() - timedelta(minutes=1))
    Worker.objects.create(pid=1, queue="long")
    worker.jobs_recover()
    worker.jobs_recover()
    assert events == [("sent", job.pk)]


def test_the_page_says_when_no_worker_is_alive(pages, team):
    job = start(team, square, n=3)
    assert "No worker is running" in pages(team.manager).get(f"/jobs/{job.pk}/").text
    Worker.objects.create(pid=1, queue="long")
    assert "No worker is running" not in pages(team.manager).get(f"/jobs/{job.pk}/").text

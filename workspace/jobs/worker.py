"""A worker process: a Celery consumer, and a pulse that takes over from dead workers."""

import importlib
import logging
import os
import socket
import sqlite3
import sys
import threading
import time
import warnings
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta

import psutil
from celery import Celery
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from workspace.deleting import purges_resume
from workspace.files import remove, remove_abandoned
from workspace.jobs.running import job_run, unclaimed
from workspace.jobs.services import TASK_NAME, job_abandon, job_send
from workspace.models import Job, Queue, Worker

PULSE_SECONDS = 3
RESEND_AFTER = timedelta(seconds=15)
MAX_INTERRUPTIONS = 3
SWEEP_SECONDS = 3600
ABANDONED_AFTER = timedelta(days=2)
logger = logging.getLogger(__name__)


def work(app: Celery, queue: str) -> None:
    """Do the jobs of one queue, one at a time, until told to stop."""
    if queue == Queue.LONG:
        _yield_to_annotators()
    if _embedded_broker():
        # The default, a second, would be most of a short job's time.
        importlib.import_module("kombu.transport.sqlalchemy").Transport.polling_interval = 0.1
    worker = Worker.objects.create(host=socket.gethostname(), pid=os.getpid(), queue=queue)
    in_hand: set[int] = set()

    @app.task(name=TASK_NAME)
    def run_job(job_id: int) -> None:
        in_hand.add(job_id)
        try:
            job_run(job_id, worker.pk)
        finally:
            in_hand.discard(job_id)

    threading.Thread(target=_pulse, args=[worker, in_hand], daemon=True).start()
    if queue == Queue.QUICK:
        threading.Thread(target=_sweep, daemon=True).start()
    # Celery's warning about root concerns pickled messages; ours are a number in JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    # The solo pool runs on every platform; more jobs at a time means more processes.
    options = ["--pool=solo", "--concurrency=1", f"--queues={queue}", f"--hostname={worker.pk}@%h"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *options, *quiet])


def workers_retire(pids: Sequence[int]) -> None:
    """Strike off workers that were stopped on purpose. That does not count against their jobs."""
    stopped = Worker.objects.filter(host=socket.gethostname(), pid__in=pids)
    running = Job.objects.filter(state=Job.State.RUNNING, worker_number__in=stopped.values("pk"))
    running.update(worker_number=None, sent_at=timezone.now() - RESEND_AFTER)
    stopped.delete()


def jobs_recover() -> None:
    """Hand on the jobs of dead workers, and send again those whose message may be lost."""
    # On this machine there is no need to wait for a dead worker's silence to be noticed.
    for neighbour in Worker.alive().filter(host=socket.gethostname()):
        if not psutil.pid_exists(neighbour.pid):
            neighbour.delete()
    running = Job.objects.filter(state=Job.State.RUNNING, worker_number__isnull=False)
    for job in running.exclude(worker_number__in=Worker.alive().values("pk")):
        _hand_on(job)
    # Behind busy workers a job is merely waiting its turn, and more messages would pile up.
    idle = Worker.alive().exclude(pk__in=running.values("worker_number"))
    overdue = unclaimed().filter(
        sent_at__lt=timezone.now() - RESEND_AFTER, queue__in=idle.values("queue")
    )
    for job in overdue.order_by("pk"):
        if overdue.filter(pk=job.pk).update(sent_at=timezone.now()):
            job_send(job)


def _hand_on(job: Job) -> None:
    held = Job.objects.filter(pk=job.pk, state=job.state, worker_number=job.worker_number)
    if job.interruptions + 1 >= MAX_INTERRUPTIONS:
        reason = _(
            "The worker stopped %(count)s times on this job. "
            "The server may lack memory or disk space, or have lost its database."
        ) % {"count": MAX_INTERRUPTIONS}
        if held.exists():
            job_abandon(job, Job.State.FAILED, reason)
    elif held.update(worker_number=None, interruptions=F("interruptions") + 1):
        logger.warning("Job %s was interrupted and starts again", job.pk)
        job_send(job)


def _pulse(worker: Worker, in_hand: set[int]) -> None:
    unbroken = 1
    while True:
        try:
            worker.seen_at = timezone.now()
            worker.save()
            # A job is dropped when the database goes away under it.
            for job in Job.objects.filter(state=Job.State.RUNNING, worker_number=worker.pk):
                if job.pk not in in_hand:
                    _hand_on(job)
            # After an outage every worker has been silent, so the others get time to speak up.
            if unbroken > 0:
                jobs_recover()
            unbroken += 1
            _tidy()
        except Exception as error:  # the pulse must outlast an outage of any part
            logger.warning("The worker's pulse failed: %s", error)
            unbroken = -2
        close_old_connections()
        time.sleep(PULSE_SECONDS)


def _sweep() -> None:
    """Free the space that killed processes have left taken."""
    while True:
        try:
            remove_abandoned(settings.DATA_DIR, ABANDONED_AFTER.total_seconds())
            for upload in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
                if upload.stat().st_mtime < time.time() - ABANDONED_AFTER.total_seconds():
                    remove(upload)
            purges_resume()
        except (OSError, DatabaseError) as error:
            logger.warning("Abandoned work could not be deleted: %s", error)
        connection.close()
        time.sleep(SWEEP_SECONDS)


def _tidy() -> None:
    gone = Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1))
    if gone.exists():
        gone.delete()
    if _embedded_broker():
        # Kombu only hides a message that it has delivered.
        with closing(sqlite3.connect(settings.BROKER_FILE)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")


def _embedded_broker() -> bool:
    return settings.CELERY_BROKER_URL.startswith("sqla+")


def _yield_to_annotators() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)

"""The web and worker processes, and keeping them alive.

Every child is spawned, never forked: Windows cannot fork, and a fork of a process that has used
polars hangs.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

from django.db import DatabaseError

from phrasewright.startup import start_django

RESTART_CHECK_SECONDS = 1
STOP_GRACE_SECONDS = 2


@contextmanager
def supervised_workers(queues: Sequence[str]) -> Iterator[None]:
    """Keep one Celery worker running for each queue named, until the block ends."""
    stopping = threading.Event()
    workers = [_spawn_worker(queue) for queue in queues]

    def restart_the_dead() -> None:
        while not stopping.wait(RESTART_CHECK_SECONDS):
            for place, worker in enumerate(workers):
                if not worker.is_alive():
                    workers[place] = _spawn_worker(queues[place])

    supervisor = threading.Thread(target=restart_the_dead, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
        # Jobs are safe to repeat, so nobody need wait for one to end.
        for worker in workers:
            worker.kill()
            worker.join()
        _retire(workers)


def run_web(host: str, port: int, processes: int) -> None:
    """Serve the site until interrupted."""
    from django.conf import settings
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    multiprocessing.set_start_method("spawn", force=True)
    # Or glibc keeps what each thread has freed for that thread alone, which doubles the memory.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    new_server = partial(
        Granian,
        "phrasewright.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=settings.WEB_THREADS,
        backpressure=1024,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_GRACE_SECONDS,
    )
    while True:
        server = new_server()
        try:
            return server.serve(target_loader=_load_site, wrap_loader=False)
        except SystemExit:
            # Granian gives up when a process dies twice within 5.5 seconds, as one may that runs
            # out of memory on a request which is then sent again.
            if server.interrupt_signal or not server.interrupt_children:
                raise
        logging.getLogger(__name__).error("A web process died again. All are started anew.")


def wait_for_stop_signal() -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    while not stop.wait(1):  # Windows delivers Ctrl-C only between waits
        pass


def _load_site() -> Callable[..., Any]:
    _exit_with_parent()
    from phrasewright.wsgi import application

    return application


def _spawn_worker(queue: str) -> BaseProcess:
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=[queue])
    worker.start()
    return worker


def _work(queue: str) -> None:
    _exit_with_parent()
    start_django()
    from phrasewright.celery import app
    from workspace.jobs.worker import work

    work(app, queue)


def _retire(workers: Sequence[BaseProcess]) -> None:
    from workspace.jobs.worker import workers_retire

    with suppress(DatabaseError):  # their silence will tell, a little later
        workers_retire([worker.pid for worker in workers if worker.pid])


def _exit_with_parent() -> None:
    """Leave no orphan holding the port or the queue if the supervisor is killed outright."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

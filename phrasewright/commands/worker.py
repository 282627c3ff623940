"""Run jobs for a server started with `serve --no-worker`.

Give it the server's data folder, DATABASE_URL and REDIS_URL. Any number of workers, on any number
of machines, can share the work.

Example:
  phrasewright worker --jobs 2
"""

import argparse
import socket
import sys

from phrasewright.processes import supervised_workers, wait_for_stop_signal
from phrasewright.startup import add_data_option, migrate, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument(
        "--jobs", type=int, default=1, metavar="N", help="long jobs at a time (default: 1)"
    )
    parser.add_argument(
        "--check", action="store_true", help="only test that this machine has a live worker"
    )


def run(args: argparse.Namespace) -> None:
    start_django(args.data)

    from workspace.models import Queue, Worker

    if args.check:
        sys.exit(not Worker.alive().filter(host=socket.gethostname()).exists())
    migrate()
    with supervised_workers([Queue.QUICK.value, *[Queue.LONG.value] * args.jobs]):
        print("Waiting for jobs (Ctrl-C stops the worker)", flush=True)
        wait_for_stop_signal()

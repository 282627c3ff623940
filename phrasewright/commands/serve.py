"""Start the workbench: the web server and the workers that run its jobs.

The first start prints a one-time link that creates the first account. With nothing set, all is
kept in the data folder; set DATABASE_URL and REDIS_URL to use Postgres and Redis.

Example:
  phrasewright serve --port 8000 --data ~/lexicon-work
"""

import argparse
import os
import socket
import sys
import threading
import time

from phrasewright.processes import run_web, supervised_workers
from phrasewright.startup import add_data_option, marked_as_served, migrate, start_django
from workspace.addresses import is_loopback, network_address
from workspace.errors import UserError

EVERY_INTERFACE = {"0.0.0.0", "::"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 shares the server (default: this computer)"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    add_data_option(parser)
    parser.add_argument("--no-worker", action="store_true", help="leave jobs to `worker`")
    parser.add_argument(
        "--processes", type=int, metavar="N", help="web processes (default: up to 4 on Postgres)"
    )


def run(args: argparse.Namespace) -> None:
    host = "127.0.0.1" if args.host == "localhost" else args.host
    _check_port(host, args.port)
    if not is_loopback(host) and not os.environ.get("PHRASEWRIGHT_URL"):
        os.environ.setdefault("PHRASEWRIGHT_HOSTS", "*")
    start_django(args.data)
    migrate()

    from django.conf import settings
    from django.db import connection

    from workspace.models import Queue
    from workspace.services.links import setup_link_create

    own = "127.0.0.1" if host in EVERY_INTERFACE else host
    url = settings.PUBLIC_URL or _url(own, args.port)
    lines = [f"Phrasewright is at {url}/ (Ctrl-C stops it)", f"Data folder: {settings.DATA_DIR}"]
    if host in EVERY_INTERFACE and not settings.PUBLIC_URL and (shared := network_address()):
        os.environ["PHRASEWRIGHT_NETWORK_URL"] = _url(shared, args.port)
        lines.append(f"On your network: {_url(shared, args.port)}/")
    if path := setup_link_create():
        lines.append(f"Create the first account: {url}{path}")
    threading.Thread(target=_announce, args=[own, args.port, lines], daemon=True).start()

    # Granian runs a single process on Windows; SQLite takes one writer at a time anyway.
    single = sys.platform == "win32" or connection.vendor == "sqlite"
    processes = args.processes or (1 if single else min(4, os.cpu_count() or 1))
    with marked_as_served(), supervised_workers([] if args.no_worker else Queue.values):
        run_web(host, args.port, processes)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _check_port(host: str, port: int) -> None:
    """Granian shares a port with whoever else asked to share it, so ask for it alone first."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise UserError(
            f"cannot listen on {host}, port {port}: {error}. Choose another with --port."
        ) from error


def _announce(host: str, port: int, lines: list[str]) -> None:
    """Print the links once they work."""
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            print(*lines, sep="\n", flush=True)
            return

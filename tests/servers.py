"""Throwaway Postgres, Redis and Phrasewright servers on free loopback ports."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support import ROOT, unavailable


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return result


def gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def postgres_folder():
    """Debian keeps the server's programs off the PATH."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return initdb and Path(initdb).resolve().parent


def require_team_servers():
    if not (postgres_folder() and shutil.which("redis-server")):
        unavailable("Postgres and Redis are not both installed")


class Server:
    """A process with a folder of its own. `start` again after `kill` finds its data there."""

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="phrasewright-test-"))
        self.log = self.folder / "log"
        self.process = None

    def launch(self, command, ready, **options):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [str(part) for part in command], stdout=log, stderr=subprocess.STDOUT, **options
            )

        def started():
            assert self.process.poll() is None, self.output
            return ready in self.output

        try:
            wait_until(started, f"{command[0]} to start")
        except TimeoutError as error:
            error.add_note(self.output)
            raise

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self.discard()

    def discard(self):
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Server):
    def __init__(self, durable=False):
        super().__init__()
        self.durable = durable
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        # Postgres refuses to run as root.
        self.account = {"user": "nobody"} if getattr(os, "geteuid", lambda: 1)() == 0 else {}
        if self.account:
            shutil.chown(self.folder, "nobody")
        initdb = [postgres_folder() / "initdb", "-N", "-U", "postgres", "-E", "UTF8", "--no-locale"]
        subprocess.run(
            [*initdb, self.folder / "data"],
            check=True,
            capture_output=True,
            cwd=self.folder,
            **self.account,
        )

    def start(self):
        options = ["-p", self.port, "-k", "", "-h", "127.0.0.1", *([] if self.durable else ["-F"])]
        command = [postgres_folder() / "postgres", "-D", self.folder / "data", *options]
        self.launch(command, "ready to accept connections", cwd=self.folder, **self.account)

    def kill(self):
        """With its backends: one that lived on would keep a new server from starting."""
        server = psutil.Process(self.process.pid)
        server.suspend()  # so that it starts no more of them
        backends = server.children()
        for backend in backends:
            with suppress(psutil.NoSuchProcess):
                backend.kill()
        super().kill()
        wait_until(lambda: gone(backends), "Postgres's backends to end")

    def stop(self):
        self.process.send_signal(2)  # a fast shutdown: SIGTERM would wait for every client
        self.process.wait(60)


class Redis(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--port", self.port, "--bind", "127.0.0.1", "--save", ""]
        self.launch(command, "Ready to accept connections", cwd=self.folder)


class Site(Server):
    """`phrasewright serve`, as a user starts it."""

    def __init__(self, *arguments, program=(sys.executable, "-m", "phrasewright"), cwd=ROOT, **env):
        super().__init__()
        self.arguments, self.program, self.cwd = arguments, program, cwd
        self.data = self.folder / "data"
        self.url = f"http://127.0.0.1:{self.port}"
        own = {"DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"}
        inherited = {name: value for name, value in os.environ.items() if name not in own}
        self.env = inherited | {"PHRASEWRIGHT_DATA": str(self.data)} | env

    def start(self):
        command = [*self.program, "serve", "--port", self.port, *self.arguments]
        self.launch(command, "Phrasewright is at", env=self.env, cwd=self.cwd)

    @property
    def setup_link(self):
        return wait_until(lambda: re.search(r"http\S+/welcome/\S+", self.output), "the link")[0]

    def command(self, *arguments):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.env,
            cwd=self.cwd,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def add_user(self, name):
        """Create an account and return its API token."""
        return self.command("user", "add", name).splitlines()[-1]

    def worker(self, *arguments, prefix=()):
        return Worker([*prefix, *self.program, "worker", *arguments], self)


class Worker(Server):
    """`phrasewright worker`, for a site."""

    def __init__(self, command, site):
        super().__init__()
        self.command, self.site = command, site

    def start(self):
        self.launch(self.command, "Waiting for jobs", env=self.site.env, cwd=self.site.cwd)

import stat
import sys
from contextlib import suppress
from functools import partial

import psutil
import requests
import yaml

from tests.servers import Site, wait_until
from tests.support import ROOT, phrasewright


def health(site):
    return requests.get(f"{site.url}/health/").json()


def gone(processes):
    return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)


def test_serve_starts_every_part_and_stops_them_all(site):
    wait_until(lambda: all(health(site).values()), "every part")
    assert stat.S_IMODE((site.data / "secret-key").stat().st_mode) == 0o600
    assert "Create the first account" in requests.get(site.setup_link).text

    taken = phrasewright("serve", "--port", site.port, env=site.env)
    assert taken.returncode == 2
    assert "--port" in taken.stderr

    children = psutil.Process(site.process.pid).children(recursive=True)
    site.stop()
    assert site.process.returncode == 0
    wait_until(lambda: gone(children), "the children to stop", seconds=10)


def test_killing_serve_outright_leaves_no_process_behind():
    with Site() as site:
        wait_until(lambda: all(health(site).values()), "every part")
        children = psutil.Process(site.process.pid).children(recursive=True)
        site.kill()
        wait_until(lambda: gone(children), "the children to stop", seconds=10)
        site.start()
        assert health(site)["database"]


def test_serve_outlasts_a_web_process_that_dies_again_and_again():
    def listening():
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(site.process.pid).children():
                if any(each.status == psutil.CONN_LISTEN for each in child.net_connections()):
                    return child
        return None

    with Site("--no-worker") as site:
        for _ in range(3):
            web = wait_until(listening, "a web process")
            web.kill()
            wait_until(partial(gone, [web]), "it to end")
        wait_until(listening, "a web process")
        assert all(health(site)["database"] for _ in range(10))
        site.stop()
        assert site.process.returncode == 0


def test_the_commands_of_the_compose_file_work_together(team_servers):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert services["web"]["command"][0] == "serve"
    options = [option for option in services["web"]["command"][1:] if option.startswith("--no")]
    with Site(*options, **team_servers.env) as web:
        check = services["worker"]["healthcheck"]["test"][2:]
        assert not health(web)["workers"]
        assert phrasewright(*check, env=web.env).returncode == 1
        with web.worker(*services["worker"]["command"][1:]):
            wait_until(lambda: health(web)["workers"], "the worker")
            assert phrasewright(*check, env=web.env).returncode == 0
        assert not health(web)["workers"]


def test_the_settings_for_https_pass_djangos_deployment_checks():
    site = Site(
        PHRASEWRIGHT_URL="https://lexicon.example.org", program=[sys.executable, "manage.py"]
    )
    assert "no issues" in site.command("check", "--deploy", "--fail-level", "WARNING")
    site.command("makemigrations", "--check", "--dry-run")

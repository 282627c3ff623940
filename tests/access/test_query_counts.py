"""No call's number of queries grows with the data, and none changes unnoticed.

After a deliberate change: PIN=1 pytest tests/access/test_query_counts.py
"""

import os
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from tests.access import changes
from tests.access.tour import LISTED, Visitor, looks, route_of
from tests.access.world import TABLE, furnish, make, text_campaigns
from tests.clients import run_waiting_jobs
from workspace.models import Job

PINS = Path(__file__).with_name("query_counts.txt")
ASKED = {"headword": "cedar oil", "measure": "pmi", "page": 1}


class Counter(Visitor):
    def __init__(self, ids, clients):
        super().__init__(ids)
        self.clients, self.counts = clients, {}

    def send(self, name, who, method, url, body, files):
        queries, client = [], self.clients[who]

        def note(execute, sql, *rest):
            queries.append(sql)
            return execute(sql, *rest)

        uploads = {
            field: SimpleUploadedFile(file, data if isinstance(data, bytes) else data.encode())
            for field, (file, data) in files.items()
        }
        as_json = "/api/" in url and method != "GET" and not files
        options = {"content_type": "application/json"} if as_json else {}
        with connection.execute_wrapper(note):
            answer = getattr(client, method.lower())(url, body | uploads or None, **options)
            content = answer.getvalue()
        if "#after" not in name:  # these depend on what the process happens to have kept
            self.counts[name] = len([sql for sql in queries if "SAVEPOINT" not in sql])
        return answer.status_code, answer.headers, content

    def finish(self, job_id):
        run_waiting_jobs()
        assert Job.objects.get(pk=job_id).error == ""

    def count(self, *steps):
        """The looks are made twice, so that what a process keeps is there either way."""
        self.counts = {}
        for step in steps:
            step(self)
        for who, address in looks():
            self(f"GET {address}", who=who)
            self(f"GET {address}", who=who)
        return self.counts


def enlarge(team, api, ids, more):
    """More of everything that a page or a call lists."""
    manager, project = api(team.manager), f"projects/{ids['project_id']}/"
    campaign, entry = f"campaigns/{ids['campaign_id']}/", f"{project}entries/{ids['entry_id']}/"
    judges = {"ann": api(team.ann), "bob": api(team.bob)}
    for _ in range(more):
        team.join(changes.fresh())
        text_campaigns(manager, judges, furnish(manager, team.project, judges))
        make(manager, f"{campaign}items/{ids['item_id']}/comments/", text="Look again.")
        make(manager, f"{campaign}guidelines/", text=changes.fresh())
        make(manager, f"{entry}comments/", text="Look again.")
        senses = [{"definition": changes.fresh()} for _ in range(1 + more)]
        make(manager, entry, "patch", version=manager.get(entry).json()["version"], senses=senses)
    make(manager, f"{campaign}items/", run=ids["run_id"], top=24 * more)
    for name, judge in judges.items():
        for number in range(16 * more):
            item = judge.get(f"{campaign}next/").json()["results"][0]["item"]
            label = "not" if name == "bob" and number % 2 else "mwe"
            make(judge, f"{campaign}judgements/", item=item, label=label)


def test_queries_do_not_grow_with_the_data_and_are_as_pinned(team, api, pages):
    team.manager.user.is_superuser = True
    team.manager.user.save()
    manager, judges = api(team.manager), {"ann": api(team.ann), "bob": api(team.bob)}
    ids = furnish(manager, team.project, judges)
    ids |= text_campaigns(manager, judges, ids)
    clients = {name: pages(getattr(team, name)) for name in ("manager", "lexicographer", "ann")}
    enlarge(team, api, ids, 1)
    counter = Counter(ids | ASKED, clients | {"anonymous": Client()})
    counter.look_around()
    headword = manager.get(f"projects/{team.project.pk}/entries/{ids['entry_id']}/").json()[
        "headword"
    ]
    counter.ids["word"] = headword.split()[0]
    fewer = counter.count(*changes.EVERYDAY)
    enlarge(team, api, ids, 2)
    more = counter.count(*changes.EVERYDAY, *changes.OCCASIONAL)

    grown = [f"{name}: {n} to {more[name]}" for name, n in fewer.items() if more[name] > n]
    assert not grown, "\n".join(grown)
    left_out = {route_of(address) for who, address in LISTED if who == "-"}
    assert set(TABLE) - counter.routes - left_out == set(), "add these to changes.py"
    lines = [f"{count:3} {name}" for name, count in sorted(more.items())]
    if os.environ.get("PIN"):
        PINS.write_text("\n".join(lines) + "\n")
    assert sorted(set(lines) ^ set(PINS.read_text().splitlines()), key=lambda line: line[4:]) == []

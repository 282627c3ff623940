"""A project with one of everything, made through the API, and every URL that leads into it."""

import re
from pathlib import Path

from django.urls import get_resolver

from lexicon.models import Entry
from tests.learning_samples import PATTERN, conllu, parallel_lines, sentences, upload
from workspace.models import Job

LINES = Path(__file__).with_name("table.txt").read_text().splitlines()
TABLE = {
    route: (look, change)
    for look, change, route in (line.split() for line in LINES if line and line[0] != "#")
}
WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Tiny" language="en" email="t@example.org" license="CC0" version="1">
<LexicalEntry id="t-e"><Lemma writtenForm="red tape" partOfSpeech="n"/>
<Sense id="t-s" synset="t-n"/></LexicalEntry><Synset id="t-n" ili="" partOfSpeech="n"/>
</Lexicon></LexicalResource>"""


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield re.sub(r"<\w+:", "<", f"/{prefix}{pattern.pattern}").replace("^.*/$", "unknown/")


def fill(route, ids):
    """A route's address for a project's ids. A few routes mean something else by a name."""
    own = {
        "/identifications/": {"job_id": ids["identification_id"], "form": "json"},
        "/text/": {"form": "cupt"},
        "/runs/<run_id>/export/": {"format_name": "tsv"},
    }
    for part, values in own.items():
        ids = ids | values if part in route else ids
    if route.startswith("/entries/"):
        ids = ids | {"entry_id": ids["entry_row"]}
    return re.sub(r"<(\w+)>", lambda name: str(ids[name[1]]), route)


def furnish(client, project, judges, run_jobs):
    """`judges` maps two annotators' names to their clients. Returns the ids that URLs take."""
    base = f"projects/{project.pk}/"

    def make(path, who=client, verb="post", **body):
        sent_as = "multipart" if {"file", "source"} & set(body) else "json"
        answer = getattr(who, verb)(path, body, format=sent_as)
        assert answer.status_code < 300, (path, answer.content)
        run_jobs()
        assert not list(Job.objects.exclude(error="").values_list("error"))
        return answer.json()

    corpus = make(f"{base}corpora/", file=upload("shop.conllu", conllu(sentences())))
    run = make(f"{base}runs/", corpora=[corpus["id"]], patterns=[PATTERN])["id"]
    campaign = make(
        f"{base}campaigns/",
        name="C",
        run=run,
        top=4,
        labels=["mwe", "not"],
        annotators=list(judges),
        overlap=2,
    )["id"]
    for judge in judges.values():
        for item in judge.get(f"campaigns/{campaign}/next/").json()["results"][:2]:
            make(f"campaigns/{campaign}/judgements/", judge, item=item["item"], label="mwe")
    entry = client.get(f"{base}entries/").json()["results"][0]["id"]
    make(f"{base}releases/", name="one")
    make(f"{base}invitations/", role="reader")
    source, target = parallel_lines()
    parallel = {"source": upload("en.txt", source), "target": upload("fr.txt", target)}
    return {
        "project_id": project.pk,
        "username": next(iter(judges)),
        "invitation_id": client.get(f"{base}invitations/").json()["results"][0]["id"],
        "token_id": make("tokens/", name="spare")["id"],
        "job_id": corpus["job"],
        "corpus_id": corpus["id"],
        "sentence": 0,
        "tagger_id": make(f"{base}taggers/", corpus=corpus["id"])["id"],
        "word_list_id": make(
            f"{base}word-lists/", file=upload("l.txt", "cedar oil\n"), kind="gold"
        )["id"],
        "count_table_id": make(
            f"{base}count-tables/", file=upload("n.txt", "oil\t9\ncedar\t7\ncedar oil\t5\n")
        )["id"],
        "pattern_id": make(f"{base}patterns/", name="P", text=PATTERN)["id"],
        "run_id": run,
        "candidate_id": 1,
        "campaign_id": campaign,
        "item_id": item["item"],
        "entry_id": entry,
        "entry_row": Entry.objects.filter(project=project).first().pk,
        "name": "one",
        "slug": make(f"{base}releases/one/", verb="patch", published=True)["slug"],
        "import_id": make(f"{base}imports/", file=upload("g.csv", "headword\nred tape\n"))["id"],
        "wordnet_id": make(f"{base}wordnets/", file=upload("w.xml", WORDNET))["id"],
        "study_id": make(f"{base}studies/", method="translations", **parallel)["id"],
        "identification_id": make(f"{base}identify/", corpus=corpus["id"])["job"],
        "format_name": "json",
        "extension": "csv",
        "secret": "unknown",
    }

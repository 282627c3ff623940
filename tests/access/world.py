"""A project with one of everything, made through the API, and every URL that leads into it."""

import re
from pathlib import Path

from django.urls import get_resolver

from lexicon.models import Entry
from tests.clients import run_waiting_jobs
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
            yield re.sub(r"<\w+:", "<", f"/{prefix}{pattern.pattern}").replace(
                r"^[\s\S]*/$", "unknown/"
            )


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


def make(client, path, verb="post", **body):
    """Send a request that must succeed, and do the jobs that it starts."""
    sent_as = "multipart" if {"file", "source"} & set(body) else "json"
    answer = getattr(client, verb)(path, body, format=sent_as)
    assert answer.status_code < 300, (path, answer.content)
    run_waiting_jobs()
    assert not list(Job.objects.exclude(error="").values_list("error"))
    return answer.json()


def load_wordnet(client, base, text):
    make(client, f"{base}wordnets/", file=upload("w.xml", text))
    return max(each["id"] for each in client.get(f"{base}wordnets/").json()["results"])


def text_campaigns(client, judges, ids, size=4):
    """A campaign on sentences and one on occurrences, each with a few answers."""
    common = {"corpus": ids["corpus_id"], "annotators": list(judges), "overlap": 2, "size": size}
    path, made = f"projects/{ids['project_id']}/campaigns/text/", {}
    kinds = {"sentence": {"preannotation": str(ids["identification_id"])}, "occurrence": {}}
    for kind, settings in kinds.items():
        campaign = make(client, path, name=f"Every {kind}", kind=kind, **common, **settings)["id"]
        made[f"{kind}_campaign_id"] = campaign
        answer = {"label": "yes"}
        if kind == "sentence":
            answer = {
                "label": "marked",
                "answers": {"spans": [{"words": [1, 2], "category": "VID"}]},
            }
        for judge in judges.values():
            for item in judge.get(f"campaigns/{campaign}/next/").json()["results"][:2]:
                judge.post(f"campaigns/{campaign}/judgements/", {"item": item["item"], **answer})
    return made


def furnish(client, project, judges, run_jobs=None):
    """`judges` maps two annotators' names to their clients. Returns the ids that URLs take."""
    base = f"projects/{project.pk}/"

    corpus = make(client, f"{base}corpora/", file=upload("shop.conllu", conllu(sentences())))
    run = make(client, f"{base}runs/", corpora=[corpus["id"]], patterns=[PATTERN])["id"]
    campaign = make(
        client,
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
            make(judge, f"campaigns/{campaign}/judgements/", item=item["item"], label="mwe")
    entry = client.get(f"{base}entries/").json()["results"][0]["id"]
    make(client, f"{base}releases/", name=f"v{run}")
    make(client, f"{base}invitations/", role="reader")
    source, target = parallel_lines()
    parallel = {"source": upload("en.txt", source), "target": upload("fr.txt", target)}
    return {
        "project_id": project.pk,
        "username": next(iter(judges)),
        "invitation_id": client.get(f"{base}invitations/").json()["results"][0]["id"],
        "token_id": make(client, "tokens/", name="spare")["id"],
        "job_id": corpus["job"],
        "corpus_id": corpus["id"],
        "sentence": 0,
        "tagger_id": make(client, f"{base}taggers/", corpus=corpus["id"])["id"],
        "word_list_id": make(
            client, f"{base}word-lists/", file=upload("l.txt", "cedar oil\n"), kind="gold"
        )["id"],
        "count_table_id": make(
            client,
            f"{base}count-tables/",
            file=upload(f"n{run}.txt", "oil\t9\ncedar\t7\ncedar oil\t5\n"),
        )["id"],
        "pattern_id": make(client, f"{base}patterns/", name="P", text=PATTERN)["id"],
        "run_id": run,
        "candidate_id": 1,
        "campaign_id": campaign,
        "item_id": item["item"],
        "entry_id": entry,
        "entry_row": Entry.objects.filter(project=project).first().pk,
        "name": f"v{run}",
        "slug": make(client, f"{base}releases/v{run}/", verb="patch", published=True)["slug"],
        "import_id": make(client, f"{base}imports/", file=upload("g.csv", "headword\nred tape\n"))[
            "id"
        ],
        "wordnet_id": load_wordnet(client, base, WORDNET.replace('"t"', f'"t{run}"')),
        "study_id": make(client, f"{base}studies/", method="translations", **parallel)["id"],
        "identification_id": make(client, f"{base}identify/", corpus=corpus["id"])["job"],
        "format_name": "json",
        "extension": "csv",
        "secret": "unknown",
    }

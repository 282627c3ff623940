"""A small project with something of everything, made and read back through the API.

`python -m tests.worked_project build` makes it in the installation that the environment names,
and `facts` prints what it holds.
"""

import csv
import io
import json
import subprocess
import sys
from itertools import product

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import ROOT

ROLES = {"lexicographer": "lexicographer", "ann": "annotator", "bob": "annotator"}
PHRASES = ["red tape", "cold feet", "hot potato", "green light", "old shed", "wet sand", "big dog"]
VERBS = ["fear", "discuss", "notice"]
WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="tiny" label="Tiny" language="en" email="" license="CC0" version="1">
<LexicalEntry id="tiny-w"><Lemma writtenForm="red tape" partOfSpeech="n"/>
<Sense id="tiny-s" synset="tiny-1"/></LexicalEntry>
<Synset id="tiny-1" ili="" partOfSpeech="n"><Definition>paperwork</Definition></Synset>
</Lexicon></LexicalResource>
"""


def conllu():
    lines = []
    for phrase, verb in product(PHRASES, VERBS):
        tags = ["PRON", "VERB", "ADJ", "NOUN", "PUNCT"]
        words = zip(f"we {verb} {phrase} .".split(), tags, strict=True)
        lines += [f"{n}\t{w}\t{w}\t{tag}" + "\t_" * 6 for n, (w, tag) in enumerate(words, 1)]
        lines.append("")
    return "\n".join(lines) + "\n"


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


class Caller:
    """One user's calls, with `~/` for the project. The jobs that a call starts are done at once."""

    def __init__(self, username, project=None):
        from rest_framework.test import APIClient

        from workspace.models import User

        self.client, self.project = APIClient(SERVER_NAME="localhost"), project
        self.client.force_authenticate(User.objects.get(username=username))

    def send(self, method, path, /, **body):
        from workspace.jobs.running import job_run, unclaimed

        path = "/api/v1/" + path.replace("~/", f"projects/{self.project}/")
        files = any(isinstance(value, SimpleUploadedFile) for value in body.values())
        options = {} if method == "get" else {"format": "multipart" if files else "json"}
        response = getattr(self.client, method)(path, body, **options)
        assert response.status_code < 300, (path, response.content)
        while method != "get" and (job := unclaimed().order_by("pk").first()):
            job_run(job.pk, worker_number=0)
        if response.status_code == 202:
            job = self.get(f"jobs/{response.json()['job']}/")
            assert job["state"] == "done", job
        return response

    def read(self, path, **query):
        return self.send("get", path, **query).getvalue()

    def get(self, path, **query):
        return json.loads(self.read(path, **query))

    def all(self, path, **query):
        page = self.get(path, limit=1000, **query)
        assert not page.get("next")
        return page["results"]

    def post(self, path, **body):
        return self.send("post", path, **body).json()

    def judge(self, campaign, answer, most=100):
        for _ in range(most):
            if not (waiting := self.get(f"campaigns/{campaign}/next/")["results"]):
                break
            item = waiting[0]
            self.post(f"campaigns/{campaign}/judgements/", item=item["item"], **answer(item))


def build():
    """Returns the project's id. Bob has items left to judge."""
    from workspace.models import User

    for name in ["manager", *ROLES]:
        User.objects.get_or_create(username=name)
    project = Caller("manager").post("projects/", name="Office idioms", language="en")["id"]
    manager, ann, bob = (Caller(name, project) for name in ("manager", "ann", "bob"))
    for name, role in ROLES.items():
        manager.post("~/members/", username=name, role=role)
    corpus, run = _acquire(manager)
    _judge(manager, ann, bob, run)
    _edit(Caller("lexicographer", project))
    _mark_text(manager, ann, bob, corpus)
    return project


def _acquire(manager):
    corpus = manager.post("~/corpora/", file=upload("office.conllu", conllu()))["id"]
    manager.post("~/word-lists/", file=upload("gold.txt", "red tape\ncold feet\n"), kind="gold")
    counts = "red\t90\ntape\t40\ncold\t70\nfeet\t60\nred tape\t20\ncold feet\t9\n"
    table = manager.post("~/count-tables/", file=upload("web.txt", counts))["id"]
    pattern = '[upos="ADJ"] [upos="NOUN"]'
    manager.post("~/patterns/", name="Pairs", text=pattern)
    run = manager.post("~/runs/", corpora=[corpus], patterns=[pattern], count_tables=[table])["id"]
    source = upload("en.txt", "red tape\nred sand\nwet sand\n")
    target = upload("fr.txt", "paperasse\nsable rouge\nsable mouillé\n")
    manager.post(
        "~/studies/", method="translations", source=source, target=target, target_language="fr"
    )
    return corpus, run


def _judge(manager, ann, bob, run):
    team = {"annotators": ["ann", "bob"], "overlap": 2, "labels": ["mwe", "not"]}
    campaign = manager.post("~/campaigns/", name="First", run=run, guidelines="Ask.", **team)["id"]

    def by_place(limit):
        return lambda item: {"label": "mwe" if item["expression"] in PHRASES[:limit] else "not"}

    ann.judge(campaign, by_place(4))
    bob.judge(campaign, by_place(3))
    disputed = manager.all(f"campaigns/{campaign}/adjudication/")[0]["item"]
    manager.post(f"campaigns/{campaign}/items/{disputed}/comments/", text="Ça se discute 🙂")
    manager.post(f"campaigns/{campaign}/decisions/", item=disputed, label="mwe")
    more = [f"{verb} {phrase}" for verb, phrase in product(VERBS[:1], PHRASES[:3])]
    manager.post(f"campaigns/{campaign}/items/", expressions=more)
    ann.judge(campaign, by_place(0), most=2)
    manager.post(f"runs/{run}/ranker/")


def _edit(editor):
    entry = next(each for each in editor.all("~/entries/") if each["headword"] == "red tape")
    path, version = f"~/entries/{entry['id']}/", entry["version"]
    for step, definition in enumerate(["forms", "needless official rules"]):
        editor.send("patch", path, version=version + step, senses=[{"definition": definition}])
    editor.post(f"{path}comments/", text="Checked.")
    editor.post("~/imports/", file=upload("old.csv", "headword\nblue moon\n"), apply=True)
    editor.post("~/wordnets/", file=upload("tiny.xml", WORDNET))
    editor.post("~/releases/", name="1.0", licence="CC0")
    editor.read("~/export/csv/", release="1.0")


def _mark_text(manager, ann, bob, corpus):
    found = manager.post("~/identify/", corpus=corpus)["job"]
    team = {"annotators": ["ann", "bob"], "overlap": 2, "corpus": corpus, "size": 3}
    uses = manager.post("~/campaigns/text/", name="Uses", kind="occurrence", **team)["id"]
    sentences = manager.post(
        "~/campaigns/text/",
        name="Sentences",
        kind="sentence",
        preannotation=str(found),
        categories=["idiom"],
        **team,
    )["id"]
    spans = {"spans": [{"words": [3, 4], "category": "idiom"}]}
    for judge in (ann, bob):
        judge.judge(uses, lambda item: {"label": "yes"})
        judge.judge(sentences, lambda item: {"label": "marked", "answers": spans})


def facts(project=None):
    """What the manager can read of a project: by default, the first."""
    call = Caller("manager")
    call.project = project or min(each["id"] for each in call.all("projects/"))
    found = {
        "lexicon": call.get("~/export/json/", status="all"),
        "release": call.read("~/export/tei/", release="1.0").decode(),
        "wordnets": call.all("~/wordnets/"),
    }
    for entry in call.all("~/entries/", status="all"):
        for part in ("history", "votes", "comments"):
            found[f"{entry['headword']}: {part}"] = call.get(f"~/entries/{entry['id']}/{part}/")
    for run in call.all("~/runs/"):
        found["candidates"] = call.all(f"runs/{run['id']}/candidates/")
        found["concordance"] = call.get(f"runs/{run['id']}/candidates/1/concordance/")
    for campaign in call.all("~/campaigns/"):
        path, name = f"campaigns/{campaign['id']}/", campaign["name"]
        log = call.read(f"{path}judgements/export/csv/", log=True).decode("utf-8-sig")
        found[f"{name}: log"] = list(csv.DictReader(io.StringIO(log)))
        found[f"{name}: agreement"] = call.get(f"{path}agreement/")
        found[f"{name}: items"] = call.all(f"{path}items/")
    return found


def in_installation(site, action):
    command = [sys.executable, "-m", "tests.worked_project", action]
    return json.loads(subprocess.check_output(command, env=site.env, cwd=ROOT))


if __name__ == "__main__":
    from phrasewright.startup import migrate, start_django

    start_django()
    migrate()
    print(json.dumps({"build": build, "facts": facts}[sys.argv[1]]()))

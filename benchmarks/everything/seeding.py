"""Fills the installation that the environment names with one project of a given size.

Run by `benchmarks.everything`. Everything goes through the product's own services and jobs.
"""

import json
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from annotation.models import Campaign
from annotation.services.selections import choice_store, prepare
from annotation.services.sources import Source, choose
from tests.access.world import WORDNET, furnish, load_wordnet, make, text_campaigns
from tests.clients import Api, run_waiting_jobs
from tests.learning_samples import upload
from workspace.models import Member, User
from workspace.services.projects import project_create

ANNOTATORS = ["ann", "bob", "lexicographer", *(f"judge{n}" for n in range(7))]
LABELS = ["mwe", "maybe", "part", "not"]
OVERLAP = 5
ITEMS_AN_ENTRY = 4
MOST_CANDIDATES_AN_ENTRY = 26
DISPUTED_SHARE = 0.05
UNJUDGED_ITEMS = 2_000


class Seeder:
    def __init__(self) -> None:

        user = User.objects.create(username="manager", is_superuser=True)
        self.by = project_create(user=user, name="Everything", language="en")
        self.api = Api(user)
        self.base, judges = f"projects/{self.by.project_id}/", {}
        for name in ANNOTATORS:
            role = name if name == "lexicographer" else "annotator"
            user = User.objects.create(username=name)
            Member.objects.create(project=self.by.project, user=user, role=role)
            judges[name] = Api(user)
        self.judges = {name: judges[name] for name in ("ann", "bob")}
        self.ids = furnish(self.api, self.by.project, self.judges)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        print(f"{name}: {time.perf_counter() - start:.1f} s", flush=True)

    def make(self, path: str, **body: Any) -> Any:

        return make(self.api, self.base + path, **body)

    def extract(self, corpus: Path, most: int) -> None:
        with self.step("Read a corpus"), corpus.open("rb") as file:
            made = self.make("corpora/", file=file)
        self.ids |= {"corpus_id": made["id"], "job_id": made["job"]}
        # A grown corpus repeats itself, so a tenth of it has more than a tenth of the n-grams.
        for min_freq in count(2):
            run = self.make("runs/", corpora=[made["id"]], ngrams="2:5", min_freq=min_freq)["id"]
            if self.api.get(f"runs/{run}/").json()["candidate_count"] <= most:
                break
            self.api.delete(f"runs/{run}/")
        self.ids["run_id"] = run

    def judge(self, entries: int) -> None:

        run, dice = self.ids["run_id"], random.Random(0)
        team = {"annotators": ANNOTATORS, "overlap": OVERLAP, "labels": LABELS}
        made = self.make("campaigns/", name="Large", run=run, top=UNJUDGED_ITEMS, **team)
        campaign = Campaign.objects.get(pk=made["id"])
        annotators = list(campaign.annotators.values_list("pk", flat=True))
        with self.step("Add judged items, and admit entries"):
            choice = choose(self.by, campaign, Source(run=run, top=entries * ITEMS_AN_ENTRY))
            admitted = set(dice.sample(range(len(choice.drafts)), entries))
            for number, draft in enumerate(choice.drafts):
                labels = ["mwe" if number in admitted else "not"] * OVERLAP
                if number not in admitted and dice.random() < DISPUTED_SHARE:
                    labels = dice.choices(LABELS[1:], k=OVERLAP - 1) + LABELS[:1]
                draft.votes = list(zip(dice.sample(annotators, OVERLAP), labels, strict=True))
            prepare(self.by.project, choice)
            choice_store(by=self.by, campaign=campaign, choice=choice)
            run_waiting_jobs()
        disputed = campaign.items.filter(attention="disagreement").earliest("pk")
        self.ids |= {"campaign_id": campaign.pk, "item_id": disputed.pk}

    def edit(self) -> None:

        rows = self.by.project.entries.order_by("uid")
        headwords = list(rows.values_list("headword", flat=True))
        with self.step("Make a release"):
            self.make("releases/", name="before")
        table = "".join(f"{json.dumps(each)}\tWhat it means.\n" for each in plain(headwords[::5]))
        with self.step("Import definitions for a fifth of the entries"):
            file = upload("senses.tsv", f"headword\tdefinition\n{table}")
            self.ids["import_id"] = self.make("imports/", file=file, apply=True)["id"]
        self.make("releases/", name="after")
        slug = self.make("releases/before/", verb="patch", published=True)["slug"]
        with self.step("Read a gold list of all the entries"):
            file = upload("gold.txt", "\n".join(plain(headwords)))
            gold = self.make("word-lists/", file=file, kind="gold")["id"]
        with self.step("Read a wordnet of all the entries"):
            net = load_wordnet(self.api, self.base, wordnet(plain(headwords)))
        entry = rows.filter(defined=True).first()
        self.ids |= {"name": "before", "slug": slug, "word_list_id": gold, "wordnet_id": net}
        self.ids |= {"entry_id": entry.uid, "entry_row": entry.pk}

    def mark_text(self) -> None:

        with self.step("Identify the lexicon in the corpus"):
            found = self.make("identify/", corpus=self.ids["corpus_id"])
        self.ids["identification_id"] = found["job"]
        with self.step("Start campaigns on sentences and occurrences"):
            self.ids |= text_campaigns(self.api, self.judges, self.ids, size=500)


def plain(headwords: Sequence[str]) -> list[str]:
    return [each for each in headwords if each.replace(" ", "").isalnum() and each.isascii()]


def wordnet(lemmas: Sequence[str]) -> str:

    words = "".join(
        f'<LexicalEntry id="w{n}"><Lemma writtenForm="{lemma}" partOfSpeech="n"/>'
        f'<Sense id="s{n}" synset="n{n}"/></LexicalEntry>\n'
        for n, lemma in enumerate(lemmas)
    )
    synsets = "".join(f'<Synset id="n{n}" ili="" partOfSpeech="n"/>\n' for n in range(len(lemmas)))
    large = WORDNET.replace('id="t"', 'id="large"')
    return large.replace("</LexicalEntry>", f"</LexicalEntry>{words}{synsets}")


def seed(corpus: Path, entries: int) -> dict[str, Any]:
    """The ids that URLs take."""
    seeder = Seeder()
    seeder.extract(corpus, most=entries * MOST_CANDIDATES_AN_ENTRY)
    seeder.judge(entries)
    seeder.edit()
    seeder.mark_text()
    return {"ids": seeder.ids}

import random
from operator import itemgetter

import pytest

from acquisition.services.corpora import corpus_delete
from annotation.models import Item
from annotation.spans.agreement import SpanAgreement
from annotation.spans.answers import spans_in
from annotation.spans.cupt import parse
from annotation.spans.span import Span
from lexicon.services import occurrence_items
from tests.spans.samples import STORY, small_lexicon, story_corpus
from workspace.models import Job
from workspace.progress import unreported

TAKE_OFF = {"words": [2, 6], "category": "VPC.full"}
DECISION = {"words": [2, 4], "category": "LVC.full"}
GIVE_UP = {"words": [6, 7], "category": "VPC.full"}


class Study:
    """A campaign on the story, driven over the API. Items are named by their place."""

    def __init__(self, api, team, corpus, **settings):
        self.api, self.team, self.corpus = api, team, corpus
        body = {"name": "Study", "corpus": corpus.pk, "annotators": ["ann", "bob"], **settings}
        self.created = api(team.manager).post(f"projects/{team.project.pk}/campaigns/text/", body)
        if self.created.status_code == 201:
            self.path = f"campaigns/{self.created.json()['id']}/"
            self.deal()

    def deal(self):
        self.shown = self.get("next/?limit=50", self.team.ann).json()["results"]
        self.items = [each["item"] for each in self.shown]

    def get(self, path, who=None):
        return self.api(who or self.team.manager).get(self.path + path)

    def post(self, path, who=None, **body):
        return self.api(who or self.team.manager).post(self.path + path, body)

    def judge(self, who, place, label, **more):
        return self.post("judgements/", who, item=self.items[place], label=label, **more)

    def mark(self, who, place, *spans):
        return self.judge(who, place, "marked" if spans else "none", answers={"spans": spans})

    def both(self, place, *spans):
        for who in (self.team.ann, self.team.bob):
            assert self.mark(who, place, *spans).status_code == 201

    def cupt(self, query="", who=None):
        return b"".join(self.get(f"text/cupt/{query}", who).streaming_content).decode()

    def spans(self, query="", who=None):
        return [each.spans for each in parse(self.cupt(query, who).split("\n"), "export")]


@pytest.fixture
def study(api, team, run_jobs):
    corpus = story_corpus(team, run_jobs)
    return lambda kind="sentence", **settings: Study(api, team, corpus, kind=kind, **settings)


def test_sentences_are_marked_settled_and_exported(study, team):
    own = study(size=4)
    assert [each["words"][0] for each in own.shown] == ["She", "The", "They", "We"]
    own.both(0, TAKE_OFF)
    own.both(1)
    own.mark(team.ann, 2, GIVE_UP, DECISION)
    own.mark(team.bob, 2, DECISION)
    decided = [[Span((1, 5), "VPC.full")], [], None, None, None]
    assert own.spans() == decided
    assert own.spans("?annotator=bob")[2] == [Span((1, 3), "LVC.full")]
    assert "# note = kept" in own.cupt()
    assert [each["item"] for each in own.get("adjudication/").json()["results"]] == own.items[2:3]

    assert own.post("decisions/", item=own.items[2], label="marked").status_code == 400
    assert own.post("decisions/accept/", items=[{"item": own.items[2]}]).status_code < 300
    assert own.spans() == decided
    own.post("decisions/", item=own.items[2], label="marked", answers={"spans": [GIVE_UP]})
    decided[2] = [Span((5, 6), "VPC.full")]
    assert own.spans() == decided
    own.mark(team.bob, 2, DECISION | {"category": "VID"})
    assert own.get(f"items/{own.items[2]}/").json()["attention"] == "changed"

    assert own.post("sentences/").json()["items"] == 1
    assert own.post("sentences/").status_code == 400
    assert own.post("items/", expressions=["hot dog"]).status_code == 400
    corpus_delete(by=team.manager, corpus=own.corpus)
    assert own.spans() == decided


@pytest.mark.parametrize(
    ("label", "spans"),
    [
        ("marked", []),
        ("none", [TAKE_OFF]),
        ("marked", [{"words": [2, 8], "category": "VID"}]),
        ("marked", [{"words": [True], "category": "VID"}]),
        ("marked", [{"words": [1, 2], "category": "other"}]),
        ("marked", [TAKE_OFF, TAKE_OFF | {"category": "VID"}]),
        ("marked", "2 6"),
    ],
)
def test_unsound_spans_are_refused(study, team, label, spans):
    assert study().judge(team.ann, 0, label, answers={"spans": spans}).status_code == 400


def test_live_span_agreement_equals_a_recomputation(study, team):
    own, draw, latest = study(), random.Random(2), {}
    for _ in range(60):
        who, place = draw.choice(["ann", "bob"]), draw.randrange(4)
        words = draw.sample([[2, 3], [2, 4], [3, 4, 5]], draw.randrange(4))
        spans = [{"words": each, "category": draw.choice(["VID", "IRV"])} for each in words]
        own.mark(getattr(team, who), place, *spans)
        latest[who, place] = spans_in({"spans": spans})
        if draw.random() < 0.1:
            own.post("judgements/", getattr(team, who), item=own.items[place], action="undo")
            del latest[who, place]
    expected = SpanAgreement()
    for place, words in enumerate(STORY):
        if ("ann", place) in latest and ("bob", place) in latest:
            tags = [word.split("/")[2] for word in words.split()]
            expected.add(latest["ann", place], latest["bob", place], tags)
    (pair,) = own.get("agreement/").json()["spans"]["pairs"]
    assert expected.sentences > 1
    assert pair.pop("annotators") == ["ann", "bob"]
    assert pair == pytest.approx(expected.figures())


def test_blindness_covers_figures_exports_and_consistency(study, team):
    own = study(annotators=["ann", "bob", "lexicographer"], overlap=3)
    own.both(0, TAKE_OFF)
    blind = team.lexicographer
    assert own.get("agreement/", blind).json()["spans"]["pairs"] == []
    assert own.get("consistency/", blind).json()["results"] == []
    assert own.spans("?annotator=ann", blind) == [None] * 5
    for path in ("text/cupt/", "consistency/", "agreement/"):
        assert own.get(path, team.ann).status_code == 403

    own.mark(blind, 0, TAKE_OFF | {"words": [2, 5]})
    own.get(f"items/{own.items[0]}/", blind)
    own.mark(blind, 0, TAKE_OFF)
    figures = own.get("agreement/").json()["spans"]
    assert [pair["f_span"] for pair in figures["pairs"]] == [1, 0, 0]


def test_misses_stand_out_and_new_expressions_go_to_the_lexicon(study, team, api):
    own = study()
    own.both(2, DECISION, GIVE_UP)
    own.both(3)
    first, second = own.get("consistency/").json()["results"]
    assert (first["expression"], first["marked"], first["unmarked"]) == ("give up", 1, 1)
    assert second["consistent"]
    missed = own.get("consistency/occurrences/?expression=give+up").json()["results"][0]
    assert (missed["item"], missed["state"], missed["spans"]) == (
        own.items[3],
        "unmarked",
        [[9, 16]],
    )

    (made,) = own.post("consistency/", expressions=["give up"]).json()["entries"]
    entry = api(team.manager).get(f"projects/{team.project.pk}/entries/{made}/").json()
    assert (entry["headword"], entry["pos"], entry["subtype"]) == ("give up", "VERB", "VPC.full")
    assert own.get("consistency/").json()["results"][0]["entry"] == made
    assert own.post("consistency/", expressions=["give up"]).json()["entries"] == []


def test_a_model_learns_from_a_campaign_and_its_disputes_come_first(study, team, api, run_jobs):
    small_lexicon(team)
    first = study(preannotation="lexicon")
    assert first.shown[0]["preannotation"] == [TAKE_OFF | {"category": ""}]
    assert first.get("agreement/").json()["spans"]["preannotation"] == "the lexicon"
    first.both(2, DECISION, GIVE_UP)
    body = {"corpus": first.corpus.pk, "train_campaign": first.created.json()["id"]}
    job = api(team.manager).post(f"projects/{team.project.pk}/identify/", body).json()["job"]
    run_jobs()
    second = study(preannotation=str(job), disputed_first=True)
    assert second.shown[0]["preannotation"] == [DECISION, GIVE_UP]
    assert study(disputed_first=True).created.status_code == 400


def test_confirmed_occurrences_feed_their_entry(study, team, api):
    take_off, _ = small_lexicon(team)
    own = study("occurrence")
    assert [each["form"] for each in own.shown] == ["take off"] * 2 + ["give up"] * 2
    assert "origin" not in own.shown[0]

    def entry():
        found = api(team.manager).get(f"projects/{team.project.pk}/entries/{take_off.uid}/").json()
        senses = [sense["id"] for sense in found["senses"]]
        examples = [(each["text"][:3], senses.index(each["sense"])) for each in found["examples"]]
        return [sense["count"] for sense in found["senses"]], examples

    for who in (team.ann, team.bob):
        own.judge(who, 0, "sense 1")
        own.judge(who, 1, "sense 2")
    assert entry() == ([1, 1], [("She", 0), ("The", 1)])
    assert own.get("senses/").json() == {"occurrences": 2, "suggested": 1, "most_frequent": 0.5}
    assert own.judge(team.ann, 2, "sense 2").status_code == 400

    own.judge(team.bob, 1, "no")
    assert entry() == ([1, 0], [("She", 0)])
    own.post("decisions/", item=own.items[1], label="sense 1")
    assert entry() == ([2, 0], [("She", 0), ("The", 0)])

    assert own.post("rounds/", again_disputed=True).status_code == 201
    own.deal()
    for who in (team.ann, team.bob):
        own.judge(who, 0, "sense 2")
    assert entry() == ([1, 1], [("She", 0), ("The", 1)])
    assert "not in a campaign already" in study("occurrence").created.text


def test_a_campaign_on_occurrences_takes_more_but_none_twice(study, team, pages):
    small_lexicon(team)
    own = study("occurrence", entries=["give up"], per_entry=1)
    more = {"corpus": own.corpus.pk}
    assert own.post("occurrences/", **more, entries=["give up"]).json()["items"] == 1
    pages(team.manager).post(f"/{own.path}text/", more | {"per_entry": 5})
    assert own.post("occurrences/", **more).status_code == 400
    assert study().post("occurrences/", **more).status_code == 400
    own.deal()
    assert [each["form"] for each in own.shown] == ["give up"] * 2 + ["take off"] * 2
    # The campaign has no labels for senses, so "yes" must not stand for the first of two.
    assert [len(each["senses"]) for each in own.shown] == [1, 1, 0, 0]


@pytest.mark.parametrize("limit", ["QUICK_WORDS", "QUICK_ENTRIES"])
def test_a_job_draws_the_same_sample_of_a_large_corpus(
    study, team, api, run_jobs, monkeypatch, limit
):
    small_lexicon(team)
    at_once = study("occurrence", per_entry=1)
    manager, corpus = api(team.manager), at_once.corpus.pk
    manager.delete(at_once.path)
    run_jobs()
    monkeypatch.setattr(occurrence_items, limit, 1)
    new = f"projects/{team.project.pk}/campaigns/text/"
    body = {"name": "N", "kind": "occurrence", "corpus": corpus, "annotators": ["ann"]}
    assert manager.post(new, body | {"entries": ["no such"]}).status_code == 400
    assert not team.project.campaigns.exists()

    started = manager.post(new, body | {"per_entry": 1})
    path = f"campaigns/{started.json()['id']}/"
    assert started.status_code == 202
    assert manager.post(new, body).status_code == 409
    run_jobs()
    job = Job.objects.get(pk=started.json()["job"])
    occurrence_items.add_occurrences.handler(job, unreported)  # as after a worker's death
    shown = api(team.ann).get(f"{path}next/").json()["results"]
    fields = itemgetter("text", "spans", "senses")
    assert list(map(fields, shown)) == list(map(fields, at_once.shown))

    for state, items in (("done", 4), ("failed", 4)):
        more = manager.post(f"{path}occurrences/", {"corpus": corpus})
        run_jobs()
        job = Job.objects.get(pk=more.json()["job"])
        assert (job.state, Item.objects.count()) == (state, items)
    assert "not in a campaign already" in job.error


def test_rejected_occurrences_teach_the_matcher(study, team, api):
    small_lexicon(team)
    own = study("occurrence", entries=["Give up"], overlap=1, annotators=["ann"])
    for place in (0, 1):
        own.judge(team.ann, place, "no")
    body = {"text": "We give up. It took off."}
    found = api(team.manager).post(f"projects/{team.project.pk}/identify/", body).json()
    assert [len(each["expressions"]) for each in found["sentences"]] == [0, 1]


def test_the_pages_of_both_kinds_open(study, team, pages):
    small_lexicon(team)
    client = pages(team.manager)
    for kind, labels in (("sentence", ["none"] * 2), ("occurrence", ["yes", "no"])):
        own = study(kind)
        for who, label in zip((team.ann, team.bob), labels, strict=True):
            own.judge(who, 3, label)
        tabs = ["", "text/", "settle/", "items/", f"items/{own.items[3]}/", "rounds/", "settings/"]
        assert [client.get(f"/{own.path}{tab}").status_code for tab in tabs] == [200] * len(tabs)
        assert (
            own.get("report/").status_code == own.get("judgements/export/csv/").status_code == 200
        )
    form = {"name": "By form", "kind": "sentence", "corpus": own.corpus.pk, "annotators": "ann"}
    form |= {"size": 2, "first": 2, "per_entry": 1, "rule": "unanimous", "overlap_share": 100}
    client.post(f"/projects/{team.project.pk}/campaigns/text/", form | {"categories": "A b, C"})
    first = team.project.campaigns.get(name="By form").items.order_by("pk").first().content.data
    assert (first["words"][0], first["categories"]) == ("The", ["A_b", "C"])

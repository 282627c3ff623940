"""Entries follow the decisions of campaigns."""

import json

import pytest

from acquisition.services.known import KEY_SOURCES
from annotation.models import Assignment
from annotation.services import campaigns, decisions, rounds
from annotation.services.judgements import Submission, judgement_submit
from annotation.services.queue import next_items
from annotation.services.sources import Choice, Draft
from tests.lexicon.samples import evidence

RIGHTS = evidence(
    "human/ADJ right/NOUN",
    {"human rights": 9, "human right": 1},
    [f"Sentence {n} is on [human rights]." for n in range(5)],
) | {"origin": {"run": 99, "run_name": "Nouns"}}


class Study:
    """A campaign on one expression."""

    def __init__(self, team, annotators=("ann", "bob"), found=RIGHTS, name="First", **setup):
        self.team = team
        self.campaign = campaigns.campaign_create(
            by=team.manager,
            setup=campaigns.Setup(name, annotators, **setup),
            source=Choice("list", "", [Draft(found["expression"], found["form"], content=found)]),
        )

    @property
    def item(self):
        return self.campaign.items.latest("pk")

    def vote(self, answers=None, **labels):
        for name, label in labels.items():
            by = getattr(self.team, name)
            next_items(by=by, campaign=self.campaign)
            submission = Submission(self.item.pk, label, answers=answers or {})
            judgement_submit(by=by, campaign=self.campaign, submission=submission)
        return self

    def decide(self, label):
        item, by = self.item, self.team.lexicographer
        decisions.decision_make(
            by=by, campaign=self.campaign, item=item.pk, label=label, version=item.version
        )


def test_an_admitted_expression_is_a_useful_entry_traceable_to_its_votes(lexicon, pages, team):
    study = Study(team).vote(ann="yes")
    assert lexicon.entries() == []
    study.vote(bob="yes")
    (entry,) = lexicon.entries()
    assert (entry["headword"], entry["key"], entry["status"]) == (
        "human rights",
        "human right",
        "approved",
    )
    assert entry["frequencies"] == [{"corpus": "web", "count": 10}]
    assert (len(entry["examples"]), len(entry["suggested_examples"])) == (3, 2)
    (trace,) = lexicon.get(f"entries/{entry['id']}/votes/")["results"]
    assert [(vote["annotator"], vote["label"]) for vote in trace["votes"]] == [
        ("ann", "yes"),
        ("bob", "yes"),
    ]
    assert (trace["campaign"], trace["admission"]["run"]) == (study.campaign.pk, "Nouns")
    assert b"human rights" in lexicon.export("csv")
    assert b"bob" not in lexicon.export("json")

    campaigns.campaign_delete(by=team.manager, campaign=study.campaign)
    assert lexicon.entries() == [entry]
    assert "2 × " in pages(team.manager).get(f"/{lexicon.base}entries/{entry['id']}/").text


def test_a_lexicographers_decision_admits_and_a_project_may_want_approval(lexicon_for, team):
    lexicon = lexicon_for(team.manager)
    lexicon.call("patch", "lexicon/", {"needs_approval": True})
    Study(team).vote(ann="yes", bob="no").decide("yes")
    (entry,) = lexicon.entries(status="in_review")
    (trace,) = lexicon.get(f"entries/{entry['id']}/votes/")["results"]
    assert (trace["decided_by"], trace["admission"]["votes"]) == (
        "lexicographer",
        {"yes": 1, "no": 1},
    )
    assert json.loads(lexicon.export("json"))["entries"] == []


def test_the_campaigns_answers_fill_the_entry(lexicon, team):
    answers = {"type": "nominal", "nominal_subtype": "multiword term", "difficulty": "fixed"}
    Study(team, template="typology").vote(answers, ann="yes", bob="yes")
    (entry,) = lexicon.entries()
    assert (entry["subtype"], entry["fields"]) == ("multiword term", {"difficulty": "fixed"})


def test_an_untouched_entry_comes_and_goes_with_its_decision(lexicon, team):
    study = Study(team).vote(ann="yes", bob="yes")
    (entry,) = lexicon.entries()
    study.vote(bob="no")
    assert lexicon.entries() == []
    study.vote(bob="yes")
    assert [each["id"] for each in lexicon.entries()] == [entry["id"]]


def test_an_edited_entry_is_never_silently_removed(lexicon, team):
    study = Study(team).vote(ann="yes", bob="yes")
    lexicon.edit(lexicon.entries()[0], senses=[{"definition": "basic rights"}])
    study.vote(bob="no")
    (entry,) = lexicon.entries(status="in_review")
    assert (
        "no longer stands" in lexicon.get(f"entries/{entry['id']}/comments/")["results"][0]["text"]
    )
    study.decide("yes")
    (entry,) = lexicon.entries(status="approved")
    assert entry["senses"][0]["definition"] == "basic rights"


def test_a_later_round_overrules_and_another_question_does_not(lexicon, team):
    study = Study(team).vote(ann="yes", bob="yes")
    Study(team, name="Feelings", template="sentiment").vote(ann="no", bob="no")
    assert lexicon.headwords() == ["human rights"]
    rounds.round_start(by=team.manager, campaign=study.campaign, again=["yes"])
    study.campaign = team.project.campaigns.get(name="First")
    study.vote(ann="no", bob="no")
    assert lexicon.headwords() == []


def test_an_imported_entry_gains_the_evidence(lexicon, team):
    lexicon.import_("headword,definition\nkick the bucket,to die\n")
    found = evidence("kick/VERB bucket/NOUN", {"kicked … bucket": 3}, ["He [kicked] the [bucket]."])
    Study(team, found=found).vote(ann="yes", bob="yes")
    (entry,) = lexicon.entries()
    assert (entry["headword"], entry["senses"][0]["definition"]) == ("kick the bucket", "to die")
    assert (len(entry["examples"]), len(entry["admissions"]), entry["pos"]) == (1, 1, "VERB")


def test_votes_follow_a_merge(lexicon, team):
    study = Study(team).vote(ann="yes", bob="yes")
    kept, gone = lexicon.add("civil rights"), lexicon.entries(q="human")[0]
    lexicon.call("post", f"entries/{kept['id']}/merge/", {"ids": [gone["id"]]})
    assert len(lexicon.get(f"entries/{kept['id']}/votes/")["results"][0]["votes"]) == 2
    study.vote(bob="no").vote(bob="yes")
    assert lexicon.headwords(status="approved") == ["civil rights"]


@pytest.fixture
def decided_early(team):
    """A lexicographer has admitted an item that the manager has yet to judge."""
    study = Study(team, ("ann", "manager")).vote(ann="yes")
    study.decide("yes")
    return study


def test_who_has_yet_to_judge_an_item_sees_no_entry_for_it(
    decided_early, lexicon, lexicon_for, pages, team
):
    assert decided_early.item.pending
    (entry,) = lexicon.entries()
    lexicon.call("post", "releases/", {"name": "1"})
    blind, browser = lexicon_for(team.manager), pages(team.manager)
    assert blind.entries() == blind.entries(updated_since="2000-01-01T00:00Z") == []
    assert b"human" not in blind.export("json", status="all")
    assert list(KEY_SOURCES["in_lexicon"].keys(team.manager)) == []
    for path in ("", "history/", "votes/"):
        blind.call("get", f"entries/{entry['id']}/{path}", expect=404)
    blind.call("get", "export/json/?release=1", expect=409)
    page = browser.get(f"/{blind.base}entries/").text
    assert ("human" in page, "You have items to judge" in page) == (False, True)

    decided_early.vote(manager="yes")
    assert blind.headwords() == ["human rights"]


def test_a_vote_changed_after_seeing_the_entry_is_marked(lexicon_for, team):
    study = Study(team, ("ann", "manager")).vote(ann="yes", manager="yes")
    lexicon_for(team.manager).entries()
    study.vote(manager="no")
    assert Assignment.objects.get(annotator__name="manager").revised_after_seeing


def test_a_release_carries_the_agreement_figures(lexicon, team):
    Study(team).vote(ann="yes", bob="yes")
    (figures,) = lexicon.call("post", "releases/", {"name": "1"})["agreement"]
    assert (figures["campaign"], figures["items"]) == ("First, round 1", 1)

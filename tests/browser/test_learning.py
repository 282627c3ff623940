import re

from django.core.files.base import ContentFile
from django.urls import reverse
from playwright.sync_api import expect

from annotation.learning.encoder import SUGGESTED_ENCODER
from annotation.learning.services.studies import study_start
from annotation.learning.services.toolbox import toolbox_update
from annotation.services.campaigns import Setup, campaign_create
from annotation.services.judgements import Submission, judgements_submit
from annotation.services.queue import next_items
from annotation.services.sources import Source
from tests.campaigns import plain_labels
from tests.learning_samples import (
    encoder,
    is_good,
    make_run,
    parallel_lines,
    probe_rows,
    relation_rows,
)
from tests.spans.samples import cupt, uploaded


def test_the_ranker_trains_when_its_page_is_opened(team, browse, run_jobs):
    run, setup = (
        make_run(team.manager, run_jobs),
        Setup("Study", ["ann"], labels=plain_labels(["y", "n"])),
    )
    campaign = campaign_create(by=team.manager, setup=setup, source=Source(run=run.pk, top=100))
    answers = [
        Submission(item=each["item"], label="y" if is_good(each["expression"]) else "n")
        for each in next_items(by=team.ann, campaign=campaign, limit=100)
    ]
    judgements_submit(by=team.ann, campaign=campaign, submissions=answers)
    tab = browse(team.lexicographer, f"/runs/{run.pk}/ranker/")
    expect(tab.get_by_text("Training the ranker")).to_be_visible()
    run_jobs()
    expect(tab.get_by_role("img", name="of 100 judged")).to_be_visible()
    expect(tab.get_by_text("among the 92 not yet judged")).to_be_visible()
    tab.get_by_role("link", name="Candidates, most likely first").click()
    expect(tab.locator("tbody tr").first).to_contain_text(re.compile("oil|salt|lamp|harp"))


def test_accepted_suggestions_land_in_the_entry_and_in_tbx(team, api, browse, run_jobs):
    project, client = team.project.pk, api(team.manager)
    study_start(by=team.manager, method="meaning", run=make_run(team.manager, run_jobs).pk)
    tab = browse(team.manager, f"/projects/{project}/parallel/")
    for name, text in zip(["source", "target"], parallel_lines(), strict=True):
        file = {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text.encode()}
        tab.set_input_files(f"[name={name}]", file)
    tab.get_by_label("Language of the translation").fill("fr")
    tab.get_by_role("button", name="Add").click()
    expect(tab.get_by_text("Waiting its turn")).to_be_visible()
    run_jobs()
    tab.get_by_role("link", name="cedar oil").click()
    expect(tab.locator("mark", has_text="essence")).to_have_count(16)

    entry = client.post(f"projects/{project}/entries/", {"headword": "cedar oil"}).json()["id"]
    tab.goto(reverse("entry", args=[project, entry]))
    for text in ("essence", "oil made from cedars"):
        tab.locator(".row", has_text=text).get_by_role("button", name="Accept").click()
    tab.get_by_role("button", name="Save").first.click()
    expect(tab.get_by_text("accepted", exact=True)).to_have_count(2)
    tbx = b"".join(
        client.get(f"projects/{project}/export/tbx/?status=approved,draft").streaming_content
    )
    assert re.search(rb'xml:lang="fr".*?<term>essence</term>', tbx, re.DOTALL)


def test_a_relation_and_a_probes_answer_are_accepted_in_the_editor(team, api, browse, run_jobs):
    encoder()
    by, client = team.manager, api(team.manager)
    toolbox_update(by=by, tools=["probing", "relations"], encoder=SUGGESTED_ENCODER)
    sentence = "Ducks/NOUN climbed/VERB the/DET river/NOUN bank/NOUN of/ADP a/DET stream/NOUN"
    uploaded(team, run_jobs, cupt((sentence.replace("/", "//"), "")))
    study_start(by=by, method="relations", examples=ContentFile(relation_rows().encode(), "r"))
    examples = ContentFile(probe_rows().encode(), "p")
    study_start(by=by, method="probing", examples=examples, question="Which bank?")
    run_jobs()
    entries = f"projects/{team.project.pk}/entries/"
    entry = client.post(entries, {"headword": "river bank"}).json()["id"]
    tab = browse(by, reverse("entry", args=[team.project.pk, entry]))
    panel = tab.get_by_role("region", name="Suggestions")
    for count, text in enumerate(["material", "river bank: river"], 1):
        panel.locator(".row", has_text=text).get_by_role("button", name="Accept").click()
        expect(panel.get_by_text("accepted", exact=True)).to_have_count(count)
    saved = client.get(f"{entries}{entry}/").json()
    assert saved["fields"] == {"Compound relation": "material"}
    assert saved["note"].startswith("Which bank? river bank: river (“Ducks climbed")
    expect(tab.get_by_label("Compound relation").first).to_have_value("material")

    tab.get_by_label("Definition").fill("Not saved yet")
    expect(panel.get_by_text("Save first")).to_be_visible()
    expect(panel.get_by_role("button", name="Accept")).to_have_count(0)

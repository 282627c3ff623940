import time

from annotation.learning.services.campaigns import GATHERING_SECONDS
from benchmarks.runs_on_the_web import Project
from tests.learning_samples import PATTERN, conllu, is_good, sentences
from tests.servers import wait_until


def test_real_workers_learn_from_judgements_unasked(site, tmp_path):
    (path := tmp_path / "shop.conllu").write_text(conllu(sentences()))
    project = Project(site)
    project.upload(path)
    run = project.run({"patterns": [PATTERN], "min_freq": 2})
    body = {"name": "Study", "run": run, "top": 500, "labels": ["mwe", "not"]}
    body |= {"annotators": ["timer"], "order": "likely", "show_suggestions": True}
    made = project.send(f"/api/v1{project.path}/campaigns/", json=body).json()
    campaign = f"/api/v1/campaigns/{made['id']}"

    def coming(limit):
        return project.get(f"{campaign}/next/?limit={limit}").json()["results"]

    for each in coming(60):
        label = "mwe" if is_good(each["expression"]) else "not"
        project.send(f"{campaign}/judgements/", json={"item": each["item"], "label": label})
    wait_until(lambda: coming(1)[0]["suggestion"] is not None, "a suggestion")

    def settled():
        ended = site.output.count(") took")
        time.sleep(2 * GATHERING_SECONDS)
        return site.output.count(") took") == ended

    wait_until(settled, "the last reordering")
    wait_until(lambda: project.get(f"/api/v1/runs/{run}/ranker/").json()["report"], "the report")
    # A quarter of all candidates are good. The first dozen were dealt before it had learnt.
    assert sum(is_good(each["expression"]) for each in coming(32)[12:]) > 10

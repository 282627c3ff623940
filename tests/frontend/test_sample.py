from acquisition.services.candidates import run_candidates
from annotation.models import Campaign
from frontend.sample.building import SAMPLE_ITEMS, sample_building
from workspace.models import Job
from workspace.progress import unreported


def test_the_sample_ends_in_a_campaign_that_nobody_has_judged(team, pages, api, run_jobs):
    client = pages(team.outsider)
    waiting = client.post("/sample-project/").url
    assert "Building your sample project" in client.get(waiting).text
    run_jobs()
    job = Job.objects.get(kind=sample_building.name)
    assert client.get(waiting).url == f"/projects/{job.project_id}/"

    sample_building.handler(job, unreported)  # as after a worker's death
    [corpus], [run], [campaign] = (
        job.project.corpora.all(),
        job.project.runs.all(),
        Campaign.objects.all(),
    )
    assert corpus.words > 30_000 and not corpus.report["left_out"]
    assert "keyword argument" in run_candidates(run)["expression"][:SAMPLE_ITEMS]
    assert [member.user for member in job.project.members.all()] == [team.outsider]
    calls = api(team.outsider)
    assert calls.get(f"campaigns/{campaign.pk}/next/").json()["results"][0]["examples"]
    assert calls.get(f"campaigns/{campaign.pk}/judgements/").json()["results"] == []


def test_a_failed_step_ends_the_sample_with_its_reason(team, pages, run_jobs, monkeypatch):
    monkeypatch.setattr("frontend.sample.building.reference_archive", lambda: b"")
    client = pages(team.outsider)
    waiting = client.post("/sample-project/").url
    run_jobs()
    assert "this file is empty" in client.get(waiting).text

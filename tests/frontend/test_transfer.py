"""A project exported whole, and imported as a new one."""

import shutil

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import JSONField

from annotation.models import Annotator, Assignment, Campaign, Content, Item, Tally
from annotation.services.tallies import Cells, contribution
from frontend.transfer import importing
from frontend.transfer.contents import CHANGES
from frontend.transfer.tables import carried_models, project_rows
from lexicon.models import Release
from tests.archives import in_json, in_rows, rewritten
from tests.campaigns import Judge, make_campaign
from tests.worked_project import Caller, build, conllu, facts, upload
from workspace.backup.archive import MANIFEST
from workspace.jobs.running import job_run
from workspace.models import Job, Member, Project, User

NOT_OF_A_PROJECT = {"ApiToken", "Link", "Member", "Project", "User", "Worker"}
NOT_OF_A_PROJECT |= {"User_groups", "User_user_permissions"}
# Each JSON field has been read for ids and paths. `contents.CHANGES` deals with those of the first.
JSON_WITH_IDS = {
    "Content.data",
    "Corpus.options",
    "Deck.state",
    "Job.arguments",
    "Job.result",
    "Run.specification",
    "Selection.details",
    "Study.options",
    "Study.report",
}
JSON_WITHOUT_IDS = {
    "Assignment.answers",
    "Assignment.kept_answers",
    "Campaign.scheme_data",
    "Corpus.file_names",
    "Corpus.layers",
    "Corpus.report",
    "CountTable.lengths",
    "Decision.answers",
    "Import.summary",
    "Judgement.answers",
    "Ranker.report",
    "Tagger.scores",
    "Toolbox.tools",
    "Typist.discarded",
}
ID_KEYS = {"id", "item", "run", "campaign", "job", "selection", "version", "corpus", "corpus_id"}


def without_ids(value):
    if isinstance(value, list):
        return [without_ids(each) for each in value]
    if isinstance(value, dict):
        numbered = {key for key in ID_KEYS & value.keys() if str(value[key]).isdecimal()}
        return {key: without_ids(each) for key, each in value.items() if key not in numbered}
    return value


def exported(project):
    manager = Caller("manager", project)
    manager.post("~/archive/")
    return manager.read("~/archive/")


def imported(data, username="manager"):
    return Caller(username).post("projects/import/", file=SimpleUploadedFile("p.zip", data))["id"]


def sizes(project):
    project = Project(pk=project)
    return {model._meta.label: project_rows(model, project).count() for model in carried_models()}


@pytest.fixture
def project(team):
    return build()


def test_every_model_and_json_field_is_accounted_for():
    ours = [
        model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.app_config.name.startswith(("django", "allauth"))
    ]
    assert {model.__name__ for model in set(ours) - set(carried_models())} == NOT_OF_A_PROJECT
    fields = {
        f"{model.__name__}.{field.name}": model
        for model in carried_models()
        for field in model._meta.fields
        if isinstance(field, JSONField)
    }
    assert fields.keys() == JSON_WITH_IDS | JSON_WITHOUT_IDS
    assert all(fields[name] in CHANGES for name in JSON_WITH_IDS)


def test_a_copy_holds_the_same_and_needs_nothing_of_the_original(project):
    before, counts = facts(project), sizes(project)
    empty = {label.partition(".")[2] for label, count in counts.items() if not count}
    assert empty == {"Tagger", "Toolbox", "Typist"}
    Release.objects.update(published=True)

    copy = imported(exported(project))
    assert facts(project) == before
    shutil.rmtree(Project(pk=project).folder)
    Caller("manager", project).send("delete", "~/")

    assert sizes(copy) == counts
    assert without_ids(facts(copy)) == without_ids(before)
    assert [member.user.username for member in Member.objects.filter(project=copy)] == ["manager"]
    assert not Release.objects.get().published
    manager = Caller("manager", copy)
    run, corpus = manager.all("~/runs/")[0]["id"], manager.all("~/corpora/")[0]["id"]
    specification = Project(pk=copy).runs.get().specification
    assert specification["count_tables"] == [manager.all("~/count-tables/")[0]["id"]]
    for data in Content.objects.values_list("data", flat=True):
        assert data.get("origin", {}).get("run", run) == run
        assert data.get("place", f"{corpus}:").startswith(f"{corpus}:")
    assert manager.get(f"identifications/{Job.objects.get(kind='identify').pk}/")


def test_work_goes_on_in_the_copy_as_in_the_original(project):
    copy = imported(exported(project))
    outcomes = []
    for each in (project, copy):
        manager, ann, bob = (Caller(name, each) for name in ("manager", "ann", "bob"))
        for name in ("ann", "bob"):
            manager.post("~/members/", username=name, role="annotator")
        first, _uses, sentences = Campaign.objects.filter(project=each).order_by("pk")
        manager.post(f"campaigns/{first.pk}/items/", expressions=["notice wet sand"])
        manager.post(f"campaigns/{sentences.pk}/sentences/", size=2)
        order = []
        for judge in (ann, bob):
            judge.judge(first.pk, lambda item, met=order: met.append(item) or {"label": "not"})
        asked = [item["expression"] for item in order]
        outcomes.append([asked, without_ids(manager.get(f"campaigns/{first.pk}/agreement/"))])
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0][-1] == "notice wet sand"

    recounted = Cells()
    for item in Item.objects.filter(campaign__project=copy):
        recounted.update(contribution(item.campaign, item, list(item.assignments.all())))
    stored = project_rows(Tally, Project(pk=copy)).exclude(topic="changes").exclude(count=0)
    cells = stored.values_list("round", "topic", "share", "a", "b", "i", "j", "count")
    assert {cell[:-1]: cell[-1] for cell in cells} == +recounted


def test_a_file_gives_nobody_an_account_or_a_membership(project, team, api):
    data = exported(project)
    User.objects.filter(username="bob").update(username="robert")
    users = User.objects.count()
    copy = imported(data, "outsider")
    assert Job.objects.get(kind="project_import").result["without_account"] == ["bob"]
    assert User.objects.count() == users
    assert api(team.ann).get(f"projects/{copy}/").status_code == 404
    seats = Annotator.objects.filter(campaign__project=copy, campaign__name="First")
    assert list(seats.values_list("name", "user__username", "active")) == [
        ("ann", "ann", True),
        ("bob", None, False),
    ]


def test_a_tagger_is_trained_again_from_its_corpus(project):
    manager = Caller("manager", project)
    corpus = manager.post("~/corpora/", file=upload("more.conllu", conllu() * 6))["id"]
    tagger = manager.post("~/taggers/", corpus=corpus)["id"]
    text = upload("notes.txt", "We fear red tape. We notice the wet sand.")
    manager.post("~/corpora/", file=text, analyser=f"tagger:{tagger}")
    copy = Project(pk=imported(exported(project)))
    trained = copy.taggers.get(ready=True)
    assert trained.file.exists()
    assert copy.corpora.get(name="notes").options["analyser"] == f"tagger:{trained.pk}"


def test_an_export_keeps_a_judging_manager_blind(team, api, run_jobs):
    campaign = make_campaign(team.manager, [team.manager, team.ann], items=2, overlap=2)
    manager, path = api(team.manager), f"projects/{team.project.pk}/archive/"
    assert manager.post(path).status_code == 202
    Judge(api(team.ann), campaign).finish()
    run_jobs()  # the votes came after the request
    assert "others’ votes" in manager.get(path).json()["detail"]
    assert manager.post(path).status_code == 409

    own = Judge(manager, campaign)
    items = own.finish(lambda item: "not")
    assert manager.post(path).status_code == 202
    run_jobs()
    assert manager.get(path).getvalue().startswith(b"PK")
    assert api(team.join("deputy", "manager")).get(path).status_code == 404
    own.judge(items[0], "mwe")
    assert Assignment.objects.get(item=items[0], annotator__name="manager").revised_after_seeing


def test_an_unfinished_import_is_nobodys_and_can_start_again(project, team, api, monkeypatch):
    data, manager = exported(project), api(team.manager)
    file = SimpleUploadedFile("p.zip", data)
    started = manager.post("projects/import/", {"file": file}, format="multipart").json()

    def die(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importing, "_open", die)
        job_run(started["job"], worker_number=1)
    assert manager.get(f"projects/{started['id']}/").status_code == 404
    assert manager.get(f"jobs/{started['job']}/").json()["state"] == "running"
    assert api(team.ann).get(f"jobs/{started['job']}/").status_code == 404
    assert manager.get(f"jobs/{Job.objects.latest('pk').pk}/").status_code == 404

    Job.objects.filter(pk=started["job"]).update(worker_number=None)
    job_run(started["job"], worker_number=2)
    assert sizes(started["id"]) == sizes(project)


def test_a_bad_archive_is_refused_with_its_cause_and_leaves_nothing(project, team, api, run_jobs):
    data, client = exported(project), api(team.outsider)
    foreign = make_campaign(team.manager, [team.ann])
    index = "phrasewright-index.json"
    changes = [
        ("a newer Phrasewright", in_json(MANIFEST, version=99)),
        ("a newer Phrasewright", in_json(MANIFEST, migrations=[["lexicon", "9999_later"]])),
        ("is a backup", in_json(MANIFEST, kind="backup")),
        ("not a whole", in_json(MANIFEST, people=[1])),
        ("times its size", lambda members: members.update(padding=bytes(50_000_000))),
        ("outside its folder", lambda members: members.update({"files/../1/x": b""})),
        ("no such file", lambda members: members.update({"files/secret-key": b""})),
        ("damaged", in_json(index, layers=["../../../../1/corpora/1/index/word"])),
        ("damaged", in_json(index, columns={"word": "|O"})),
        ("archive lacks", in_rows("annotation.round", campaign_id=foreign.pk)),
        ("file on the server", in_rows("acquisition.corpus", options={"analyser": "/tmp/x"})),
        ("outside its folder", in_rows("learning.study", report={"columns": ["../candidates"]})),
        ("cannot start a job", in_rows("workspace.job", state="queued")),
        ("whole number", in_rows("workspace.job", arguments={"corpus": "../../1/corpora/1"})),
        ("lexicon.revision", in_rows("lexicon.revision", created_at="yesterday")),
        ("acquisition.expression", in_rows("acquisition.expression", key="twice")),
        ("lexicon.entry", lambda members: members.pop("rows/lexicon.entry.jsonl")),
    ]
    cases = [(cause, rewritten(data, change)) for cause, change in changes]
    for cause, bad in [*cases, ("not a whole", data[:-100]), ("not a whole", b"text")]:
        file = SimpleUploadedFile("p.zip", bad)
        answer = client.post("projects/import/", {"file": file}, format="multipart").json()
        if "job" in answer:
            run_jobs()
            assert not any(sizes(answer["id"]).values())
            assert not Project(pk=answer["id"]).folder.exists()
            answer = {"detail": client.get(f"jobs/{answer['job']}/").json()["error"]}
        assert cause in answer["detail"]
    assert client.get("projects/").json()["results"] == []


def test_ids_inside_values_never_reach_another_projects_rows(project, team):
    foreign = make_campaign(team.manager, [team.ann])
    change = in_rows("workspace.job", arguments={"campaign": foreign.pk})
    copy = imported(rewritten(exported(project), change))
    named = {job.arguments["campaign"] for job in project_rows(Job, Project(pk=copy))}
    make_campaign(team.manager, [team.ann])
    assert len(named) == 1
    assert not Campaign.objects.filter(pk__in=named).exists()

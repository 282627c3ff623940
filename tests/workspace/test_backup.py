"""What a backup holds, and what a restore refuses."""

import json
import os
import zipfile

import pytest
from django.db import connection

from annotation.models import Guideline
from annotation.services.campaigns import campaign_delete
from tests.archives import in_json, in_rows, rewritten
from tests.campaigns import make_campaign
from workspace.backup import archive as layout
from workspace.backup.installation import backup_restore, backup_write
from workspace.errors import InputError
from workspace.files import remove_abandoned, scratch_folder, staged
from workspace.models import Job, Project, User

pytestmark = pytest.mark.django_db(transaction=True)


def test_unfinished_files_are_left_out_and_deleted_ones_are_not_missed(team, tmp_path):
    folder = team.project.folder
    folder.mkdir(parents=True)
    (folder / "whole").write_text("kept")
    with scratch_folder(folder) as scratch, staged(folder / "next") as draft:
        (scratch / "upload").write_text("half")
        draft.write_text("half")
        backup_write(tmp_path / "all.zip", lambda share: (folder / "whole").unlink())
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert list(layout.file_names(archive)) == [f"{team.project.pk}/whole"]
    assert [path.name for path in folder.parent.rglob("*")] == [folder.name, "next"]


def test_a_restore_gives_no_id_twice_and_restarts_jobs(team, tmp_path):
    job = Job.objects.create(project=team.project, state="running", worker_number=7)
    backup_write(tmp_path / "all.zip")
    data = (tmp_path / "all.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        last_ids = json.loads(archive.read(layout.MANIFEST))["last_ids"]
    assert last_ids["workspace.Project"] == team.project.pk
    deleted_since = last_ids | {"workspace.Project": team.project.pk + 50}
    (tmp_path / "all.zip").write_bytes(
        rewritten(data, in_json(layout.MANIFEST, last_ids=deleted_since))
    )
    backup_restore(tmp_path / "all.zip", replace=True)
    assert Project.objects.create().pk == team.project.pk + 51
    job.refresh_from_db()
    assert (job.state, job.worker_number) == ("queued", None)


def test_a_restore_leaves_every_index_and_constraint_in_place(team, tmp_path):
    def schema():
        look, cursor = connection.introspection, connection.cursor()
        return {table: look.get_constraints(cursor, table) for table in look.table_names()}

    before = schema()
    backup_write(tmp_path / "all.zip")
    backup_restore(tmp_path / "all.zip", replace=True)
    assert schema() == before


def test_a_campaign_being_purged_is_restored_as_deleted(team, tmp_path, run_jobs):
    campaign_delete(by=team.manager, campaign=make_campaign(team.manager, [team.ann]))
    backup_write(tmp_path / "all.zip")
    backup_restore(tmp_path / "all.zip", replace=True)
    assert not team.project.campaigns.exists()
    run_jobs()
    assert (Guideline.objects.count(), Project.objects.count()) == (0, 1)


def test_a_nul_from_sqlite_does_not_stop_a_restore_into_postgres(team, tmp_path):
    make_campaign(team.manager, [team.ann], guidelines="Ask.")
    file = tmp_path / "all.zip"
    backup_write(file)
    change = in_rows("annotation.guideline", text="a\0b \\u0000")
    file.write_bytes(rewritten(file.read_bytes(), change))
    backup_restore(file, replace=True)
    nul = "\0" if connection.vendor == "sqlite" else "\ufffd"
    assert Guideline.objects.get().text == f"a{nul}b \\u0000"


@pytest.mark.parametrize(
    ("cause", "change"),
    [
        ("a newer Phrasewright", in_json(layout.MANIFEST, version=2)),
        ("a newer Phrasewright", in_json(layout.MANIFEST, migrations=[["workspace", "9999_x"]])),
        ("not a whole", lambda members: members.pop(layout.MANIFEST)),
        ("outside its folder", lambda members: members.update({"files/../secret-key": b""})),
        ("workspace.user", in_rows("workspace.user", date_joined="soon")),
        ("rows that it lacks", in_rows("workspace.member", project_id=999_999)),
    ],
)
def test_a_bad_backup_changes_nothing(team, tmp_path, cause, change):
    file = tmp_path / "all.zip"
    backup_write(file)
    file.write_bytes(rewritten(file.read_bytes(), change))
    User.objects.create(username="newcomer")
    team.project.folder.mkdir()
    with pytest.raises(InputError, match=cause):
        backup_restore(file, replace=True)
    assert User.objects.filter(username="newcomer").exists()
    assert team.project.folder.exists()


def test_a_staged_folder_is_on_the_disk_before_it_has_its_name(tmp_path, monkeypatch):
    target, synced = tmp_path / "index", []
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, target.exists()))
    )
    with staged(target) as draft:
        (draft / "inner").mkdir(parents=True)
        (draft / "inner/column").write_text("1")
    before = {inode for inode, named in synced if not named}
    assert before == {path.stat().st_ino for path in [target, *target.rglob("*")]}
    assert (tmp_path.stat().st_ino, True) in synced


def test_only_old_unfinished_files_are_swept(tmp_path):
    for name in ("old", ".old.part", ".new.part"):
        (tmp_path / name).mkdir()
        if "old" in name:
            os.utime(tmp_path / name, (0, 0))
    remove_abandoned(tmp_path, 3600)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".new.part", "old"]

from playwright.sync_api import expect

from tests.campaigns import make_campaign


def test_a_manager_exports_a_project_and_someone_else_imports_it(team, browse, run_jobs, tmp_path):
    make_campaign(team.manager, [team.ann])
    tab = browse(team.manager, f"/projects/{team.project.pk}/settings/")
    tab.get_by_role("link", name="Export the project").click()
    tab.get_by_role("button", name="Export", exact=True).click()
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    run_jobs()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    assert file.name == "idioms.phrasewright.zip"

    tab = browse(team.outsider, "/")
    tab.get_by_role("link", name="Import an exported project").click()
    tab.get_by_label("Exported project").set_input_files(__file__)
    tab.get_by_role("button", name="Import").click()
    expect(tab.get_by_text("not a whole Phrasewright project")).to_be_visible()
    tab.get_by_label("Exported project").set_input_files(file)
    tab.get_by_label("Project name").fill("Our copy")
    tab.get_by_role("button", name="Import").click()
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    run_jobs()
    expect(tab.get_by_text("The project is imported")).to_be_visible()
    copy = team.outsider.memberships.get().project
    assert (copy.name, copy.campaigns.get().items.count()) == ("Our copy", 6)

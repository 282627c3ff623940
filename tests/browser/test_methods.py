from playwright.sync_api import expect

from tests.acquisition.test_method_pages import CONLLU, WEB, Project


def test_curves_follow_the_ticks(browse, team, api, run_jobs):
    project = Project(api(team.manager), team.project, run_jobs)
    run = project.run(measures=["pmi", "dice"])
    project.upload("word-lists", "gold.txt", "red tape\nblue moon\n", kind="gold")
    tab = browse(team.manager, f"/runs/{run}/evaluation/?curve=pmi&curve=dice")
    expect(tab.locator("#chart polyline")).to_have_count(2)
    tab.get_by_role("checkbox", name="Dice").uncheck()
    expect(tab.locator("#chart polyline")).to_have_count(1)
    tab.reload()
    expect(tab.get_by_role("checkbox", name="Dice")).not_to_be_checked()


def test_from_a_sketch_to_its_lines_and_to_a_campaign(browse, team, api, run_jobs):
    Project(api(team.manager), team.project, run_jobs).upload("corpora", "pairs.conllu", CONLLU)
    tab = browse(team.manager, f"/projects/{team.project.pk}/sketch/")
    tab.get_by_label("Word", exact=True).fill("red")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="4", exact=True).click()
    expect(tab.get_by_text("red wines")).to_have_count(4)
    tab.go_back()
    tab.get_by_role("checkbox", name="tape").check()
    tab.get_by_role("button", name="Send ticked to a campaign").click()
    expect(tab.locator("[name=expressions]")).to_have_value("red tape")


def test_importing_counts(browse, team, run_jobs):
    tab = browse(team.manager, f"/projects/{team.project.pk}/count-tables/")
    file = {"name": "web.txt", "mimeType": "text/plain", "buffer": WEB.encode()}
    tab.get_by_label("Files").set_input_files(file)
    tab.get_by_role("button", name="Import").click()
    expect(tab.get_by_text("Reading web")).to_be_visible()
    run_jobs()
    expect(tab.get_by_role("row", name="web 850 7 1, 2")).to_be_visible()

"""What a keyboard can do on the pages around the judging screen."""

from playwright.sync_api import expect

from tests.learning_samples import PATTERN, conllu, sentences, upload


def test_stepping_through_roles_saves_only_the_one_confirmed(team, browse):
    tab = browse(team.manager, f"/projects/{team.project.pk}/team/")
    sent = []
    tab.on("request", lambda call: call.method == "POST" and sent.append(call.post_data))
    tab.get_by_label("Role of reader").focus()
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        tab.keyboard.press(key)
    expect(tab.get_by_text("role is saved")).to_be_visible()
    assert [body.rpartition("role=")[2] for body in sent] == ["lexicographer"]


def test_arrows_move_the_evidence_and_ticks_outlast_a_search(team, api, run_jobs, browse):
    client, base = api(team.manager), f"projects/{team.project.pk}/"
    file = upload("shop.conllu", conllu(sentences()))
    corpus = client.post(f"{base}corpora/", {"file": file}, format="multipart").json()["id"]
    run_jobs()
    body = {"corpora": [corpus], "patterns": [PATTERN]}
    run = client.post(f"{base}runs/", body, format="json").json()["id"]
    run_jobs()

    tab = browse(team.manager, f"/runs/{run}/")
    first, second, third = tab.locator("#rows .expression").all_inner_texts()[:3]
    expect(tab.locator("#panel h2").first).to_have_text(first)
    tab.get_by_role("checkbox", name=first, exact=True).focus()
    for key in ("ArrowDown", "Space"):
        tab.keyboard.press(key)
    expect(tab.locator("#panel h2").first).to_have_text(second)

    tab.get_by_label("Search the candidates").fill(third)
    expect(tab.locator("#panel h2").first).to_have_text(third)
    tab.get_by_role("checkbox", name=third, exact=True).check()
    tab.get_by_role("button", name="Start a campaign").click()
    tab.wait_for_url("**/campaigns/new/**")
    assert tab.url.count("candidate=") == 2


def test_saving_an_entry_keeps_the_keyboards_place(team, api, browse):
    entries = f"projects/{team.project.pk}/entries/"
    entry = api(team.manager).post(entries, {"headword": "red tape"}).json()["id"]
    tab = browse(team.manager, f"/{entries}{entry}/")
    tab.get_by_label("Definition").fill("needless rules")
    with tab.expect_navigation():
        tab.keyboard.press("Control+s")
    expect(tab.get_by_label("Definition")).to_be_focused()


def test_a_menu_closes_when_the_keyboard_leaves_it(team, browse):
    tab = browse(team.manager, "/")
    tab.locator(".account-menu summary").press("Enter")
    tab.get_by_role("button", name="Sign out").press("Tab")
    expect(tab.get_by_role("link", name="All projects")).to_be_hidden()

from playwright.sync_api import expect


def test_an_invited_colleague_joins_with_the_role_offered(team, browse, new_tab, live_server):
    tab = browse(team.manager, f"/projects/{team.project.pk}/team/")
    tab.get_by_role("button", name="Make an invitation link").click()
    expect(tab.get_by_text("This link opens only on this computer.")).to_be_visible()

    guest = new_tab(live_server.url)
    guest.goto(tab.get_by_label("The link").input_value())
    guest.get_by_label("Username").fill("nuala")
    guest.get_by_label("Password").fill("a long enough phrase")
    guest.get_by_role("button", name="Create account").click()

    expect(guest.get_by_role("link", name="Idioms")).to_be_visible()
    assert team.project.members.get(user__username="nuala").role == "annotator"

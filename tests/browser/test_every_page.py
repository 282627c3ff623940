"""Every page, light on a desktop, dark and unfolded on a phone. SCREENSHOTS=dir keeps pictures."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.access.world import TABLE, fill, furnish

PAGES = [route for route, (look, _) in TABLE.items() if look != "-" and "/api/" not in route]
LOOKS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"},
    "phone": {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"},
}
UNFOLD = "document.querySelectorAll('main details:not(.menu)').forEach((fold) => fold.open = true)"


def serious_faults(tab):
    return [
        f"{found['id']} at {found['nodes'][0]['target']}"
        for found in Axe().run(tab).response["violations"]
        if found["impact"] in ("serious", "critical")
    ]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("look", LOOKS)
def test_no_page_has_a_serious_accessibility_fault_or_scrolls_sideways(
    look, team, api, browse, pages, run_jobs
):
    judges = {"ann": api(team.ann), "bob": api(team.bob)}
    ids = furnish(api(team.manager), team.project, judges, run_jobs)
    tabs = {member: browse(member, "/", **LOOKS[look]) for member in (team.manager, team.ann)}
    # The ranker's page asks for training and then reloads, which would pull it from under axe.
    tabs[team.manager].route(
        "**/ranker/",
        lambda call: call.continue_() if call.request.method == "GET" else call.fulfill(status=204),
    )
    faults, seen = [], 0
    for route in PAGES:
        member, path = team.ann if "/judge/" in route else team.manager, fill(route, ids)
        answer = pages(member).get(path)
        if answer.streaming or not answer.content.lstrip().startswith(b"<!doctype"):
            continue  # a download, a redirect or a part of a page
        tab, seen = tabs[member], seen + 1
        tab.goto(path)
        if folder := os.environ.get("SCREENSHOTS"):
            tab.wait_for_timeout(300)
            tab.screenshot(path=Path(folder, f"{look}{path.replace('/', '-')}.png"))
        if look == "phone":
            tab.evaluate(UNFOLD)
        if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{route} scrolls sideways")
        faults += [f"{route}: {fault}" for fault in serious_faults(tab)]
    assert seen > len(PAGES) / 2
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("look", LOOKS)
def test_the_api_reference_is_accessible_and_makes_a_call(look, team, browse):
    tab = browse(team.manager, "/api/v1/docs/", **LOOKS[look])
    tab.locator("[data-tag=campaign-templates]").click()
    tab.locator(".opblock-summary-control").first.click()
    tab.get_by_role("button", name="Try it out").click()
    tab.get_by_role("button", name="Execute").click()
    expect(tab.locator(".live-responses-table .response .response-col_status")).to_have_text("200")
    assert not serious_faults(tab)

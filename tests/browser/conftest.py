import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@pytest.fixture
def new_tab(chromium):
    """Opens a tab in a profile of its own. A script error or a policy violation fails the test."""
    contexts, faults = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_tab(base_url, **options):
        contexts.append(chromium.new_context(base_url=base_url, **options))
        tab = contexts[-1].new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", on_console)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def browse(live_server, pages, new_tab):
    """`browse(team.ann, "/")` is a signed-in tab on a server that shares the test's database."""

    def open_page(who, path, **options):
        tab = new_tab(live_server.url, **options)
        session = pages(who).cookies["sessionid"].value
        tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        tab.goto(path)
        return tab

    return open_page

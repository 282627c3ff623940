"""In Chromium: from key press to the next item painted, and from a judgement to a dashboard.

python -m benchmarks.review_screen
"""

import random
import shutil
import time

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.review_client import call, seed, spread
from tests.servers import Site

NETWORK_DELAY = 200
PRESSES = 150
# A message posted from an animation frame arrives after that frame has been painted.
STOPWATCH = """() => {
  window.painted = [];
  addEventListener("keydown", (event) => {
    const before = document.querySelector("#item h1").textContent;
    const frame = () => {
      const now = document.querySelector("#item h1")?.textContent;
      if (!now || now === before) return requestAnimationFrame(frame);
      const channel = new MessageChannel();
      channel.port1.onmessage = () => painted.push((performance.now() - event.timeStamp) / 1000);
      channel.port2.postMessage(null);
    };
    requestAnimationFrame(frame);
  }, true);
}"""


def open_tab(browser: Browser, site: Site, session: str, path: str) -> Page:
    context = browser.new_context(base_url=site.url)
    context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    tab = context.new_page()
    tab.goto(path)
    return tab


def main() -> None:
    with Site("--no-worker") as site, sync_playwright() as playwright:
        seeded = seed(site, annotators=2, overlap=2, items=1_000)
        base, chance = f"/campaigns/{seeded['campaign']}/", random.Random(0)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        tab = open_tab(browser, site, seeded["sessions"][1], f"{base}judge/")
        tab.wait_for_selector("#item h1")
        conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        devtools = tab.context.new_cdp_session(tab)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", conditions | {"latency": NETWORK_DELAY})
        tab.evaluate(STOPWATCH)
        for _ in range(PRESSES):
            tab.keyboard.press(chance.choice("14"))
            tab.wait_for_timeout(chance.uniform(80, 160))
        tab.wait_for_selector("#saving[data-state=saved]")
        painted = tab.evaluate("painted")
        assert len(painted) == PRESSES
        print(f"key press to paint: {spread(painted)}")

        tab, delays = open_tab(browser, site, seeded["sessions"][0], base), []
        for given in range(PRESSES + 1, PRESSES + 21):
            tab.wait_for_timeout(chance.uniform(0, 750))
            item = call(site.port, seeded["tokens"][1], f"/api/v1{base}next/")["results"][0]["item"]
            started = time.perf_counter()
            call(
                site.port,
                seeded["tokens"][1],
                f"/api/v1{base}judgements/",
                {"item": item, "label": "mwe"},
            )
            while f" {given} given" not in tab.inner_text("#judgement-count"):
                tab.wait_for_timeout(10)
            delays.append(time.perf_counter() - started)
        print(f"judgement to dashboard: {spread(delays)}")


if __name__ == "__main__":
    main()

"""A first visit to the web app: files, bytes and time, to the front page and on to a game.

Chromium starts each visit with an empty cache, and 100 ms is added to each request. The counts are
of the app's own files, which Roost does not compress. Each figure is the median of five visits.
"""

import shutil
import time
from collections.abc import Callable
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import HOST, Figures, report, roost_serve

LATENCY_MS, VISITS = 100, 5


def _visit(page: Page, port: int) -> dict[str, Figures]:
    responses = []
    page.on("response", responses.append)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {**slow, "latency": LATENCY_MS})

    def measure(act: Callable[[], object], landmark: str) -> Figures:
        responses.clear()
        began = time.perf_counter()
        act()
        page.wait_for_function("(it) => document.querySelector(it)", arg=landmark, polling=20)
        seconds = time.perf_counter() - began
        sizes = [int(it.headers["content-length"]) for it in responses if "/v1/" not in it.url]
        return {"files": len(sizes), "kB": sum(sizes) / 1000, "s": seconds}

    return {
        "the front page": measure(lambda: page.goto(f"http://{HOST}:{port}"), ".game-tile"),
        "then a game": measure(page.get_by_role("button", name="Play Piou Piou").click, ".hand"),
    }


def main() -> None:
    with roost_serve() as server, sync_playwright() as playwright:
        flags = ["--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        server.wait_until_idle()
        visits = [_visit(browser.new_page(), server.port) for _ in range(VISITS)]
        browser.close()
    for screen, figures in visits[0].items():
        for unit in figures:
            report(screen, median(visit[screen][unit] for visit in visits), unit)

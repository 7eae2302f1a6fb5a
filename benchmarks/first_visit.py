"""A first visit to the web app: requests, bytes and time, to the front page and on to a game."""

import shutil
import time

from playwright.sync_api import sync_playwright

from benchmarks.harness import report, roost_serve

LATENCY_MS = 100


def main() -> None:
    with roost_serve() as server, sync_playwright() as playwright:
        flags = ["--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page, responses = browser.new_page(), []
        page.on("response", responses.append)
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        slow = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", {**slow, "latency": LATENCY_MS})

        def measure(what: str, act, landmark: str) -> None:
            began = time.perf_counter()
            act()
            page.wait_for_function("(it) => document.querySelector(it)", arg=landmark, polling=20)
            seconds = time.perf_counter() - began
            files = [it for it in responses if "/v1/" not in it.url]
            modules = sum(it.url.endswith(".js") for it in files)
            size = sum(int(it.headers["content-length"]) for it in files)
            report(f"{what}: files, of which {modules} are modules", len(files), "requests")
            report(f"{what}: their size", size / 1000, "kB")
            report(f"{what}: time, with {LATENCY_MS} ms of latency", seconds, "s")
            responses.clear()

        measure(
            "the front page", lambda: page.goto(f"http://127.0.0.1:{server.port}"), ".game-tile"
        )
        measure("then a game", page.get_by_role("button", name="Play Piou Piou").click, ".hand")
        browser.close()

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitors import PLAIN_HOST, Visitor
from tests.support.processes import Serve

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("the browser tests need `chromium` on PATH")
    flags = [
        "--disable-gpu",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def site(chromium, tmp_path_factory):
    with Serve(tmp_path_factory.mktemp("site") / "data", "--no-rate-limit") as server:
        yield server


@pytest.fixture
def visit(chromium, site):
    """Opens a browser profile of its own. Any error in its console fails the test."""
    visitors = []

    def open_one(fragment="#/", **options):
        visitors.append(Visitor(chromium, site, **options))
        visitors[-1].open(fragment)
        return visitors[-1]

    yield open_one
    for visitor in visitors:
        visitor.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture(scope="session")
def run_js(chromium, site):
    """Calls a function in a plain-http page, with the named module's exports and an argument."""
    visitor = Visitor(chromium, site, plain_http=True)
    visitor.open("#/new")
    yield visitor.run
    visitor.close()

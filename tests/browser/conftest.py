import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.users import PLAIN_HOST, User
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
def new_user(chromium, site):
    """Creates users, each with a browser profile. Any error in a console fails the test."""
    users = []

    def open_one(fragment="#/", **options):
        users.append(User(chromium, site, **options))
        users[-1].open(fragment)
        return users[-1]

    yield open_one
    for user in users:
        user.close()
    assert [error for user in users for error in user.errors] == []


@pytest.fixture(scope="session")
def run_js(chromium, site):
    """`User.run` in a plain-http page."""
    user = User(chromium, site, plain_http=True)
    user.open("#/new")
    yield user.run
    user.close()

"""A browser's own EventSource follows a game through errors."""

import re

import httpx
import pytest

from tests.support import manual
from tests.support.api import ok, seated
from tests.support.processes import Serve, eventually

MANUAL = manual.page("http.md")


@pytest.fixture
def page(chromium):
    page = chromium.new_page()
    yield page
    page.close()


def test_it_outlasts_the_servers_own_503_by_itself(page, tmp_path):
    flags = "--web-processes", 1, "--workers", 0, "--max-streams", 1
    with (
        Serve(tmp_path / "data", *flags) as serve,
        httpx.Client(base_url=serve.url, trust_env=False, verify=False) as http,
    ):
        game, (ada, _) = seated(http)
        page.goto(f"{serve.url}/healthz")
        with http.stream("GET", f"{game}/stream") as only_stream:
            for headers in ({}, {"Accept": "text/event-stream"}):
                assert http.get(f"{game}/stream", headers=headers).status_code == 503
            page.evaluate(
                """(url) => {
                    window.seqs = [];
                    const source = new EventSource(url);
                    source.onmessage = ({ data }) => seqs.push(JSON.parse(data).seq);
                    source.addEventListener("problem", ({ data }) => {
                        window.problem = JSON.parse(data);
                    });
                }""",
                f"{game}/stream",
            )
            assert eventually(lambda: page.evaluate("window.problem"))["status"] == 503
            last = ok(ada.send(game, {"type": "resign"}))["seq"]
            only_stream.read()
        eventually(lambda: page.evaluate("seqs") == [*range(1, last + 1)])
    assert serve.log.read_text().count('/stream", "status": 503') >= 3


def test_the_manuals_function_outlasts_a_proxys_503(page, site):
    with httpx.Client(base_url=site.url, trust_env=False, verify=False) as http:
        game, (ada, _) = seated(http)
        last = ok(ada.send(game, {"type": "resign"}))["seq"]
        first_three = "\n\n".join(http.get(f"{game}/stream").text.split("\n\n")[:4])
    answers = [
        {"content_type": "text/event-stream", "body": f"retry: 1\n{first_three}\n\n"},
        {"status": 503},
    ]
    page.route(
        "**/stream?*",
        lambda route: route.fulfill(**answers.pop(0)) if answers else route.continue_(),
    )
    page.goto(f"{site.url}/healthz")
    follow = re.search(r"```js\n(.*?)```", MANUAL, re.DOTALL)[1]
    page.evaluate(
        f"(url) => ({follow})(url, (event) => (window.seqs ??= []).push(event.seq))", game
    )
    eventually(lambda: page.evaluate("window.seqs") == [*range(1, last + 1)])
    assert answers == []

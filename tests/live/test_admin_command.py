"""`roost admin` beside a running server."""

import pytest

from tests.ladders.hosting import TERMS
from tests.support.api import Caller, ok, refused, register
from tests.support.processes import roost


@pytest.mark.slow
def test_the_operator_resets_a_token_bans_and_hides(serve, http):
    def admin(*args):
        return roost("admin", *args, "--data-dir", serve.data_dir)

    old = register(http)
    ladder = ok(old.post("/v1/ladders", TERMS), 201)["id"]
    [token] = admin("reset-token", old.name.upper()).stdout.splitlines()
    refused(old.get("/v1/me"), 401, "unauthorized")
    new = Caller(http, token)
    ok(new.post(f"/v1/ladders/{ladder}/entries"))

    with http.stream("GET", "/v1/me/stream", headers=new.headers()) as stream:
        assert "left every ladder" in admin("ban", old.name, "--reason", "rude\n\x1b[2J").stderr
        stream.read()  # it returns only because the stream has ended
    shown = Caller(http).see(f"/v1/ladders/{ladder}")
    assert shown["creator"].startswith("[banned ")
    assert [row["status"] for row in shown["standings"]] == ["left"]
    assert admin("hide", f"{serve.url}/#/ladder/{ladder}").returncode == 0
    refused(http.get(f"/v1/ladders/{ladder}"), 404, "not_found")
    assert [line.split("\t")[2:] for line in admin("log").stdout.splitlines()] == [
        ["reset-token", old.name, ""],
        ["ban", old.name, "rude\\n\\x1b[2J"],
        ["hide", ladder, ""],
    ]

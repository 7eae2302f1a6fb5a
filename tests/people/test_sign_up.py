"""Registration codes, and repeating a sign-up."""

import httpx
import pytest

from roost.client import Client, Unreachable
from roost.runner import tokens
from service.settings import Limits
from tests.support.api import Caller, ok, refused


def sign_up(world, key=None, **body):
    return world.spectator.post("/v1/players", {"name": "ada", **body}, key=key)


def test_a_repeat_gets_the_same_token_until_that_is_used(world):
    first = ok(sign_up(world, "my key"), 201)
    assert ok(sign_up(world.node(), "my key"), 201) == first
    refused(sign_up(world, "another key"), 409, "name_taken")
    refused(sign_up(world), 409, "name_taken")
    assert Caller(world.http, first["token"]).see("/v1/me")["name"] == "ada"
    refused(sign_up(world, "my key"), 409, "name_taken")


def test_a_later_run_gets_the_token_whose_answer_was_lost(real_world, tmp_path, monkeypatch):
    monkeypatch.setenv("ROOST_HOME", str(tmp_path))

    def forward(request):
        return real_world.http.send(request)

    def lose(request):
        assert forward(request).status_code == 201
        raise httpx.ReadError("lost")

    with (
        Client(transport=httpx.MockTransport(lose), patience=0) as client,
        pytest.raises(Unreachable),
    ):
        tokens.sign_in(client, "ada")
    with Client(transport=httpx.MockTransport(forward)) as client:
        assert tokens.sign_in(client, "ada")
        assert client.me()["name"] == "ada"
    assert not list(tmp_path.rglob("*.sign-up"))


def test_a_closed_server_takes_only_those_with_its_code(real_world):
    earlier, closed = real_world.player(), real_world.node(registration_code="Class 7b")
    for wrong in ({}, {"code": "class 7a"}, {"name": earlier.name}):
        assert refused(sign_up(closed, **wrong), 403, "forbidden")["field"] == "code"
    ok(sign_up(closed, code=" class\u00a07B\n"), 201)
    earlier.through(closed.http).create()
    ok(sign_up(real_world, name="bo", code="an open server needs none"), 201)


def test_guesses_at_the_code_are_limited(real_world):
    closed = real_world.node(registration_code="secret", limits=Limits(address_players=2))
    statuses = [sign_up(closed, code=code).status_code for code in ("a", "b", "secret")]
    assert statuses == [403, 403, 429]

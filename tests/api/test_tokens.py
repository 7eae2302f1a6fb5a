"""A player's several tokens."""

import pytest

from service.api.routes import BLUEPRINTS
from service.errors import RequestError
from service.moderation.admin import Note
from service.players import accounts
from service.players.caller import Caller as ServiceCaller
from service.settings import Limits
from tests.support.api import Caller, ok, refused

TOKENS = "/v1/me/tokens"


@pytest.fixture(autouse=True)
def no_token_cache(monkeypatch):
    monkeypatch.setattr(accounts, "TOKEN_CACHE_SECONDS", 0)


def another(player, label="bot", **body):
    """(a caller with a new token of this player's, the token's id)."""
    made = ok(player.post(TOKENS, {"label": label, **body}), 201)
    return Caller(player.http, made["token"], player.name), made["id"]


def works(caller):
    return caller.get("/v1/me").is_success


def test_each_token_is_listed_without_its_secret_and_is_revoked_alone(world):
    game, (ada, _) = world.seated()
    (bot, bot_id), (phone, _) = another(ada), another(ada, "My\u00a0phone")
    listed = bot.get(TOKENS)
    assert {(it["label"], it["scope"], it["current"]) for it in ok(listed)["tokens"]} == {
        ("Sign-in", "full", False),
        ("bot", "full", True),
        ("My phone", "full", False),
    }
    assert not any(it.token.partition(".")[2] in listed.text for it in (ada, bot, phone))
    ok(bot.send(game, bot.see(game)["legal"][0]))
    assert ok(ada.delete(f"{TOKENS}/{bot_id}"))["label"] == "bot"
    assert list(map(works, (ada, bot, phone))) == [True, False, True]
    refused(ada.delete(f"{TOKENS}/{bot_id}"), 404, "not_found")


def test_nobody_revokes_another_players_token(world):
    bot, bot_id = another(world.player())
    refused(world.player().delete(f"{TOKENS}/{bot_id}"), 404, "not_found")
    assert works(bot)


def test_the_first_token_can_go_but_not_the_last_full_one_and_the_name_stays_taken(world):
    ada = world.player("ada")
    another(ada, scope="read")
    assert "only full token" in refused(ada.delete(f"{TOKENS}/first"), 403, "forbidden")["detail"]
    phone, phone_id = another(ada)
    offered = Caller(world.http, ok(ada.post("/v1/me/token"))["token"])
    ok(ada.delete(f"{TOKENS}/first"))
    assert list(map(works, (ada, offered, phone))) == [False, False, True]
    refused(phone.delete(f"{TOKENS}/{phone_id}"), 403, "forbidden")
    refused(world.spectator.post("/v1/players", {"name": "ada"}), 409, "name_taken")


def test_two_tokens_that_end_themselves_at_once_leave_one(world, monkeypatch):
    ada = world.player()
    phone, phone_id = another(ada)
    _, token = world.service.accounts.authenticate(phone.token)
    revoke = world.service.store.players.revoke_token

    def after_the_other(player_id, by, *rest):
        assert revoke(player_id, token, phone_id, by)
        return revoke(player_id, by, *rest)

    monkeypatch.setattr(world.service.store.players, "revoke_token", after_the_other)
    refused(ada.delete(f"{TOKENS}/first"), 403, "forbidden")
    assert list(map(works, (ada, phone))) == [True, False]


def test_a_reading_token_and_a_hosts_stream_leave_the_requests_that_moves_need(world):
    node = world.node(limits=Limits(token_requests=60))
    game, (ada, _) = node.seated()
    reader, _ = another(ada, scope="read")
    assert [reader.get("/v1/me").status_code for _ in range(20)][-1] == 429
    node.pass_time(10)
    for _ in range(199):
        ada.through(world.http).create()
    node.service.store.notifications.close()  # so the stream ends once it has sent them
    assert ada.get("/v1/me/stream", hosted="true").text.count("data:") == 200
    ok(ada.send(game, {"type": "resign"}))


def test_renewing_replaces_only_the_token_that_asks(world):
    ada = world.player()
    bot, bot_id = another(ada)
    renewed = Caller(world.http, ok(bot.post("/v1/me/token"))["token"])
    assert list(map(works, (bot, renewed, bot, ada))) == [True, True, False, True]
    assert [it["id"] for it in renewed.see(TOKENS)["tokens"] if it["current"]] == [bot_id]
    first = Caller(world.http, ok(ada.post("/v1/me/token"))["token"])
    assert list(map(works, (first, ada, renewed))) == [True, False, True]


def test_a_reset_and_a_ban_end_every_token(world):
    ada = world.player()
    bot, _ = another(ada)
    offered = Caller(world.http, ok(bot.post("/v1/me/token"))["token"])
    reset = Caller(world.http, world.service.admin.reset_token(ada.name, Note("operator")))
    assert list(map(works, (ada, bot, offered, reset))) == [False, False, False, True]
    assert len(reset.see(TOKENS)["tokens"]) == 1
    reader, _ = another(reset, scope="read")
    world.service.admin.ban(ada.name, Note("operator"))
    assert not works(reader)


def test_a_token_that_was_revoked_during_its_request_makes_and_ends_no_other(world):
    ada = world.player()
    (thief, thief_id), _ = another(ada), another(ada)
    player, token = world.service.accounts.authenticate(thief.token)
    ok(ada.delete(f"{TOKENS}/{thief_id}"))
    caller, own = ServiceCaller(player, token=token), world.service.own_tokens
    for act in (
        lambda: own.create(caller, "mine", "full"),
        lambda: own.renew(caller),
        lambda: own.revoke(caller, "first"),
    ):
        with pytest.raises(RequestError, match="not a player's"):
            act()
    assert len(ada.see(TOKENS)["tokens"]) == 2


def test_a_reading_token_sees_what_its_player_sees_and_no_route_lets_it_write(world):
    game, (ada, _) = world.seated(private=True)
    reader, _ = another(ada, scope="read")
    before = ada.see(game)
    assert reader.see(game)["view"] == before["view"]
    assert ok(reader.post("/v1/commands", {}))["turns"][0]["id"] == before["id"]
    move = {"game": before["id"], "command": before["legal"][0]}
    refused(reader.post("/v1/commands", {"commands": [move]}), 403, "forbidden")
    allowed = set()
    for route in (route for blueprint in BLUEPRINTS for route in blueprint.routes):
        if route.method != "GET" or "invitations" in route.path:
            path = route.path.format(id=before["id"], submission="1", token_id="first")
            answer = world.http.request(route.method, path, json={}, headers=reader.headers())
            if "for reading only" not in answer.text:
                allowed.add(route.path)
    assert allowed == {"/v1/commands", "/v1/replays/verify", "/v1/class-lists"}
    assert ada.see(game)["seq"] == before["seq"]


def test_labels_scopes_and_the_number_of_tokens_are_checked(world):
    ada = world.player()
    for body in ({}, {"label": " "}, {"label": "a\nb"}, {"label": "x", "scope": "admin"}):
        refused(ada.post(TOKENS, body), 422, "invalid")
    for _ in range(19):
        another(ada)
    assert "revoke one" in refused(ada.post(TOKENS, {"label": "x"}), 403, "forbidden")["detail"]

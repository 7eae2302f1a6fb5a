"""A player who registered as `expert` before that house bot came keeps the name."""

from contextlib import closing

import pytest

from domain.names import player_id
from roost.cli.ladder.downloading import download_ladder
from roost.cli.ladder.hosting import _drop
from roost.cli.ladder.options import terms_from
from service.moderation.admin import Note
from service.players import accounts
from service.players.tokens import new_token, token_hash
from service.storage import admin_log
from service.storage.archive_address import sqlite_url
from service.storage.redis import keys
from tests.archive.moving import archive_all, in_redis
from tests.ladders.hosting import TERMS, edit, games_of, host, records, resign, rows
from tests.lying.ladders import verify
from tests.support.api import Caller, ok, refused
from tests.support.world import World
from tests.upgrades.contents import client_of

BOT = "expert (house)"


@pytest.fixture
def world(real_db, tmp_path, monkeypatch):
    monkeypatch.setattr(accounts, "TOKEN_CACHE_SECONDS", 0)
    monkeypatch.setattr(admin_log, "CACHE_SECONDS", 0)
    archive = sqlite_url(tmp_path / "archive.db")
    with closing(World(real_db, tmp_path / "signing.key", archive_url=archive)) as world:
        assert world.service.store.archive_check.at_start() == []
        yield world


def stored_player(world, name):
    """A player whom an earlier release registered."""
    token = new_token(player_id(name))
    world.service.store.players.add(player_id(name), name, False, token_hash(token), b"")
    return Caller(world.http, token, name)


def lose_to(player, bot):
    game = player.create(seats=[{"player": player.name}, {"bot": bot}])
    player.join(game)
    resign(player, game)
    return game


def found(caller, path="/v1/games", **filters):
    return [f"/v1/games/{game['id']}" for game in caller.see(path, **filters)["games"]]


def profile(world, name):
    shown = world.spectator.see(f"/v1/players/{name}")
    return shown["name"], shown["house"], *(shown["records"][0][it] for it in ("won", "lost"))


def seats(world, game):
    return [(seat["kind"], seat["name"]) for seat in world.spectator.see(game)["seats"]]


def test_new_players_cannot_take_the_names(world):
    for name in ("expert", "GENTLE", "Gentle  (house)", "\u0435xpert"):
        refused(world.http.post("/v1/players", json={"name": name}), 409, "name_taken")


def test_where_no_player_has_the_name_both_names_mean_the_bot(world):
    game = lose_to(ada := world.player(), BOT)
    assert seats(world, game)[1] == ("bot", "expert")
    for name in ("expert", BOT):
        assert profile(world, name) == ("expert", True, 1, 0)
        assert found(ada, winner=name) == [game]
    refused(ada.post("/v1/ladders", {**TERMS, "allowed": ["expert", ada.name]}), 422, "invalid")


def test_the_player_and_the_bot_have_their_own_games_at_one_table(world):
    player, ada = stored_player(world, "expert"), world.player()
    together, other = lose_to(player, "expert"), lose_to(ada, "expert")
    assert seats(world, together) == [("player", "expert"), ("bot", BOT)]
    for _ in ("in Redis", "archived"):
        assert profile(world, "EXPERT") == ("expert", False, 0, 1)
        assert profile(world, BOT) == (BOT, True, 2, 0)
        assert found(ada, player="expert") == found(player, "/v1/me/games") == [together]
        assert found(player, "/v1/me/games", opponent=BOT) == [together]
        assert (found(ada, winner="expert"), found(ada, winner=BOT)) == ([], [other, together])
        archive_all(world)
    assert not in_redis(world)


def test_the_bot_plays_under_its_second_name_in_a_quick_match(world, caplog):
    player = stored_player(world, "Gentle")
    table = ok(player.post("/v1/quick-match", {"game": "cluk-cluk", "house": "gentle"}))["table"]
    player.join(game := f"/v1/games/{table['id']}")
    assert seats(world, game) == [("player", "Gentle"), ("bot", "gentle (house)")]
    world.pass_time(5)
    world.work()
    assert any(event["data"].get("by") == "bot" for event in player.events(game))
    assert "failed" not in caplog.text


def test_both_have_a_row_on_one_ladder_and_a_ban_touches_only_the_player(world, tmp_path):
    player, ada = stored_player(world, "expert"), world.player()
    terms = {"bots": ["expert"], "allowed": ["Expert"], "games": 5, "concurrency": 1}
    ladder = host(world, player, by=ada, **terms)
    ok(edit(ada, ladder, bots=ada.see(ladder)["bots"]))
    assert not records(world, ladder, "changed")
    world.work()
    resign(player, game := games_of(player)[0])
    world.work()

    def standings():
        return {
            name: (it["kind"], it["wins"], it["status"]) for name, it in rows(world, ladder).items()
        }

    assert standings() == {BOT: ("bot", 1, "entered"), "expert": ("player", 0, "entered")}
    world.service.admin.ban("expert", Note("root", "a test"))
    assert standings() == {BOT: ("bot", 1, "entered"), "[banned 1]": ("player", 0, "left")}
    assert sorted(seats(world, game)) == [("bot", BOT), ("player", "[banned 1]")]
    refused(ada.get("/v1/players/expert"), 404, "not_found")
    assert profile(world, BOT)[:3] == (BOT, True, 1)
    ok(ada.post(f"{lose_to(ada, 'expert')}/rematch"), 201)

    client = client_of(world, ada.token, tmp_path / "home")
    download_ladder(client, ladder.rpartition("/")[2], tmp_path / "ladder")
    status, text = verify("--ladder", tmp_path / "ladder", "--jobs", 1)
    assert status == 0, text


def test_the_command_line_adds_and_drops_the_bot_by_its_first_name():
    ladder = {"allowed": None, "bots": [BOT, "random"]}
    terms = terms_from({"bot": ("expert",)}, [], ladder["bots"])
    assert terms == {"bots": ["expert", "random"]}
    _drop("expert", terms := {}, ladder)
    assert terms == {"bots": ["random"]}


def test_a_roster_that_lists_the_name_unregistered_is_kept_apart_from_the_bot(world, monkeypatch):
    ada = world.player()
    with monkeypatch.context() as as_released:
        as_released.setattr(accounts, "HOUSE_BOT_NAMES", ())
        ladder = host(world, by=ada, allowed=["expert", "bo"], entry_code="sesame")
    ok(edit(ada, ladder, allowed=["expert", "bo", "cy"]))
    assert refused(edit(ada, ladder, bots=["expert"]), 422, "invalid")["field"] == "bots"


def test_a_bot_whose_names_are_both_taken_is_refused(world):
    player, _ = stored_player(world, "expert"), stored_player(world, BOT)
    wanted = {"game": "piou-piou", "seats": [{}, {"bot": "expert"}]}
    assert "both names" in refused(player.post("/v1/games", wanted), 422, "invalid")["detail"]
    assert profile(world, BOT)[:2] == (BOT, False)


@pytest.mark.parametrize("where", ["table", "new ladder", "edited ladder"])
def test_a_release_that_would_give_the_name_away_cannot_open_the_store(world, where):
    ladder = host(world, by=(ada := world.player()), bots=["search"], paused=True)
    ada.create(seats=[{}, {"bot": "heuristic"}])
    assert int(world.db.call("HGET", keys.FORMAT, "version") or 0) < 3
    if where == "table":
        ada.create(seats=[{}, {"bot": "gentle"}])
    elif where == "new ladder":
        host(world, bots=["gentle"], paused=True)
    else:
        ok(edit(ada, ladder, bots=["gentle"]))
    assert world.db.call("HGET", keys.FORMAT, "version") == b"3"

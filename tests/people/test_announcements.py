"""What other features do when a player is banned or a game is hidden."""

import threading

import pytest

from roost.evidence.standings.aliases import Aliases
from service.api import bodies
from service.moderation.admin import Note
from service.players import accounts
from service.storage import admin_log
from tests.api.test_quick_match import ask, names, path_of
from tests.ladders.hosting import edit, games_of, host, resign, rows
from tests.support.api import ok, refused
from tests.support.processes import eventually

NOTE = Note("root", "a test")


@pytest.fixture(autouse=True)
def no_caches(monkeypatch):
    monkeypatch.setattr(accounts, "TOKEN_CACHE_SECONDS", 0)
    monkeypatch.setattr(admin_log, "CACHE_SECONDS", 0)


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("fox", "FOX, Fox and \uff46\uff4f\uff58; foxes", "X, X and X; foxes"),
        ("Zo\u00eb", "ZOE\u0308 and zo\u00eb, not zoe", "X and X, not zoe"),
        ("zoe", "zoe, not zo\u00eb", "X, not zo\u00eb"),
        ("Stra\u00dfe 1", "(STRASSE\n 1) stra\u200b\u00dfe\u00a01", "(X) X"),
        ("a.b", "a.b, not axb", "X, not axb"),
    ],
)
def test_a_banned_name_is_replaced_in_text_however_it_is_written(name, text, shown):
    assert Aliases({name: "X"}).text(text) == shown


def test_the_servers_own_sentences_change_only_where_they_name_the_player(real_world):
    world = real_world
    takes, ada = world.player("seat"), world.player("ada")
    game = ada.create(seats=[{}, {}])
    takes.join(game), ada.join(game)
    ok(ada.post(f"{game}/disputes", {"reason": "SEAT was rude", "seq": 1}), 201)
    world.service.admin.ban("seat", NOTE)
    [dispute] = ada.see(f"{game}/disputes")["disputes"]
    assert dispute["reason"] == "[banned 1] was rude"
    told = [line["text"] for line in dispute["story"]["lines"][1:3]]
    assert told == ["[banned 1] takes a seat.", "ada takes a seat."]


def test_a_hidden_game_leaves_its_ladders_rulings_and_csv_for_outsiders(real_world):
    world = real_world
    ada, bo, hostess = (world.player() for _ in range(3))
    ladder = host(world, ada, bo, by=hostess, games=1)
    world.work()
    resign(ada, game := games_of(ada)[0])
    world.work()
    dispute = ok(ada.post(f"{game}/disputes", {"reason": "?"}), 201)["id"]
    ok(
        hostess.post(
            f"{ladder}/rulings", {"dispute": dispute, "status": "rejected", "ruling": "No"}
        )
    )
    world.service.admin.hide(game[-24:], NOTE)
    for path in (f"{ladder}/rulings", f"{ladder}/games.csv"):
        seen = [game[-24:] in caller.get(path).text for caller in (world.spectator, ada, hostess)]
        assert seen == [False, True, True]


def test_nobody_is_paired_with_a_banned_player_or_waits_for_one(real_world):
    world = real_world
    played, (troll, ada) = world.seated()
    resign(ada, played)
    bo, cy = world.player(), world.player()
    invited = ada.create(seats=[{"player": troll.name}, {}], private=True)
    troll.join(sat_at := ada.create())
    hosted = troll.create()
    ask(troll, game="cluk-cluk")
    matched = path_of(ask(bo, game="cluk-cluk"))
    ask(troll)

    world.service.admin.ban(troll.name, NOTE)

    results = [ada.see(game)["result"] for game in (invited, sat_at, matched)]
    assert [result["reason"] for result in results] == ["cancelled"] * 3
    assert ada.see(hosted)["status"] == "waiting"
    assert ask(bo)["table"] is None
    assert names(ask(cy)) == [bo.name, cy.name]
    refused(ada.post(f"{played}/rematch"), 403, "forbidden")
    for name in (troll.name, "[banned 1]"):
        table = {"game": "piou-piou", "seats": [{"player": name}, {}]}
        assert troll.name not in refused(ada.post("/v1/games", table), 422, "invalid")["detail"]


@pytest.mark.parametrize("has_entered", [False, True])
def test_a_round_robin_starts_without_a_banned_player(real_world, has_entered):
    world = real_world
    troll, ada, bo, hostess = (world.player() for _ in range(4))
    terms = {"schedule": "round_robin", "allowed": [troll.name, ada.name, bo.name], "games": 2}
    ladder = host(world, ada, *[troll] * has_entered, by=hostess, **terms)
    world.service.admin.ban(troll.name, NOTE)
    if not has_entered:
        refused(edit(hostess, ladder, allowed=terms["allowed"]), 422, "invalid")
    ok(bo.post(f"{ladder}/entries"))
    world.work()
    assert len(games_of(ada)) == 2


def test_a_host_removes_a_banned_entrant_by_the_alias_that_is_shown(real_world):
    troll, hostess = real_world.player(), real_world.player()
    ladder = host(real_world, troll, by=hostess)
    real_world.service.admin.ban(troll.name, NOTE)
    entry = ok(hostess.delete(f"{ladder}/entries", name="[banned 1]"))
    assert (entry["name"], entry["row"]) == ("[banned 1]", "[banned 1]")
    assert rows(real_world, ladder)["[banned 1]"]["status"] == "removed"


def test_a_long_poll_on_another_node_is_woken_when_its_game_is_hidden(real_world, monkeypatch):
    monkeypatch.setattr("service.games.game_feed.WAKE_SECONDS", 60)
    (game, _), node, answers = real_world.seated(), real_world.node(), []
    seq = node.spectator.see(game)["seq"]
    poll = threading.Thread(
        target=lambda: answers.append(node.spectator.get(game, after=seq, wait=60)), daemon=True
    )
    poll.start()
    eventually(lambda: real_world.db.call("PUBSUB", "CHANNELS", f"*{game[-24:]}"))
    real_world.service.admin.hide(game[-24:], NOTE)
    poll.join(20)
    assert [answer.status_code for answer in answers] == [404]


def test_a_round_robin_that_a_ban_left_too_small_can_be_mended(real_world):
    troll, ada, bo, hostess = (real_world.player() for _ in range(4))
    ladder = host(
        real_world, ada, by=hostess, schedule="round_robin", allowed=[troll.name, ada.name]
    )
    real_world.service.admin.ban(troll.name, NOTE)
    assert ok(edit(hostess, ladder, concurrency=1))["allowed"] == [ada.name]
    ok(edit(hostess, ladder, allowed=[ada.name, bo.name]))


def test_a_player_who_is_banned_while_their_body_arrives_is_refused(real_world, monkeypatch):
    troll, read_json = real_world.player(), bodies.read_json

    def slowly(request):
        real_world.service.admin.ban(troll.name, NOTE)
        return read_json(request)

    monkeypatch.setattr(bodies, "read_json", slowly)
    refused(troll.post("/v1/quick-match", {"game": "piou-piou"}), 401, "unauthorized")

"""The operator's acts, and what everyone is shown afterwards."""

import hashlib
import json

import pytest

from roost.cli.ladder.downloading import download_ladder
from roost.client import Client
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import read_download
from roost.evidence.verifier.ladder.log import fold_records
from service.moderation.admin import Note
from service.players import accounts
from service.storage import admin_log
from tests.client.in_process import InProcessTransport
from tests.ladders.hosting import edit, games_of, host, resign
from tests.support.api import Caller, ok, refused

NOTE = Note("root", "a test")
TROLL = 'Tr"oll (x)'


@pytest.fixture(autouse=True)
def no_caches(monkeypatch):
    monkeypatch.setattr(accounts, "TOKEN_CACHE_SECONDS", 0)
    monkeypatch.setattr(admin_log, "CACHE_SECONDS", 0)


def id_of(path):
    return path.rpartition("/")[2]


def ids(page, items="games"):
    return [item["id"] for item in page[items]]


def play_ladder_game(world, loser, winner):
    world.work()
    game = games_of(loser)[0]
    resign(loser, game)
    world.work()
    assert winner.see(game)["result"]
    return game


def test_a_reset_token_replaces_all_others(world):
    old = world.player("Ada")
    offered = Caller(world.http, ok(old.post("/v1/me/token"))["token"])
    new = Caller(world.http, world.service.admin.reset_token("ada", NOTE))
    for ended in (old, offered):
        refused(ended.get("/v1/me"), 401, "unauthorized")
    assert new.see("/v1/me")["name"] == "Ada"


def test_a_ban_shuts_a_player_out_until_it_is_lifted(world):
    game, (troll, ada) = world.seated()
    ladder, admin = host(world, troll), world.node().service.admin
    with (
        world.http.stream("GET", "/v1/me/stream", headers=troll.headers()) as turns,
        world.http.stream("GET", f"{game}/stream", headers=troll.headers()) as events,
    ):
        streams = [each.iter_raw() for each in (turns, events)]
        assert all(map(next, streams))
        admin.ban(troll.name, NOTE)
        resign(ada, game)
        assert not any(b"finished" in chunk for stream in streams for chunk in stream)
    assert ada.see(ladder)["standings"][0]["status"] == "left"
    assert "banned" in refused(troll.post("/v1/games", {}), 401, "unauthorized")["detail"]
    refused(world.spectator.post("/v1/players", {"name": troll.name}), 409, "name_taken")
    admin.unban("[banned 1]", NOTE)
    assert troll.see(ladder)["standings"][0]["name"] == troll.name
    assert [(act["type"], act["subject"], act["by"]) for act in admin.log.acts()] == [
        ("ban", troll.name, "root"),
        ("unban", troll.name, "root"),
    ]


def test_a_banned_name_is_in_no_answer_but_the_signed_ones(real_world):
    world = real_world
    troll, ada, hostess = world.player(TROLL), world.player(f"{TROLL}@home"), world.player()
    ladder = host(world, ada, by=hostess, allowed=[TROLL, ada.name], games=50)
    host(world, by=troll, name=f"{TROLL} against the house")
    ok(troll.post(f"{ladder}/entries", {"version": "rude"}))
    game = play_ladder_game(world, troll, ada)
    dispute = ok(troll.post(f"{game}/disputes", {"reason": f"I am {TROLL}."}), 201)
    ok(ada.post(f"{game}/disputes", {"reason": f"{TROLL} cheats", "seq": 2}), 201)
    ruling = {"dispute": dispute["id"], "status": "rejected", "ruling": f"{TROLL} resigned."}
    ok(hostess.post(f"{ladder}/rulings", ruling))
    troll.create(seats=[{"player": ada.name}, {}])
    signed = [f"{game}/{it}" for it in ("events", "replay", "evidence")] + [f"{ladder}/events"]
    before = [ada.get(path).text for path in signed]
    paths = ["/v1/games", "/v1/ladders", "/v1/me", "/v1/me/games", "/v1/me/disputes", game, ladder]
    paths += [f"{ladder}/{it}" for it in ("standings.csv", "games.csv", "rulings")]
    asked = [(ada, path) for path in (*paths, f"{game}/disputes")]
    asked += [(hostess, f"{ladder}/disputes"), (hostess, "/v1/me/ladders")]

    world.service.admin.ban(TROLL, NOTE)

    for caller, path in asked:
        text = caller.get(path).text
        assert "[banned 1]" in text, path
        assert "oll" not in text.replace("oll (x)@home", ""), path
        assert "rude" not in text, path
    assert {row["name"] for row in ada.see(ladder)["standings"]} == {"[banned 1]@1", ada.name}
    refused(ada.get(f"/v1/players/{TROLL}"), 404, "not_found")
    after = [ada.get(path).text for path in signed]
    assert after[:3] == before[:3]
    assert json.loads(after[3])["events"][:-1] == json.loads(before[3])["events"]  # and it withdrew
    digest = hashlib.sha256(TROLL.encode()).hexdigest()
    assert ada.see("/v1/aliases") == {"aliases": {digest: "[banned 1]"}}
    ok(edit(hostess, ladder, allowed=ada.see(ladder)["allowed"]))  # the roster, as it is shown
    assert ada.get(signed[-1]).text == after[-1]


@pytest.mark.parametrize("name", ["piou-piou", "running", "hen", "name", "forfeit"])
def test_banning_one_of_the_apis_own_words_changes_only_names(real_world, name):
    real_world.player(name)
    game, (ada, _) = real_world.seated()
    paths = ("/v1/rules", "/v1/games", game)
    before = [ada.see(path) for path in paths]
    real_world.service.admin.ban(name, NOTE)
    assert [ada.see(path) for path in paths] == before


def test_a_hidden_game_is_only_for_its_players_and_pages_stay_full(world):
    tables = [world.seated() for _ in range(5)]
    for game, (ada, _) in tables:
        resign(ada, game)
    games, (ada, _) = [id_of(game) for game, _ in reversed(tables)], tables[-1][1]
    for game_id in games[:2]:
        world.service.admin.hide(game_id, NOTE)
    first = world.spectator.see("/v1/games", limit=2)
    assert ids(first) + ids(world.spectator.see("/v1/games", cursor=first["next"])) == games[2:]
    assert len(first["games"]) == 2
    replays = map(json.loads, world.spectator.get("/v1/replays").text.splitlines())
    assert [replay["events"][0]["data"]["id"] for replay in replays] == games[2:]
    for rest in ("", "/events", "/replay", "/evidence", "/commitment"):
        path = f"/v1/games/{games[0]}{rest}"
        refused(world.node().spectator.get(path), 404, "not_found")
        refused(tables[0][1][0].get(path), 404, "not_found")
        ada.see(path)
    assert ids(ada.see("/v1/me/games")) == games[:1]
    assert sum(it["lost"] for it in world.spectator.see(f"/v1/players/{ada.name}")["records"]) == 1
    world.service.admin.unhide(games[0], NOTE)
    assert ids(world.spectator.see("/v1/games")) == [games[0], *games[2:]]


def test_a_player_who_left_a_hidden_table_keeps_their_dispute_alone(world):
    ada, game = world.player(), world.player().create()
    ada.join(game)
    dispute = ok(ada.post(f"{game}/disputes", {"reason": "Why?"}), 201)
    ok(ada.post(f"{game}/leave"))
    world.service.admin.hide(id_of(game), NOTE)
    refused(ada.get(game), 404, "not_found")
    [own] = ada.see("/v1/me/disputes")["disputes"]
    assert own["id"] == dispute["id"]
    assert not own.keys() & {"story", "report"}


def test_hiding_a_game_ends_the_open_streams_of_outsiders_alone(real_world):
    world = real_world
    game, (ada, bo) = world.seated()
    with (
        world.http.stream("GET", f"{game}/stream") as watching,
        world.http.stream("GET", f"{game}/stream", headers=bo.headers()) as playing,
    ):
        streams = [each.iter_raw() for each in (watching, playing)]
        assert all(map(next, streams))
        world.service.admin.hide(id_of(game), NOTE)
        resign(ada, game)
        assert [b"finished" in b"".join(stream) for stream in streams] == [False, True]


def test_a_hidden_ladder_and_its_games_are_only_for_those_in_it(real_world):
    world = real_world
    ada, bo, hostess, outsider = (world.player() for _ in range(4))
    shown = [id_of(host(world)) for _ in range(3)][::-1]
    ladder = host(world, ada, bo, by=hostess, games=1)
    game = play_ladder_game(world, ada, bo)
    world.service.admin.hide(id_of(ladder), NOTE)
    first = outsider.see("/v1/ladders", limit=2)
    assert ids(first, "ladders") == shown[:2]
    assert ids(outsider.see("/v1/ladders", cursor=first["next"]), "ladders") == shown[2:]
    assert outsider.see(f"/v1/players/{ada.name}")["ladders"] == []
    assert (
        ids(outsider.see("/v1/games")) == ids(outsider.see("/v1/games", ladder=id_of(ladder))) == []
    )
    for path in (ladder, f"{ladder}/events", f"{ladder}/games.csv", f"{game}/replay"):
        refused(outsider.get(path), 404, "not_found")
        assert ada.get(path).status_code == hostess.get(path).status_code == 200
    assert id_of(game) in ids(hostess.see("/v1/games", ladder=id_of(ladder)))


def test_an_entrant_audits_a_hidden_ladder_with_a_banned_player(real_world, tmp_path):
    world, folder = real_world, tmp_path / "ladder"
    troll, ada = world.player(TROLL), world.player()
    ladder = host(world, ada, by=troll, name=f"{TROLL} cup", allowed=[TROLL, ada.name], games=1)
    ok(troll.post(f"{ladder}/entries", {"version": "rude"}))
    game = play_ladder_game(world, troll, ada)
    world.service.admin.ban(TROLL, NOTE)
    world.service.admin.hide(id_of(ladder), NOTE)
    with Client("http://roost.test", ada.token, transport=InProcessTransport(world)) as client:
        download_ladder(client, id_of(ladder), folder)
    assert (folder / "games" / f"{id_of(game)}.json").exists()
    download, honest, forged = read_download(str(folder)), Findings(), Findings()
    fold_records(download, honest)
    assert honest.problems == []
    [row] = (row for row in download.shown["standings"] if row["player"] == "[banned 1]")
    row["wins"] += 1
    fold_records(download, forged)
    assert ["wins" in problem["detail"] for problem in forged.problems] == [True]


def test_a_hidden_table_is_not_offered(real_world):
    shown, hidden = (id_of(real_world.player().create()) for _ in range(2))
    real_world.service.admin.hide(hidden, NOTE)
    assert ids(real_world.spectator.see("/v1/open-tables")) == [shown]


def test_the_operator_stops_anyones_ladder(world):
    ladder = host(world)
    world.service.admin.stop_ladder(id_of(ladder), NOTE)
    assert world.spectator.see(ladder)["status"] == "stopped"
    assert [act["type"] for act in world.service.admin.log.acts()] == ["stop-ladder"]

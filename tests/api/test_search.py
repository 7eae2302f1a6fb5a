"""Finding games: every filter is checked against a plain reading of the whole list."""

import json
from datetime import UTC, datetime, timedelta, timezone
from itertools import combinations
from urllib.parse import quote

import pytest

from roost.evidence.verifier.game import verify
from service.storage.redis import keys
from service.storage.redis.backfill import backfill_once
from tests.support.api import ok, refused
from tests.support.history import all_pages, resigned, varied_games


def _names(game, which=lambda seat, winners: True):
    winners = game["result"]["winners"] if game["result"] else []
    return [seat["name"] for seat in game["seats"] if which(seat["seat"], winners)]


def test_filters_combine_and_pages_are_full_with_no_gap_or_repeat(real_world):
    ada, *_ = varied_games(real_world)
    public = all_pages(ada, "/v1/games")
    private = [game for game in all_pages(ada, "/v1/me/games") if game["options"]["private"]]
    assert len(public) == 10
    assert len(private) == 2
    own = sorted(private + [g for g in public if "ada" in _names(g)], key=lambda g: g["id"])[::-1]
    middle, late = public[7]["created_at"], public[2]["created_at"]
    meanings = {
        ("player", "ADA"): lambda g: "ada" in _names(g),
        ("opponent", "bo"): lambda g: "bo" in _names(g),
        ("winner", "cy"): lambda g: "cy" in _names(g, lambda seat, winners: seat in winners),
        ("loser", "ada"): lambda g: "ada" in _names(g, lambda seat, won: won and seat not in won),
        ("game", "cluk-cluk"): lambda g: g["game"] == "cluk-cluk",
        ("status", "finished"): lambda g: g["status"] == "finished",
        ("since", middle): lambda g: g["created_at"] >= middle,
        ("until", late): lambda g: g["created_at"] < late,
    }
    for path, games in (("/v1/games", public), ("/v1/me/games", own)):
        for chosen in [*combinations(meanings, 1), *combinations(meanings, 2)]:
            expected = [game for game in games if all(meanings[it](game) for it in chosen)]
            assert expected or len(chosen) > 1
            assert all_pages(ada, path, limit=2, **dict(chosen)) == expected, chosen
    assert all_pages(ada, "/v1/games", player="ada", opponent="ada") == []
    assert all_pages(ada, "/v1/me/games", opponent="ada") == own
    lost = all_pages(ada, "/v1/me/games", opponent="ada", winner="bo")
    assert lost == all_pages(ada, "/v1/me/games", winner="bo") != []


def test_a_day_or_a_moment_can_be_written_in_any_ordinary_way(real_world):
    ada, bo = real_world.player("ada"), real_world.player("bo")
    real_world.clock.advance(86_399.999)
    last = ada.see(resigned(ada, bo))
    real_world.clock.advance(0.001)
    first = ada.see(resigned(ada, bo))
    day, midnight = last["created_at"][:10], datetime.fromisoformat(first["created_at"])

    def ids(query):
        return [game["id"] for game in ok(ada.http.get(f"/v1/games?{query}"))["games"]]

    assert ids(f"since={day}&until={day}") == [last["id"]]
    assert ids("since=0001-01-01&until=9999-12-31") == [first["id"], last["id"]]
    east = midnight.astimezone(timezone(timedelta(hours=5, minutes=30)))
    west = midnight.astimezone(timezone(timedelta(hours=-8)))
    for moment in (
        east.isoformat(),
        quote(str(east)),
        west.strftime("%Y-%m-%dT%H:%M%z"),
        midnight.astimezone(UTC).strftime("%Y-%m-%dt%H:%M:%S.000000000z"),
    ):
        assert (ids(f"since={moment}"), ids(f"until={moment}")) == ([first["id"]], [last["id"]])


def test_any_other_time_is_refused_with_an_example(real_world):
    for text in ("", "today", "03/04/2026", "2026-02-30", "2026-03-31T10:00", "1774915200"):
        problem = refused(real_world.spectator.get("/v1/games", until=text), 422, "invalid")
        assert problem["field"] == "until"
        assert "2026-03-31T14:30:00+02:00" in problem["detail"]
    swapped = real_world.spectator.get("/v1/games", since="2026-03-31", until="2026-03-01")
    assert "swap" in refused(swapped, 422, "invalid")["detail"]


def test_a_profile_counts_public_games_and_lists_ladders(real_world):
    ada, *_ = varied_games(real_world)
    terms = {"name": "L", "game": "piou-piou", "players": 2, "games": 2}
    ladder = ok(ada.post("/v1/ladders", terms | {"bots": ["random", "heuristic"]}), 201)["id"]
    real_world.work()

    assert ada.see("/v1/players/Ada")["records"] == [
        {"game": "piou-piou", "played": 3, "won": 1, "shared": 0, "lost": 2},
        {"game": "cluk-cluk", "played": 2, "won": 1, "shared": 0, "lost": 1},
    ]
    house = ada.see("/v1/players/heuristic")
    [record] = house["ladders"]
    duels = all_pages(ada, "/v1/games", ladder=ladder, winner="heuristic", opponent="random")
    assert house["house"]
    assert (record["id"], record["played"], record["won"]) == (ladder, 2, len(duels))
    refused(ada.get("/v1/players/nobody"), 404, "not_found")


@pytest.mark.parametrize("name", ["a/b", "/x/", "50% off?#"])
def test_any_name_has_a_profile(real_world, name):
    assert real_world.player(name).see(f"/v1/players/{quote(name, safe='')}")["name"] == name


def test_own_disputes_and_private_games_are_listed_also_from_a_released_store(world):
    ada, bo = world.player("ada"), world.player("bo")
    games = [resigned(ada, bo, private=True), resigned(bo, ada)]
    filed = [
        ok(player.post(f"{game}/disputes", {"reason": "?"}), 201)["id"]
        for game in games
        for player in (ada, bo, ada)
    ]
    world.service.disputes.close(filed[0], "rejected", "It was fair.")

    def answers():
        return all_pages(ada, "/v1/me/disputes", "disputes", limit=1), ada.see("/v1/me/games")

    disputes, own = first = answers()
    assert [dispute["id"] for dispute in disputes] == [filed[n] for n in (5, 3, 2, 0)]
    assert (disputes[-1]["status"], disputes[-1]["ruling"]) == ("rejected", "It was fair.")
    assert len(own["games"]) == 2
    assert world.player("cy").see("/v1/me/games", player="ada")["games"] == []
    refused(ada.get("/v1/me/disputes", cursor="1"), 422, "invalid")
    for restore in (lambda: backfill_once(world.db), world.service.rebuild.run):
        for kind in ("private", "disputed:by"):
            world.db.call("DEL", *world.db.call("KEYS", keys.everywhere(f"index:{kind}")))
        assert answers() != first
        restore()
        assert answers() == first


def test_the_replays_of_a_search_are_the_games_own_one_on_each_line(real_world):
    ada, *_ = varied_games(real_world)
    ids = [game["id"] for game in all_pages(ada, "/v1/games", player="ada", status="finished")]

    lines = ada.get("/v1/replays", player="ada").text.splitlines(keepends=True)

    assert lines == [ada.get(f"/v1/games/{game}/replay").text for game in ids]
    assert all(verify(json.loads(line))["valid"] for line in lines)
    assert ada.get("/v1/replays", player="ada", cursor=ids[1]).text == "".join(lines[2:])
    real_world.db.call("XDEL", keys.stream("game", ids[0]), "2-0")
    damaged, *rest = real_world.node().spectator.get("/v1/replays", player="ada").iter_lines()
    assert "damaged" in json.loads(damaged)["error"]
    assert len(rest) == len(ids) - 1

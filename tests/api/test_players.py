import pytest

from service.players import caller
from service.storage.redis.connection import scan
from tests.support.api import Caller, ok, refused


def test_a_token_names_its_player(world):
    made = ok(world.spectator.post("/v1/players", {"name": "Åda 🐔", "bot": True}), 201)
    me = Caller(world.http, made["token"]).see("/v1/me")
    assert me == {"id": made["id"], "name": "Åda 🐔", "bot": True, "games": [], "hosted": []}


def test_the_store_holds_no_token(world):
    secret = world.player().token.partition(".")[2].encode()
    [key] = scan(world.db, "roost:player:*")
    assert secret not in b" ".join([key.encode(), *world.db.call("HGETALL", key)])


@pytest.mark.parametrize(
    "name",
    [
        "ZOË",
        "zoe\u0308",
        "\uff5aoë",
        " zoë ",
        "zo\ufe0fë",
        "Search",
        "search\U000e0100",
        "zoe\u180b\u0308",
    ],
)
def test_a_name_that_reads_like_another_or_a_house_bots_is_taken(world, name):
    world.player("zoë")
    refused(world.spectator.post("/v1/players", {"name": name}), 409, "name_taken")


@pytest.mark.parametrize(
    "name", ["", "   ", "\u3164", "\u17b4", "x" * 33, "a\nb", "a\x1b[2J", "\u202ea", 7]
)
def test_a_name_is_short_printable_and_not_blank(world, name):
    problem = refused(world.spectator.post("/v1/players", {"name": name}), 422, "invalid")
    assert problem["field"] == "name"


@pytest.mark.parametrize("name", ["{p1}", "a:b*", "<b>x</b>", "=1+1", "../..", 'a"b', "x" * 32])
def test_any_other_name_is_just_text(world, name):
    player = world.player(name)
    game = player.create(seats=[{"player": name}, {}])
    assert player.join(game)["seats"][0] == {"seat": 0, "name": name, "kind": "player"}
    assert len(player.see("/v1/games", player=name)["games"]) == 1


@pytest.mark.parametrize(
    "header", ["Bearer nonsense", "Bearer", "Basic YTpi", f"Bearer {'0' * 24}.x"]
)
def test_a_wrong_token_is_refused_even_on_a_public_route(world, header):
    response = world.http.get("/v1/games", headers={"Authorization": header})
    refused(response, 401, "unauthorized")
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_a_spectator_cannot_act(world):
    game, _ = world.seated()
    for path in ("/v1/games", "/v1/me/token", f"{game}/join", f"{game}/commands"):
        refused(world.spectator.post(path, {}), 401, "unauthorized")


def test_the_old_token_works_until_the_new_one_is_first_used_on_any_node(world):
    old, elsewhere = world.player(), world.node().http
    lost = Caller(world.http, ok(old.post("/v1/me/token"))["token"])
    new = Caller(world.http, ok(old.post("/v1/me/token"))["token"])
    game = old.create(seats=[{}, {"bot": "random"}], first_seat=0)
    move = old.through(elsewhere).join(game)["legal"][0]
    refused(lost.get("/v1/me"), 401, "unauthorized")
    assert new.see("/v1/me")["name"] == old.name
    refused(old.through(elsewhere).send(game, move), 401, "unauthorized")
    refused(old.through(elsewhere).get("/v1/me"), 401, "unauthorized")
    ok(new.through(elsewhere).send(game, move))


def test_me_lists_the_unfinished_games_where_one_sits_or_is_expected(world):
    running, (ada, bo) = world.seated(private=True)
    reserved = bo.create(seats=[{"player": ada.name}, {}])
    hosted = ada.create(private=True)
    assert [f"/v1/games/{g['id']}" for g in ada.see("/v1/me")["hosted"]] == [hosted, running]
    assert [f"/v1/games/{g['id']}" for g in ada.see("/v1/me")["games"]] == [reserved, running]
    ok(bo.send(running, {"type": "resign"}))
    assert [g["you"] for g in ada.see("/v1/me")["games"]] == [None]


def test_me_lists_a_game_as_it_was_if_it_ends_meanwhile(world):
    game, (ada, bo) = world.seated()
    player, _ = world.service.accounts.authenticate(ada.token)

    def only_watches(table):  # which may wait for the store
        ok(bo.send(game, {"type": "resign"}))
        return False

    [listed] = world.service.game_queries.unfinished(
        caller.Caller(player, only_watches=only_watches)
    )
    assert (listed.table.status, ada.see(game)["status"]) == ("running", "finished")

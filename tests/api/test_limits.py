import gzip

import pytest

from service.api.addresses import client_address
from service.settings import Limits
from tests.support.api import ok, refused
from tests.support.long_games import stall

TABLE = {"game": "piou-piou", "seats": [{}, {}]}
BOTS = {"game": "piou-piou", "seats": [{"bot": "random"}] * 2}


def limited(answer):
    refused(answer, 429, "rate_limited")
    return int(answer.headers["Retry-After"])


@pytest.mark.parametrize("rate", ["token_requests", "address_requests"])
def test_a_rate_is_shared_between_nodes_and_comes_back_with_the_next_window(world, rate):
    ada = world.player()
    nodes = [ada.through(world.node(limits=Limits(**{rate: 400})).http) for _ in range(2)]
    assert {nodes[n % 2].get("/v1/rules").status_code for n in range(400)} == {200}
    assert [limited(node.get("/v1/rules")) for node in nodes] == [10, 10]
    ok(nodes[0].get("/healthz"))
    world.pass_time(10)
    ok(nodes[0].get("/v1/rules"))


def test_one_players_rate_is_not_anothers(world):
    node = world.node(limits=Limits(token_requests=1))
    ada, bo = node.player(), node.player()
    ok(ada.get("/v1/rules"))
    limited(ada.get("/v1/rules"))
    ok(bo.get("/v1/rules"))


@pytest.mark.parametrize(
    ("proxies", "statuses"), [((), [201, 429]), (("127.0.0.0/8",), [201, 201])]
)
def test_a_forwarded_address_is_believed_only_when_configured(world, proxies, statuses):
    http = world.node(limits=Limits(address_players=1), trusted_proxies=proxies).http
    answers = [
        http.post("/v1/players", json={"name": hop}, headers={"X-Forwarded-For": hop})
        for hop in ("192.0.2.1", "192.0.2.2")
    ]
    assert [answer.status_code for answer in answers] == statuses


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("10.0.0.1", "198.51.100.7, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("192.0.2.9", "10.0.0.5", "192.0.2.9"),
        ("10.0.0.1", "{not an address}", "10.0.0.1"),
        ("::ffff:10.0.0.1", "2001:db8::1:2:3:4", "2001:db8::"),
        ("10.0.0.1", "203.0.113.7:5678, 10.0.0.2:443", "203.0.113.7"),
        ("10.0.0.1", "[2001:db8::7]:5678", "2001:db8::"),
        ("10.0.0.1", "[2001:db8::7]", "2001:db8::"),
    ],
)
def test_the_caller_is_the_nearest_hop_that_is_not_a_trusted_proxy(peer, forwarded, address):
    assert client_address(peer, forwarded, ("10.0.0.0/8",)) == address


def test_a_player_has_only_so_many_open_games(world):
    node = world.node(limits=Limits(open_games=2))
    ada, bo = node.player(), node.player()
    games = [ada.create(), ada.create(), bo.create()]
    limited(ada.post("/v1/games", TABLE))
    bo.join(games[0]), bo.join(games[1])
    limited(bo.post(f"{games[2]}/join"))
    bo.join(games[1])
    ok(ada.delete(games[0]))
    ada.create(), bo.join(games[2])


def test_seats_that_others_reserve_do_not_count_against_a_player(world):
    node = world.node(limits=Limits(open_games=1))
    ada = node.player()
    for _ in range(2):
        node.player().create(seats=[{"player": ada.name}, {}])
    ada.join(ada.create())


def test_house_bot_games_are_capped_for_one_player_and_for_all_together(world):
    node = world.node(limits=Limits(bot_games=2, all_bot_games=3))
    ada, bo = node.player(), node.player()
    assert [ada.post("/v1/games", BOTS).status_code for _ in range(3)] == [201, 201, 429]
    ok(bo.post("/v1/games", BOTS, key="k"), 201)
    assert limited(bo.post("/v1/games", BOTS)) == 24 * 3600
    ok(bo.post("/v1/games", BOTS, key="k"), 201)
    ok(bo.post("/v1/games", TABLE), 201)


def test_a_player_files_only_so_many_disputes_a_day(world):
    game, (ada, _) = world.node(limits=Limits(disputes=1)).seated()
    ok(ada.post(f"{game}/disputes", {"reason": "one"}), 201)
    limited(ada.post(f"{game}/disputes", {"reason": "two"}))


def test_a_page_is_capped(real_world):
    ada = real_world.player()
    for _ in range(201):
        ada.create()
    page = ada.see("/v1/games", limit=10**9)
    assert (len(page["games"]), bool(page["next"])) == (200, True)


def test_a_players_disputes_in_one_game_are_capped_and_use_up_nobody_elses(world):
    node = world.node(limits=Limits())
    mal, ada = node.player(), node.player()
    mal.join(game := mal.create())
    answers = [mal.post(f"{game}/disputes", {"reason": "?"}).status_code for _ in range(11)]
    assert answers == [201] * 10 + [429]
    ok(mal.delete(f"{game}/join"))
    ada.join(game)
    ok(ada.post(f"{game}/disputes", {"reason": "?"}), 201)


def test_new_names_give_an_address_no_more_house_bot_games(world):
    node = world.node(limits=Limits(address_bot_games=1))
    assert [node.player().post("/v1/games", BOTS).status_code for _ in range(2)] == [201, 429]


def test_work_on_a_long_log_counts_as_many_requests(real_world):
    game, (ada, _) = real_world.seated()
    stall(real_world.service, game.rpartition("/")[2], turns=1000)
    content = gzip.compress(ada.get(f"{game}/replay").content)
    http = real_world.node(limits=Limits(address_requests=500)).http
    for request in (
        lambda: http.get(f"{game}/replay"),
        lambda: http.post("/v1/replays/verify", content=content),
    ):
        real_world.pass_time(10)
        assert [request().status_code for _ in range(3)] == [200, 200, 429]


def test_a_long_list_is_refused_before_its_items_are_read(real_world):
    ada = real_world.player()
    for change in ({"seats": [1] * 20_000}, {"options": {"ages": ["x"] * 10_000}}):
        problem = refused(ada.post("/v1/games", {**TABLE, **change}), 422, "invalid")
        assert problem["detail"].endswith("items")


def test_a_refused_request_spends_no_daily_quota(world):
    node = world.node(limits=Limits(games=2, bot_games=1, ladder_changes=1))
    ada = node.player()
    ok(ada.post("/v1/games", BOTS), 201)
    ladder = {"name": "Henhouse", "game": "piou-piou", "players": 2}
    for _ in range(3):
        limited(ada.post("/v1/games", BOTS))
        limited(ada.post("/v1/ladders", {**ladder, "bots": ["random", "heuristic"]}))
        refused(ada.post("/v1/games", {**TABLE, "seats": [{}]}), 422, "invalid")
    ok(ada.post("/v1/games", TABLE), 201)
    ok(ada.post("/v1/ladders", ladder), 201)


def test_long_ladders_that_are_stopped_leave_house_bot_games_for_others(world):
    node = world.node(limits=Limits(all_bot_games=100))
    terms = {"name": "Long", "game": "piou-piou", "players": 2, "games": 10_000}
    for mal in (node.player(), node.player()):
        ladder = ok(mal.post("/v1/ladders", {**terms, "bots": ["random", "heuristic"]}), 201)
        node.work(rounds=2)
        ok(mal.delete(f"/v1/ladders/{ladder['id']}"))
    node.work()
    ok(node.player().post("/v1/games", BOTS), 201)

"""A host follows its own tables in a batch."""

from tests.support.api import ok, play_on


def batch(caller, **body):
    return ok(caller.post("/v1/commands", body))


def hosted_game(world):
    host, ada, bob = (world.player() for _ in range(3))
    seats = [{"player": ada.name}, {"player": bob.name}]
    game = host.create(seats=seats, first_seat=0, private=True)
    return game, host, [ada, bob]


def test_a_host_gets_each_change_of_its_table_as_a_spectator(world):
    game, host, players = hosted_game(world)
    seen = {}

    def news():
        answer = batch(host, hosted=seen)
        assert answer["turns"] == answer["unknown"] == []
        seen.update({it["id"]: it["seq"] for it in answer["hosted"]})
        return answer["hosted"]

    assert [it["status"] for it in news()] == ["waiting"]
    assert news() == []
    players[0].join(game)
    assert news()[0]["seats"][0]["kind"] == "player"
    players[1].join(game)
    play_on(game, players, moves=1)
    [shown] = news()
    watched = ok(world.spectator.get(game, invite=shown["invite"]))
    assert (shown["you"], shown["legal"], shown["view"]) == (None, [], watched["view"])
    assert shown["awaiting"] == watched["awaiting"] != []
    ok(players[0].send(game, {"type": "resign"}))
    assert news()[0]["result"]
    assert batch(host, hosted={})["hosted"] == []


def test_its_events_come_too_with_no_card(world):
    game, host, players = hosted_game(world)
    for player in players:
        player.join(game)
    events = batch(host, hosted={}, events_after={game[-24:]: 1})["events"][game[-24:]]
    assert events == host.events(game)[1:]
    assert events != players[0].events(game)[1:]


def test_a_client_that_does_not_ask_sees_nothing_new(world):
    game, host, _ = hosted_game(world)
    following = {game[-24:]: None}
    assert batch(host, following=following) == {"results": [], "turns": [], "unknown": [game[-24:]]}
    assert batch(host, following=following, hosted={})["unknown"] == []


def test_only_its_creator_hosts_a_table(world):
    game, _, (ada, _) = hosted_game(world)
    for caller in (ada, world.player()):
        answer = batch(caller, hosted={game[-24:]: 0, "nonsense": 0})
        assert (answer["hosted"], answer["unknown"]) == ([], [game[-24:], "nonsense"])

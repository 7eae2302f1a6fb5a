"""The lobby offers a table only while its people are there."""

from tests.support.api import ok


def offered(world):
    return [f"/v1/games/{game['id']}" for game in world.spectator.see("/v1/open-tables")["games"]]


def test_only_public_tables_with_an_open_seat_are_offered(world):
    ada = world.player()
    older, newer = ada.create(), ada.create("cluk-cluk")
    for game in (
        ada.create(private=True),
        ada.create(seats=[{"player": ada.name}, {"bot": "random"}]),
    ):
        ada.see(game)
    ada.join(older)
    assert offered(world) == [newer, older]
    world.player().join(older)
    assert offered(world) == [newer]


def test_a_table_whose_people_have_gone_leaves_the_lobby_but_still_exists(world):
    ada, bo = world.player(), world.player()
    left, read, followed, joined = (ada.create() for _ in range(4))
    world.clock.advance(240)
    bo.see(left), world.spectator.see(left)
    ada.see(read)
    with world.http.stream("GET", f"{followed}/stream", headers=ada.headers()) as stream:
        next(line for line in stream.iter_lines() if line.startswith("data:"))
    bo.join(joined)
    world.clock.advance(240)
    assert offered(world.node()) == [joined, followed, read]
    world.clock.advance(61)
    assert offered(world) == []
    assert ada.see(left)["status"] == "waiting"
    assert offered(world) == [left], "its host has come back"


def test_a_host_who_waits_by_batches_keeps_the_table_on_offer(world):
    ada = world.player()
    sat_at, followed, _ = (ada.create() for _ in range(3))
    ada.join(sat_at)
    for _ in range(2):
        world.clock.advance(240)
        ok(ada.post("/v1/commands", {"following": {followed[-24:]: None}}))
    assert offered(world) == [followed, sat_at]


def test_joining_again_keeps_the_table_on_offer(world):
    ada = world.player()
    game = ada.create()
    for _ in range(3):
        ada.join(game)
        world.clock.advance(240)
    assert offered(world) == [game]

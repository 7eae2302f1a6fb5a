"""A game that a dispute has voided says so wherever it is listed."""

from tests.ladders.hosting import games_of, host, resign
from tests.support.api import ok


def test_lists_and_snapshots_mark_only_the_game_whose_dispute_was_upheld(world):
    ada, bob = world.player(), world.player()
    host(world, ada, bob, games=2)
    world.work()
    games = games_of(ada)
    for game, verdict in zip(games, ("upheld", "rejected"), strict=True):
        resign(ada, game)
        dispute = ok(ada.post(f"{game}/disputes", {"reason": "I was robbed."}), 201)
        assert "voided" not in ada.see(game)
        world.service.disputes.close(dispute["id"], verdict, "So ruled.")

    assert [world.spectator.see(game).get("voided") for game in games] == [True, None]
    for path in ("/v1/games", "/v1/me/games"):
        voided = [f"/v1/games/{g['id']}" for g in ada.see(path)["games"] if g.get("voided")]
        assert voided == games[:1]


def test_every_way_to_get_a_snapshot_marks_it(real_world):
    ada, bob = real_world.player(), real_world.player()
    host(real_world, ada, bob, games=1)
    real_world.work()
    [game] = games_of(ada)
    dispute = ok(ada.post(f"{game}/disputes", {"reason": "I am being robbed."}), 201)
    real_world.service.disputes.close(dispute["id"], "upheld", "So ruled.")
    last = ok(ada.send(game, {"type": "resign"}))
    polled = bob.see(game, after=last["seq"] - 1, wait=1)
    [turn] = ok(bob.post("/v1/commands", {"following": {game[-24:]: None}}))["turns"]
    assert [shown.get("voided") for shown in (last, polled, turn)] == [True] * 3

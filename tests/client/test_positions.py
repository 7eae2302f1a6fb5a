"""A bot that reads its events gets them with its turns."""

from roost.client import Client
from roost.runner.positions import Positions


def test_after_the_first_reading_events_cost_no_request(
    real_world, transport, tmp_path, monkeypatch
):
    with Client("http://roost.test", transport=transport, home=tmp_path) as ada:
        ada.register("ada")
        game = ada.create_game("piou-piou", [{}, {"bot": "random"}], first_seat=0, bot_delay_ms=0)
        ada.join(game["id"])
        positions, fetch, fetched, moves = Positions(ada), ada.events, [], []
        monkeypatch.setattr(ada, "events", lambda *a, **k: fetched.append(1) or fetch(*a, **k))
        for _ in range(5):
            ada.move_many(moves, events=positions)
            real_world.work()
            turn = (ada.move_many(events=positions).turns or [ada.game(game["id"])])[0]
            assert positions.position(turn).events == fetch(game["id"])
            moves = [(turn, turn["legal"][0])]
    assert len(fetched) == 1

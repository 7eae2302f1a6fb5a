"""The manual's examples of the Python client, and its first bot."""

from uuid import uuid4

from roost.client import Client, Refused
from tests.support.api import ok, register
from tests.support.manual import ROOT, examples


def test_the_guides_bot_is_the_starter():
    assert examples("write-a-bot.md")[0] in (ROOT / "examples" / "starter.py").read_text()


def test_the_example_of_batches_plays_ten_games_to_their_ends(serve):
    with Client(serve.url) as client:
        client.register(uuid4().hex)
        exec(examples("client.md")[0], {"client": client})
        assert [game["status"] for game in client.my_games()] == ["finished"] * 10


def test_the_clients_example_outlasts_lost_races_in_cluk_cluk(
    serve, http, tmp_path, monkeypatch, capsys
):
    """A rival gets in first whenever it can, so that many of the example's moves are stale."""
    rival, refusals, move = register(http), [], Client.move

    def move_after_the_rival(client, snapshot, chosen):
        game = f"/v1/games/{snapshot['id']}"
        if legal := rival.see(game)["legal"]:
            ok(rival.send(game, legal[0]))
        try:
            return move(client, snapshot, chosen)
        except Refused as error:
            refusals.append(error.code)
            raise
        finally:
            while (shown := rival.see(game))["awaiting"] == [1]:
                ok(rival.send(game, shown["legal"][0]))

    script = examples("build-on-the-api.md")[0].replace("http://127.0.0.1:8000", serve.url)
    script = script.replace('"piou-piou", [{}, {"bot": "heuristic"}]', '"cluk-cluk", [{}, {}]')
    joining = 'client.join(game["id"])'
    script = script.replace(joining, f"{joining}; rival.join('/v1/games/' + game['id'])")
    monkeypatch.setattr(Client, "move", move_after_the_rival)
    monkeypatch.chdir(tmp_path)
    exec(script.replace("henrietta", uuid4().hex), {"rival": rival})
    assert "'reason': 'feed_gone'" in capsys.readouterr().out
    assert refusals.count("stale") >= 6

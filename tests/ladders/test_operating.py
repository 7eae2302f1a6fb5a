"""An operator's commands, on a ladder."""

from click.testing import CliRunner

from roost.cli import main
from tests.ladders.hosting import games_of, host, resign
from tests.support.api import ok


def test_upholding_a_dispute_voids_its_game_and_a_rebuild_prints_the_same_table(
    real_world, redis_server
):
    def operate(*words):
        result = CliRunner().invoke(main, [*words, "--redis-url", redis_server.url])
        assert result.exit_code == 0, result.output
        return result.stdout

    ada, bob = real_world.player(), real_world.player()
    ladder = host(real_world, ada, bob, games=2)
    real_world.work()
    lost, won = games_of(ada)
    resign(ada, lost)
    resign(bob, won)
    real_world.work()
    dispute = ok(ada.post(f"{lost}/disputes", {"reason": "I was robbed."}), 201)
    operate("disputes", dispute["id"], "--uphold", "So you were.")
    real_world.pass_time(2 * 24 * 3600)  # the command reads the true clock, which is ahead
    real_world.work()
    shown = ada.see(ladder)
    assert shown["uncounted"] == [{"game": lost[-24:], "reason": "dispute_upheld"}]
    assert (shown["status"], shown["games_played"], shown["playing"]) == ("finished", 1, [])
    assert shown["standings"][0]["name"] == ada.name
    printed = [line.split() for line in operate("rebuild").splitlines() if "±" in line]
    assert [(float(rating), float(spread), name) for rating, _, spread, name in printed] == [
        (row["rating"], row["uncertainty"], row["name"]) for row in shown["standings"]
    ]

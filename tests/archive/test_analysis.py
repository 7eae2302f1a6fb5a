"""A game that has left Redis can still be analysed."""

from domain.analysis.report import analyse
from tests.archive.moving import archive_all, in_redis, restarted
from tests.support.analysis import with_a_worker
from tests.support.api import play_on


def test_an_archived_game_is_analysed(world):
    game, players = world.seated(max_turns=2)
    play_on(game, players)
    events = world.spectator.see(f"{game}/replay")["events"]
    archive_all(world)
    assert in_redis(world) == set()

    with with_a_worker(restarted(world)):
        assert restarted(world).spectator.see(f"{game}/analysis") == analyse(events)

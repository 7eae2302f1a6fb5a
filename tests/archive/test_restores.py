"""After Redis has gone back and the archive has not, ladders verify and figures agree."""

import re

import pytest

from roost.cli.ladder.downloading import download_ladder
from tests.archive.moving import archive_all, restarted, restore, snapshot_of, sql
from tests.ladders.hosting import host, play_out, resign, rows
from tests.lying.ladders import verify
from tests.support.api import ok
from tests.support.history import all_pages
from tests.upgrades.contents import client_of, id_of

GAMES = 6


def _archive_now(world):
    archive_all(restarted(world, archive_after=0))


class Season:
    """A ladder whose Redis went back to when two games were over and two were under way."""

    def __init__(self, world, folder, joins):
        self.world, self.folder, self.joins = world, folder, joins
        self.players = {}
        self.ada, self.bo = world.player("ada"), world.player("bo")
        self.ladder = host(world, by=self.ada, games=GAMES, concurrency=2)
        self.enter(self.ada, self.bo)
        self.play(2)
        _archive_now(world)
        world.service.store.archive_check.at_start()
        self.revived, backup = min(self.under_way()), snapshot_of(world.db)
        self.enter(world.player("cy"))
        self.play(GAMES - 2)
        _archive_now(world)
        ended = self.ada.see(self.revived)
        self.winner = ended["seats"][ended["result"]["winners"][0]]["name"]
        self.future = snapshot_of(world.db)
        games = {game["id"] for game in all_pages(self.ada, "/v1/games")}
        restore(world.db, backup)
        del self.players["cy"]
        self.lost = games - {it["game"] for it in self.ada.events(self.ladder) if "game" in it}
        assert len(self.lost) == 2

    def enter(self, *players):
        for player in players:
            ok(player.post(f"{self.ladder}/entries", {"joins": self.joins}))
            self.players[player.name] = player

    def under_way(self):
        self.world.work()
        games = [f"/v1/games/{it}" for it in self.ada.see(self.ladder)["playing"]]
        for game in games:
            for seat in self.ada.see(game)["seats"]:
                if seat["kind"] == "reserved":
                    self.players[seat["name"]].join(game, entropy=f"{self.world.clock.micros()}")
        return games

    def play(self, count):
        for _ in range(count):
            play_out(self.world, min(self.under_way()), *self.players.values())
        self.under_way()

    def finish(self):
        """Play to the end. If a game was revived, the player who had won it now resigns."""
        if self.revived in self.under_way():
            resign(self.players[self.winner], self.revived)
            self.world.work()
            self.check()
        while self.under_way():
            self.play(1)
        assert self.ada.see(self.ladder)["games_played"] == GAMES

    def check(self):
        world = restarted(self.world)
        folder = self.folder / str(world.clock.micros())
        with client_of(world, None, self.folder / "home") as client:
            download_ladder(
                client, id_of(self.ladder), folder := self.folder / str(world.clock.micros())
            )
        verdict = verify("--ladder", folder)
        assert verdict.status == 0, verdict.text
        page, viewer = world.spectator.see(self.ladder), world.spectator
        finished = all_pages(viewer, "/v1/games", limit=2, ladder=page["id"], status="finished")
        assert len(finished) == page["games_played"]
        assert "error" not in viewer.get("/v1/replays").text
        for name, row in rows(world, self.ladder).items():
            profile = viewer.see(f"/v1/players/{name}")
            won = len(all_pages(viewer, "/v1/games", winner=name))
            for record in (profile["records"][0], *profile["ladders"]):
                assert (record["played"], record["won"]) == (row["games"], won)
            assert won == row["wins"]


@pytest.fixture(params=[False, True], ids=["seated", "joining"])
def season(world, tmp_path, request, monkeypatch):
    monkeypatch.setattr("service.operations.discard._TWO_HEARTBEATS_SECONDS", 0)
    return Season(world, tmp_path, request.param)


@pytest.mark.slow
@pytest.mark.parametrize("discards", [False, True], ids=["played on", "discarded"])
def test_a_ladder_verifies_and_its_figures_agree(season, discards):
    world = season.world
    assert world.service.store.archive_check.at_start(may_unlist=False) == []
    assert len(sql(world, "SELECT id FROM games")) == GAMES
    lines = world.service.store.archive_check.at_start()
    assert {re.search("lost game (.{24})", line)[1] for line in lines} == season.lost
    if discards:
        assert len(world.service.discard.run()) == 2
        world.work()
        assert season.ada.see(season.ladder)["games_played"] == 4  # the true endings count

    season.check()
    season.finish()
    season.check()
    _archive_now(world)
    season.check()

    assert world.player("cy").see("/v1/players/cy")["ladders"] == []
    assert world.service.store.archive_check.at_start() == []
    assert all(season.ada.see(f"/v1/games/{game}/replay")["signature"] for game in season.lost)
    assert world.service.rebuild.run().problems == []
    season.check()

    restore(world.db, season.future)  # it rated the first endings, which have been replaced since
    world.service.store.archive_check.at_start(may_unlist=False)
    assert world.service.rebuild.run().problems == []
    season.check()


@pytest.mark.slow
def test_games_that_are_discarded_while_the_archive_is_down_are_unlisted_later(season):
    world = season.world
    world.service.store.archive_check.at_start()
    assert len(restarted(world, archive_url=None).service.discard.run()) == 2
    world.service.store.archive_check.at_start()
    world.work()
    season.check()


@pytest.mark.slow
def test_a_rebuild_repairs_an_earlier_restore_and_undoes_a_wrong_one(season, monkeypatch):
    """Release 1.1 voided a discarded game whose ending the archive had, and listed every game."""
    world, store = season.world, season.world.service.store
    with monkeypatch.context() as patch:
        patch.setattr(store.archive, "unlist", lambda game_ids: None)
        patch.setattr(store.rebuilder, "has_archived", lambda game_id: False)
        store.archive_check.at_start()
        world.service.discard.run()
    world.work()
    with pytest.raises(AssertionError, match="the log leaves it out"):
        season.check()

    assert world.service.rebuild.run().problems == []
    season.check()

    restore(world.db, season.future)
    assert world.service.rebuild.run().problems == []
    season.check()
    assert len(sql(world, "SELECT id FROM games")) == GAMES

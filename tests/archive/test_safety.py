"""A game leaves Redis only when the archive has it, and is never reported missing."""

from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from roost.evidence.verifier.game import document
from service.errors import StartupError, StoreUnavailable
from service.storage import archived_log
from service.storage.redis import keys, streams
from service.storage.sql import tables
from service.storage.sql.database import SqlDatabase
from service.storage.sql.session import Session
from tests.archive.moving import archive_all, in_redis, restarted, restore, snapshot_of, sql
from tests.support.api import ok, refused
from tests.support.history import all_pages, resigned


@pytest.fixture
def players(world):
    return world.player("ada"), world.player("bo")


def test_a_game_moves_when_it_has_been_finished_for_an_hour(world, players):
    game = players[0].create()
    world.pass_time(1000)
    ok(players[0].delete(game))
    world.pass_time(3599)
    world.work()
    assert in_redis(world) == {game}
    world.pass_time(2)
    world.work()
    assert in_redis(world) == set()


def test_a_move_that_was_cut_off_is_shown_once_and_done_again(world, players, monkeypatch):
    ada, game = players[0], resigned(*players)
    before = all_pages(ada, "/v1/games"), ada.see("/v1/players/ada"), ada.see(f"{game}/replay")

    def cut_off(*_):
        raise StoreUnavailable("it does not answer")

    with monkeypatch.context() as patch, pytest.raises(StoreUnavailable):  # noqa: PT012
        patch.setattr(streams, "write", cut_off)
        archive_all(world)

    for left in ({game}, set()):
        assert (in_redis(world), len(sql(world, "SELECT id FROM logs"))) == (left, 1)
        now = all_pages(ada, "/v1/games"), ada.see("/v1/players/ada"), ada.see(f"{game}/replay")
        assert now == before
        archive_all(world)


def test_a_bad_copy_or_a_broken_chain_keeps_the_game_in_redis(world, players, monkeypatch, caplog):
    sound, broken = resigned(*players), resigned(*players)
    stream = keys.stream("game", broken[-24:])
    entries = list(streams.read(world.db, stream, 1))
    entries[2].fields[1] = bytes(32)
    world.db.call("DEL", stream)
    world.db.batch([("XADD", stream, f"{seq}-0", *fields) for seq, fields in entries])
    with monkeypatch.context() as patch:
        pack = archived_log.pack
        patch.setattr(archived_log, "pack", lambda entries: pack(entries[:-1]))
        archive_all(world)
    assert in_redis(world) == {sound, broken}
    assert "back as it was written" in caplog.text

    archive_all(world)

    assert in_redis(world) == {broken}
    assert "hash chain" in caplog.text
    assert players[0].see("/v1/players/ada")["records"][0]["played"] == 2


def test_without_its_archive_a_node_plays_on_and_answers_503(world, players, new_archive):
    old = resigned(*players)
    archive_all(world)
    other = new_archive()
    with closing(Session(other)) as session:
        session.migrate(may_create=True)
    causes = {None: "without --archive-url", other: "another one", new_archive(): "unavailable"}
    for url, cause in causes.items():
        node = restarted(world, archive_url=url)
        ada, bo = (player.through(node.http) for player in players)
        assert cause in node.service.store.archive_check.at_start()[0]
        for path in (old, f"{old}/replay", "/v1/games", "/v1/replays", "/v1/players/ada"):
            assert cause in refused(ada.get(path), 503, "unavailable")["detail"]
        refused(ada.post(f"{old}/rematch"), 503, "unavailable")

        new = resigned(ada, bo)
        rematch = ok(ada.post(f"{new}/rematch"), 201)["id"]
        assert ada.see("/v1/games", status="waiting")["games"][0]["id"] == rematch
        assert ada.see("/v1/games", limit=1)["games"][0]["id"] == rematch
        refused(ada.get(f"/v1/games/{world.clock.new_id()}"), 404, "not_found")
        if url:
            with pytest.raises(StoreUnavailable):
                archive_all(node)
        assert new in in_redis(world)


def test_a_store_restored_from_before_the_archive_finds_every_game(world, players):
    ada, bo = players
    running, (cy, di) = world.seated(move_seconds=None)
    backup = snapshot_of(world.db)
    ok(cy.send(running, {"type": "resign"}))
    later = resigned(ada, bo)
    archive_all(world)

    restore(world.db, backup)
    assert world.service.store.archive_check.at_start() == []

    assert ada.see(later)["result"]
    assert cy.see(running)["status"] == "running"
    ok(di.send(running, {"type": "resign"}))
    archive_all(world)
    assert in_redis(world) == set()
    assert restarted(world).spectator.see(running)["result"]["winners"] == [0]
    record = ada.see(f"/v1/players/{cy.name}")["records"][0]
    assert (record["played"], record["won"], record["lost"]) == (1, 1, 0)
    assert sql(world, "SELECT id FROM replaced_logs") == [(running[-24:],)]


def test_start_up_names_an_archive_that_is_too_old_or_too_new(world, players):
    game = resigned(*players)
    archive_all(world)
    sql(world, "DELETE FROM logs")
    assert f"lacks games such as {game[-24:]}" in world.service.store.archive_check.at_start()[0]

    sql(world, "UPDATE roost_version SET version_num = '9999'")
    refused(players[0].get(game), 503, "unavailable")
    with pytest.raises(StartupError, match="from a newer Roost"):
        world.service.store.archive_check.at_start()


def test_a_replay_is_audited_once_and_again_only_if_it_changes(world, players, monkeypatch):
    audits, audit = [], document.audit
    for module in ("roost.evidence.verifier.game.document", "workers.archiving"):
        monkeypatch.setattr(f"{module}.audit", lambda log: audits.append(1) or audit(log))
    game, unread = resigned(*players), resigned(*players)

    def download(path=game):
        return restarted(world).spectator.get(f"{path}/replay")

    assert ok(download()) == ok(download())
    assert len(audits) == 1
    archive_all(world)
    assert ok(download())["signature"]
    assert ok(download(unread))["signature"]
    assert len(audits) == 2

    update = "UPDATE logs SET entries = :packed WHERE id = :id"
    [[packed]] = sql(world, "SELECT entries FROM logs WHERE id = :id", id=game[-24:])
    entries = archived_log.unpack(packed)
    entries[2].fields[1] = bytes(32)
    sql(world, update, packed=archived_log.pack(entries), id=game[-24:])
    assert ok(download())["signature"] is None
    sql(world, update, packed=packed[:-9], id=game[-24:])
    assert "damaged" in refused(download(), 500, "internal")["detail"]


def test_a_packed_stream_comes_back_whole_with_fields_that_are_unknown(real_world):
    game = resigned(real_world.player(), real_world.player())
    entries = list(streams.read(real_world.db, keys.stream("game", game[-24:]), 1))
    entries[1].fields.extend([b"future", b"", b"bytes", bytes(range(256))])
    entries[2].fields[1] = bytes(32)

    assert archived_log.unpack(archived_log.pack(entries)) == entries


def test_the_migrations_make_the_tables_that_the_code_uses(world, players):
    resigned(*players)
    archive_all(world)
    database = SqlDatabase(world.settings.archive_url)
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "roost_version"})
        assert compare_metadata(context, tables.metadata) == []
    database.close()

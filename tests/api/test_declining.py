"""Declining a seat that is reserved for you."""

from contextlib import closing

from roost.evidence.verifier.game import verify
from service.storage.archive_address import sqlite_url
from tests.api.test_quick_match import ask, names, path_of
from tests.archive.moving import archive_all, in_redis, restarted
from tests.ladders.hosting import games_of, host, resign
from tests.support.api import ok, refused
from tests.support.openapi import answer_validator
from tests.support.world import World


def invitation(world, **options):
    ada, bo = world.player(), world.player()
    ada.join(game := ada.create(seats=[{}, {"player": bo.name}], **options))
    return game, ada, bo


def test_it_cancels_the_table_and_everyone_sees_who_declined(world):
    game, ada, bo = invitation(world)
    other = world.node()
    waiting = other.spectator.see(game)
    answer = ok(bo.post(f"{game}/decline", key="k"))
    answer_validator("post", "/v1/games/{id}/decline", 200).validate(answer)
    assert (answer["result"]["reason"], answer["declined_by"]) == ("cancelled", 1)
    assert ada.see(game)["declined_by"] == other.spectator.see(game)["declined_by"] == 1
    assert "declined_by" not in waiting | ada.see(game, at=waiting["seq"])
    repeated = ok(bo.through(other.http).post(f"{game}/decline", key="k"))
    assert repeated | {"now": None} == answer | {"now": None}
    refused(bo.post(f"{game}/decline"), 409, "not_running")
    assert "declined" not in ada.get(f"{game}/replay").text
    assert verify(ada.see(f"{game}/replay"))["valid"]


def test_only_a_reserved_seat_at_a_table_of_the_lobby_can_be_declined(real_world):
    world = real_world
    game, ada, bo = invitation(world)
    for caller in (ada, world.player()):
        assert "reserved" in refused(caller.post(f"{game}/decline"), 403, "forbidden")["detail"]
    assert "declined_by" not in ok(ada.delete(game))
    ladder = host(world, ada, games=1)
    ok(bo.post(f"{ladder}/entries", {"joins": True}))
    world.work()
    [paired] = games_of(bo)
    assert "ladder" in refused(bo.post(f"{paired}/decline"), 403, "forbidden")["detail"]


def test_a_declined_rematch_can_be_asked_for_again_by_either_player(real_world):
    game, (ada, bo) = real_world.seated(private=True)
    resign(ada, game)
    first = ok(ada.post(f"{game}/rematch"), 201)["id"]
    assert ok(bo.post(f"/v1/games/{first}/decline"))["declined_by"] == 1
    second = ok(bo.post(f"{game}/rematch"), 201)
    assert (second["status"], second["rematch_of"]) == ("waiting", first)
    assert "declined_by" not in second
    assert ok(ada.post(f"{game}/rematch"), 201)["id"] == second["id"]


def test_the_partner_in_a_declined_quick_match_waits_for_another(real_world):
    ada, bo, cy = map(real_world.player, ("ada", "bo", "cy"))
    ask(ada)
    bo.join(game := path_of(ask(bo)))
    ok(ada.post(f"{game}/decline"))
    assert ask(bo)["table"] is None
    assert names(ask(cy)) == ["bo", "cy"]


def test_who_declined_moves_to_the_archive_with_the_game(real_db, tmp_path):
    archive_url = sqlite_url(tmp_path / "archive.db")
    with closing(World(real_db, tmp_path / "key", archive_url=archive_url)) as world:
        world.service.store.archive_check.at_start()
        game, _, bo = invitation(world)
        ok(bo.post(f"{game}/decline"))
        archive_all(world)
        assert game not in in_redis(world)
        assert restarted(world).spectator.see(game)["declined_by"] == 1

"""A player closes their own account."""

import hashlib

import httpx
import pytest

from domain.log.timestamps import timestamp
from roost.client import Client
from roost.evidence.standings.aliases import Aliases
from service.api.app import create_app
from service.errors import StoreUnavailable
from service.moderation.admin import Note
from service.players import accounts
from service.storage import admin_log
from service.storage.redis import journal, keys
from tests.api.test_quick_match import ask
from tests.api.test_tokens import another
from tests.archive.moving import restore, snapshot_of
from tests.everything.steps_ladders import signed_entry
from tests.ladders.hosting import edit, games_of, hand_in, host, resign, rows, sheet, wait
from tests.support.api import ok, refused

NOTE = Note("root", "a test")


@pytest.fixture(autouse=True)
def no_caches(monkeypatch):
    monkeypatch.setattr(accounts, "TOKEN_CACHE_SECONDS", 0)
    monkeypatch.setattr(admin_log, "CACHE_SECONDS", 0)


def close(player):
    return ok(player.delete("/v1/me"))["alias"]


def fail(*_):
    raise StoreUnavailable("the test has cut it off")


def test_every_token_ends_and_the_name_is_hidden_until_the_operator_undoes_it(world):
    game, (ada, bo) = world.seated()
    phone, admin = another(ada)[0], world.node().service.admin
    assert close(ada) == bo.see(game)["seats"][0]["name"] == "[banned 1]"
    for caller in (ada, phone):
        problem = refused(caller.get("/v1/me"), 401, "unauthorized")
        assert (problem["field"], "was closed" in problem["detail"]) == ("player", True)
    refused(bo.get(f"/v1/players/{ada.name}"), 404, "not_found")
    refused(bo.post("/v1/players", {"name": ada.name}), 409, "name_taken")
    [act] = admin.log.acts()
    assert (act["type"], act["subject"], act["own"]) == ("ban", ada.name, True)
    admin.unban("[banned 1]", NOTE)
    world.work()
    assert phone.see(game)["seats"][0]["name"] == ada.name
    assert close(ada) == "[banned 1]"


@pytest.mark.parametrize("trouble", [None, "the web process", "the worker", "the schedule"])
def test_a_worker_sees_that_nobody_waits_for_them(real_world, monkeypatch, trouble):
    world, service = real_world, real_world.service
    ada, bo = world.player(), world.player()
    ladder, table = host(world, ada), bo.create(seats=[{"player": ada.name}, {}])
    ask(ada)
    with monkeypatch.context() as patch:
        if trouble == "the web process":
            patch.setattr(service.account_closing, "settle", fail)
        ada.delete("/v1/me")
        if trouble == "the worker":
            patch.setattr(service.game_writer.games, "append", fail)
            with pytest.raises(StoreUnavailable):
                world.work()
    assert bo.see(table)["status"] == "waiting"
    if trouble == "the schedule":
        world.db.call("DEL", *world.db.call("KEYS", keys.everywhere("due")))
        service.rebuild.run()
    wait(world, 61 if trouble else 0.01)
    assert bo.see(table)["result"]["reason"] == "cancelled"
    assert rows(world, ladder)["[banned 1]"]["status"] == "left"
    assert ask(bo)["table"] is None
    assert "account" not in {task.kind for task in world.scheduled("ladders")}


def test_a_closing_that_was_never_recorded_does_nothing(real_world, monkeypatch):
    ladder = host(real_world, ada := real_world.player())
    monkeypatch.setattr(real_world.service.store.admin_log, "record", fail)
    refused(ada.delete("/v1/me"), 503, "unavailable")
    wait(real_world, 61)
    assert ada.see(ladder)["standings"][0]["status"] == "entered"
    assert "account" not in {task.kind for task in real_world.scheduled("ladders")}


def test_a_closed_name_is_replaced_only_in_its_players_own_text(real_world):
    world = real_world
    cup, ada, hostess = world.player("cup"), world.player(), world.player()
    ladder = host(world, cup, ada, by=hostess, name="Spring games", games=1)
    other = host(world, ada, by=hostess, name="Spring Cup")
    own = host(world, by=cup, name="Cup of mine")
    world.work()
    resign(ada, game := games_of(ada)[0])
    world.work()
    for filer in (cup, ada):
        dispute = ok(filer.post(f"{game}/disputes", {"reason": "my cup"}), 201)["id"]
        ruling = {"dispute": dispute, "status": "rejected", "ruling": "no cup"}
        ok(hostess.post(f"{ladder}/rulings", ruling))

    def texts():
        disputes = ada.see(f"{game}/disputes")["disputes"]
        rulings = ada.see(f"{ladder}/rulings")["rulings"]
        by_filer = {it["name"]: (it["reason"], it["ruling"]) for it in disputes}
        assert all(by_filer[it["name"]][1] == it["ruling"] for it in rulings)
        theirs = ada.see(own)["name"], *by_filer["[banned 1]"]
        return theirs, (ada.see(other)["name"], *by_filer[ada.name])

    close(cup)
    theirs = "[banned 1] of mine", "my [banned 1]", "no [banned 1]"
    assert texts() == (theirs, ("Spring Cup", "my cup", "no cup"))
    world.service.admin.ban("cup", NOTE)
    assert texts() == (theirs, ("Spring [banned 1]", *theirs[1:]))


def test_a_closed_name_and_a_banned_one_are_replaced_together():
    aliases = Aliases({"banned": "[banned 1]", "big hen": "[banned 2]"}, closed=["banned"])
    assert aliases.text("Big Hen, banned", "banned") == "[banned 2], [banned 1]"
    aliases = Aliases({"hen": "X", "big hen": "Y"}, closed=["hen"])
    assert aliases.text("big hen and hen", "hen") == "Y and X"


def test_a_closing_under_way_does_not_weaken_the_operators_ban(real_world):
    service, troll = real_world.service, real_world.player("troll")
    player, _ = service.accounts.authenticate(troll.token)
    service.admin.ban("troll", NOTE)
    service.account_closing.close(player)
    assert "has banned" in refused(troll.get("/v1/me"), 401, "unauthorized")["detail"]


def test_closing_a_classmates_name_leaves_their_bot_in_the_contest(real_world):
    world = real_world
    hostess, author = world.player(), world.player()
    terms = {"hosted": True, "invitations": True, "allowed": ["Ada", "Bo"]}
    ladder = host(world, by=hostess, **terms)
    code = sheet(hostess.get(f"{ladder}/invitations.csv"))[0]["invitation"]
    handed = ok(hand_in(author, ladder, invite=code), 201)["id"]
    ok(edit(hostess, f"{ladder}/submissions/{handed}", trial={"status": "passed", "outcome": "ok"}))
    headers = hostess.headers() | {"Roost-Entrant": f"{ladder[-24:]}/Ada"}

    def as_runner(path, body):
        return world.http.post(path, json=body, headers=headers)

    ok(as_runner(f"{ladder}/entries", {"version": "v1", "joins": True} | signed(world, ladder)))
    close(world.player("ada"))
    wait(world, 1)
    assert [(name, it["status"]) for name, it in rows(world, ladder).items()] == [
        ("Ada@v1", "entered")
    ]
    assert sheet(hostess.get(f"{ladder}/invitations.csv"))[0]["name"] == "Ada"
    assert "stop it first" in refused(hostess.delete("/v1/me"), 403, "forbidden")["detail"]
    ok(as_runner("/v1/commands", {}))
    ok(hand_in(author, ladder, {"bot.py": b"play = 2"}), 201)
    close(author)
    wait(world, 1)
    assert [row["status"] for row in rows(world, ladder).values()] == ["removed"]


def test_a_runners_client_plays_on_for_an_entrant_whose_name_a_stranger_closes(
    real_world, tmp_path
):
    world, hostess = real_world, real_world.player()
    ladder = host(world, by=hostess, hosted=True, entry_code="eggs", bots=["random"], games=1)
    handed = ok(hand_in(hostess, ladder, name="Hal"), 201)["id"]
    ok(edit(hostess, f"{ladder}/submissions/{handed}", trial={"status": "passed", "outcome": "ok"}))
    options = {"transport": httpx.WSGITransport(app=create_app(world.service)), "home": tmp_path}
    with Client(
        "http://roost.test", hostess.token, entrant=(ladder[-24:], "Hal"), **options
    ) as runner:
        runner.enter_ladder(ladder[-24:], version="v1")
        ok(hostess.post(f"{ladder}/runner"))
        world.work()
        runner.move_many()
        close(world.player("hal"))
        world.work()
        [game] = hostess.see(ladder)["playing"]
        assert "Hal" in [seat["name"] for seat in runner.resign(game)["seats"]]
    assert "Hal" in hostess.get(f"{ladder}/submissions").text
    ok(hand_in(hostess, ladder, {"bot.py": b"play = 2"}, name="Hal"), 201)


def test_an_invited_student_can_still_come_after_a_stranger_closes_the_name(real_world):
    world, hostess = real_world, real_world.player()
    close(world.player("gus"))
    terms = {"schedule": "round_robin", "invitations": True, "allowed": ["Eve", "Gus"], "games": 4}
    ladder = host(
        world, by=hostess, bots=["random"], starts_at=timestamp(world.clock.ms()), **terms
    )
    wait(world, 1)
    assert hostess.see(ladder)["has_started"]
    close(world.player("eve"))
    wait(world, 1)
    for invited in sheet(hostess.get(f"{ladder}/invitations.csv")):
        ok(world.player().post(f"{ladder}/entries", {"code": invited["invitation"]}))


def test_a_ladders_name_has_each_alias_of_its_standings_as_release_1_1_expects(real_world):
    ada, bo = real_world.player("Ada"), real_world.player("Bo")
    ladder = host(real_world, ada, bo, name="Ada against Bo")
    close(ada)
    assert bo.see(ladder)["name"] == "[banned 1] against Bo"


def test_an_alias_cannot_be_put_on_a_roster_to_learn_its_name(real_world):
    ada, nosy = real_world.player("Secret Name"), real_world.player()
    own = host(real_world, by=nosy, allowed=[ada.name, nosy.name])
    allowed = [close(ada), nosy.name]
    terms = {"name": "Spy", "game": "piou-piou", "players": 2, "allowed": allowed}
    assert "Secret" not in refused(nosy.post("/v1/ladders", terms), 422, "invalid")["detail"]
    assert ok(edit(nosy, own, allowed=allowed))["allowed"] == allowed


def signed(world, ladder):
    state = world.service.store.ladders.load(ladder[-24:]).ladder
    return signed_entry(state, "Ada", "enter", "v1", True)


def test_a_process_reads_each_act_once_unless_the_store_is_restored(real_world, monkeypatch):
    world, read, lengths = real_world, journal.read, []
    players = [world.player() for _ in range(8)]
    close(players.pop())
    backup = snapshot_of(world.db)

    def counting(*arguments):
        lengths.append(len(found := read(*arguments)))
        return found

    monkeypatch.setattr(journal, "read", counting)
    assert list(map(close, players))[-1] == "[banned 8]"
    assert max(lengths) == 2
    restore(world.db, backup)
    assert close(players[-1]) == "[banned 2]"
    assert players[0].see("/v1/me")["name"] == players[0].name


def test_a_page_can_ask_for_a_few_aliases_or_only_for_a_change(real_world):
    world = real_world
    ada, bo, cy = (hashlib.sha256(name).hexdigest() for name in (b"ada", b"bo", b"cy"))
    close(world.player("ada"))
    unless_same = {"If-None-Match": world.http.get("/v1/aliases").headers["ETag"]}
    assert world.node().http.get("/v1/aliases", headers=unless_same).status_code == 304
    close(world.player("bo"))
    assert ok(world.http.get("/v1/aliases", headers=unless_same))["aliases"].keys() == {ada, bo}
    assert world.spectator.see("/v1/aliases", of=f"{bo},{cy}")["aliases"] == {bo: "[banned 2]"}
    assert refused(world.spectator.get("/v1/aliases", of="z" * 64), 422, "invalid")["field"] == "of"


def test_a_profile_names_a_ladder_as_the_list_does_after_a_stranger_closes_a_name(real_world):
    world, hostess, eve = real_world, real_world.player(), real_world.player("Eve")
    terms = {"invitations": True, "allowed": ["Eve", "Gus"], "bots": ["random"], "games": 1}
    ladder = host(world, by=hostess, name="Eve against Gus", **terms)
    invited = sheet(hostess.get(f"{ladder}/invitations.csv"))[0]
    ok(eve.post(f"{ladder}/entries", {"code": invited["invitation"]}))
    world.work()
    resign(eve, *games_of(eve))
    world.work()
    close(world.player("gus"))
    for path in ("/v1/ladders", "/v1/players/Eve"):
        assert [it["name"] for it in eve.see(path)["ladders"]] == ["Eve against Gus"]

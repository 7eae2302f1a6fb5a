"""Fills a store and its archive with every kind of thing that this version can keep.

When Roost learns to store something new, add it here, with a request that shows that it is there.
"""

import os
from dataclasses import dataclass, field
from unittest import mock

from roost.client import Client
from roost.runner.tokens import set_usual_name, sign_in
from service.moderation.admin import Note
from service.settings import Limits
from tests.archive.moving import archive_all, restore, snapshot_of
from tests.client.in_process import InProcessTransport
from tests.ladders.hosting import (
    HOUSE,
    edit,
    games_of,
    hand_in,
    host,
    in_seconds,
    resign,
    sheet,
    wait,
)
from tests.support.analysis import with_a_worker
from tests.support.api import Caller, ok, play_on, refused

NOTE = Note("operator", "for the record")


def id_of(path):
    return path.rpartition("/")[2]


def client_of(world, token, home, **options):
    transport = InProcessTransport(world)
    return Client("http://roost.test", token, transport=transport, home=home, **options)


@dataclass
class Requests:
    """Requests for a later version to make in order, each with a part of the answer it must get."""

    kept: list = field(default_factory=list)

    def expect(self, caller, path, status, answer, body=None, key=None):
        request = {"token": caller.token, "path": path, "body": body, "key": key}
        self.kept.append(request | {"status": status, "answer": answer})

    def expect_bytes(self, caller, path):
        """Expect the file that is served now."""
        response = caller.get(path)
        assert response.is_success, response.text
        self.kept.append({"token": caller.token, "path": path, "hex": response.content.hex()})

    def expect_rows(self, caller, path):
        """Expect the CSV that is served now, perhaps with more columns."""
        self.kept.append({"token": caller.token, "path": path, "rows": sheet(caller.get(path))})


def populate(world, home):
    """Fill the store, and say what it must answer. A player's client keeps its files in `home`."""
    requests = Requests()
    finished, (ada, bo) = world.seated(max_turns=3)
    cy = world.player("cy")
    client = client_of(world, cy.token, home)

    repeat = _finish_and_dispute(world, finished, ada, bo)
    _discard_a_ladders_game(world, ada, bo, client)
    _replace_an_archived_log(world, ada, bo)
    _signed_game(world, ada, cy, client, private=True)
    checked = _open_ladder(world, ada, bo, client)
    for scoring in (1, 2):
        _round_robin(world, ada, bo, scoring)
    _signed_entries(world, ada, client)
    _entry_by_invitation(world, ada, bo)
    _house_ladders(world, ada)
    _contest(world, ada, bo, home.with_name("runner"), requests)
    archive_all(world)

    # All from here on stays in Redis.
    _signed_game(world, ada, cy, client)
    _operators_acts(world, ada, requests)
    _accounts(world, requests)
    _saved_token(world, home)
    _lobby(world, ada, bo, requests)
    _feed_and_analysis(world, ada, finished, requests)
    under_way = _ladder_under_way(world, ada, bo, client, requests)
    running = _running_game(world, ada, bo)
    world.work()
    client.check_ladder(id_of(checked))
    return {
        "tokens": [ada.token, bo.token],
        "answers": _answers(ada),
        "requests": requests.kept,
        "acts": world.service.admin.log.acts(),
        "repeat": repeat,
        "running": running,
        "client": {"token": cy.token, **under_way},
        "now": world.clock.micros(),
    }


def _finish_and_dispute(world, game, ada, bo):
    """Return the first move's request, which has an idempotency key."""
    move = ada.see(game)["legal"][-1]
    ok(ada.send(game, move, key="kept"))
    play_on(game, [ada, bo])
    rematch = ok(ada.post(f"{game}/rematch"), 201)
    ok(ada.delete(f"/v1/games/{rematch['id']}"))
    for reason in ("stacked", "late"):
        dispute = ok(bo.post(f"{game}/disputes", {"reason": reason}), 201)
    world.service.disputes.close(dispute["id"], "rejected", "It was in time.")
    return {"game": game, "command": move, "key": "kept"}


def _discard_a_ladders_game(world, ada, bo, client):
    ladder = host(world, bo, by=ada, games=1)
    client.enter_ladder(id_of(ladder))
    world.work()
    client.me()
    ok(ada.delete(ladder))
    assert len(world.service.discard.run()) == 1


def _replace_an_archived_log(world, ada, bo):
    """End a game twice, with a restore of Redis in between."""
    game = ada.create(move_seconds=None)
    ada.join(game), bo.join(game)
    backup = snapshot_of(world.db)
    resign(ada, game)
    archive_all(world)
    restore(world.db, backup)
    world.service.store.archive_check.at_start()
    resign(bo, game)


def _signed_game(world, ada, cy, client, **options):
    """Play a game with each kind of statement, a late note and an upheld dispute."""
    game = ada.create(first_seat=0, move_seconds=10, **options, seats=[{"player": "cy"}, {}])
    client.join(id_of(game))
    client.leave(id_of(game))
    client.join(id_of(game))
    ada.join(game)
    shown = client.game(id_of(game))
    client.move(shown, _discard(shown))
    late = ada.see(game)
    wait(world, 11)
    assert refused(ada.send(game, _discard(late) | {"step": late["step"]}), 409, "stale")["note"]
    shown = cy.see(game)
    stand_in = {"step": shown["step"], "signed": {"replaces": shown["seat_key"]}}
    ok(cy.send(game, _discard(shown) | stand_in))
    client.resign(id_of(game))
    dispute = ok(ada.post(f"{game}/disputes", {"reason": "?", "seq": late["seq"] + 1}), 201)
    world.service.disputes.close(dispute["id"], "upheld", "The network was down.")


def _discard(snapshot):
    return next(move for move in snapshot["legal"] if move["type"] == "discard")


def _open_ladder(world, ada, bo, client):
    """Run a ladder with versions, a fault, a ruling, a game nobody played, and a benching."""
    ladder = host(world, bo, by=ada, games=5, concurrency=1, move_seconds=10, paused=True)
    client.enter_ladder(id_of(ladder), version="v1")
    ok(edit(ada, ladder, paused=False, name="Žluťoučký 🐔"))
    for _ in range(2):
        world.work()
        [game] = client.me()["games"]
        if game["legal"]:
            client.report_fault(game)
        resign(bo, f"/v1/games/{game['id']}")
    dispute = ok(bo.post(f"/v1/games/{game['id']}/disputes", {"reason": "A slip."}), 201)
    world.work()
    ruling = {"dispute": dispute["id"], "status": "upheld", "ruling": "Agreed."}
    assert ada.post(f"{ladder}/rulings", ruling).is_success
    client.enter_ladder(id_of(ladder), version="v2")
    ok(bo.post(f"{ladder}/entries"))
    world.work()
    ok(ada.delete(f"{ladder}/entries", name=bo.name)), ok(ada.delete(ladder))
    wait(world, 11)  # cy does not join the last game
    return ladder


def _round_robin(world, ada, bo, scoring):
    """Run a private contest that one of its three entrants never enters."""
    terms = {"allowed": [bo.name, "cy"], "bots": ["random"], "starts_at": in_seconds(world, 1)}
    terms |= {"schedule": "round_robin", "games": 6, "private": True, "grace_seconds": 1}
    host(world, bo, by=ada, scoring=scoring, **terms)
    wait(world, 1)
    for game in games_of(bo):
        resign(bo, game)
    for _ in range(2):
        wait(world, 2)


def _signed_entries(world, ada, client):
    """Run a ladder that takes only signed entries, with one game and a signed withdrawal."""
    ladder = host(world, by=ada, signed_entries=True, bots=["gentle"], concurrency=1)
    client.enter_ladder(id_of(ladder))
    world.work()
    [game] = client.me()["games"]
    client.leave_ladder(id_of(ladder))
    client.resign(game["id"])
    world.work()


def _entry_by_invitation(world, ada, bo):
    ladder = host(world, by=ada, allowed=["Bo B", "Di D"], invitations=True)
    invitation = sheet(ada.get(f"{ladder}/invitations.csv"))[0]["invitation"]
    ok(bo.post(f"{ladder}/entries", {"code": invitation}))


def _house_ladders(world, ada):
    """Make one ladder that ends at its time, and one whose house bots use up their games."""
    host(world, by=ada, ends_at=in_seconds(world, 1))
    limited = world.node(limits=Limits(bot_games=1))
    ladder = host(limited, by=ada.through(limited.http), game="cluk-cluk", bots=HOUSE)
    wait(world, 2)
    ok(edit(ada, ladder, unlimited=True, games_per_hour=1, paused=True))


def _contest(world, ada, bo, runners_home, requests):
    """Leave a hosted ladder with invitations, student ids, and a bot that has played one game."""
    terms = {"allowed": ["Bo B", "Di D"], "student_ids": {"Bo B": "1001"}, "bots": ["expert"]}
    flags = dict.fromkeys(("hosted", "hide_names", "invitations"), True)
    ladder = host(world, by=ada, scoring=2, games=1, **terms, **flags)
    invitations = ada.get(f"{ladder}/invitations.csv")
    path = f"{ladder}/submissions/"
    path += ok(hand_in(bo, ladder, invite=sheet(invitations)[0]["invitation"]), 201)["id"]
    ok(edit(ada, path, trial={"status": "passed", "outcome": "It won."}, errors="A warning."))
    ok(ada.post(f"{ladder}/runner", {"runner": "lab"}))
    with client_of(world, ada.token, runners_home, entrant=(id_of(ladder), "Bo B")) as runner:
        runner.enter_ladder(id_of(ladder), version="v1")
        runner.move_many()
        world.work()
        runner.move_many()
        world.work()
        shown = runner.game(*ada.see(ladder)["playing"])
        runner.move(shown, shown["legal"][0])
        runner.resign(shown["id"])
    world.work()
    requests.expect(bo, path, 200, bo.see(path))
    requests.expect_bytes(bo, f"{path}/zip")
    requests.expect_rows(ada, f"{ladder}/invitations.csv")


def _feed_and_analysis(world, ada, finished, requests):
    """Leave two readers in the middle of their feeds, and an analysis that has been computed."""
    for feed in ("/v1/feed", "/v1/me/feed"):
        cursor = ada.see(feed, limit=2)["next"]
        count = len(ada.see(feed, cursor=cursor, limit=100)["entries"])
        path = f"{feed}?limit={count}&cursor={cursor}"
        entries = ada.see(path)["entries"]
        for entry in entries:
            del entry["cursor"]  # it also moves past later entries that are not for this reader
        requests.expect(ada, path, 200, {"entries": entries})
    world.pass_time(0.01)  # entries of one millisecond are in no set order
    with with_a_worker(world):
        ada.see(f"{finished}/analysis")


def _operators_acts(world, ada, requests):
    admin = world.service.admin
    troll, forgiven, forgetful = map(world.player, ("troll", "forgiven", "forgetful"))
    hidden, shown = (ada.create(seats=[{"player": "troll"}, {}]) for _ in range(2))
    ladder = host(world, troll, by=ada)
    for name in ("forgiven", "troll"):
        admin.ban(name, NOTE)
    admin.unban("forgiven", NOTE)
    admin.stop_ladder(id_of(ladder), NOTE)
    for path in (hidden, shown, ladder):
        admin.hide(id_of(path), NOTE)
    admin.unhide(id_of(shown), NOTE)
    reset = Caller(world.http, admin.reset_token("forgetful", NOTE))
    declined = ada.create(seats=[{}, {"player": (leaver := world.player("leaver")).name}])
    ok(leaver.post(f"{declined}/decline"))
    ok(leaver.delete("/v1/me"))

    requests.expect(leaver, "/v1/me", 401, {"field": "player"})
    requests.expect(world.spectator, declined, 200, {"declined_by": 1})
    requests.expect(troll, "/v1/me", 401, {"field": "player"})
    requests.expect(forgiven, "/v1/me", 200, {"name": "forgiven"})
    requests.expect(forgetful, "/v1/me", 401, {})
    requests.expect(reset, "/v1/me", 200, {"name": "forgetful"})
    requests.expect(world.spectator, hidden, 404, {})
    requests.expect(world.spectator, ladder, 404, {})
    requests.expect(world.spectator, shown, 200, {"seats": [{"name": "[banned 2]"}, {}]})


def _accounts(world, requests):
    """Leave a sign-up whose token is unused, a new token beside an old one, and one for reading."""
    anyone, body, key = world.spectator, {"name": "paprika", "bot": True}, "a long, secret key" * 2
    signed_up = ok(anyone.post("/v1/players", body, key=key), 201)
    requests.expect(anyone, "/v1/players", 201, signed_up, body, key)
    lookalike = {"name": "p\N{CYRILLIC SMALL LETTER A}prika"}
    requests.expect(anyone, "/v1/players", 409, {"code": "name_taken"}, lookalike)
    old = world.player("Zoë")
    new = Caller(world.http, ok(old.post("/v1/me/token"))["token"])
    for caller in (old, new):
        requests.expect(caller, "/v1/me", 200, {"name": "Zoë"})
    owner = world.player("owner")
    made = [ok(owner.post("/v1/me/tokens", {"label": it, "scope": "read"}), 201) for it in "ab"]
    ok(owner.delete(f"/v1/me/tokens/{made[1]['id']}"))
    reader, revoked = (Caller(world.http, it["token"]) for it in made)
    requests.expect(reader, "/v1/me/tokens", 200, reader.see("/v1/me/tokens"))
    requests.expect(reader, "/v1/games", 403, {}, {"game": "piou-piou", "seats": [{}, {}]})
    requests.expect(revoked, "/v1/me", 401, {})


def _saved_token(world, home):
    """Leave the token and the usual name that the command line keeps."""
    with mock.patch.dict(os.environ, ROOST_HOME=str(home)):
        sign_in(client := client_of(world, None, home), "Ève")
        set_usual_name(client.url, "Ève")


def _lobby(world, ada, bo, requests):
    """Leave an open table, a rematch, a quick match's pair, and a player who waits for one."""
    body = {"game": "piou-piou", "seats": [{}, {}]}
    table = ok(ada.post("/v1/games", body, key="created"), 201)
    ada.join(f"/v1/games/{table['id']}")
    requests.expect(ada, "/v1/games", 201, {"id": table["id"]}, body, "created")

    game = ada.create()
    ada.join(game), bo.join(game), resign(bo, game)
    rematch = ok(ada.post(f"{game}/rematch"), 201)
    requests.expect(bo, f"{game}/rematch", 201, {"id": rematch["id"]}, {})

    first, second, third = (world.player() for _ in range(3))
    wanted = {"game": "cluk-cluk"}
    ok(first.post("/v1/quick-match", wanted))
    match = ok(second.post("/v1/quick-match", wanted))["table"]
    ok(third.post("/v1/quick-match", wanted))
    requests.expect(first, "/v1/quick-match", 200, {"table": {"id": match["id"]}}, wanted)
    seats = [{"name": third.name}, {"name": bo.name}]
    requests.expect(bo, "/v1/quick-match", 200, {"table": {"seats": seats}}, wanted)


def _ladder_under_way(world, ada, bo, client, requests):
    """Leave a ladder with an entry code, whose game has a signed seat and a reported fault."""
    terms = {"games": 1, "bots": ["random"], "entry_code": "acorn", "wait_for_player": True}
    ladder = host(world, by=ada, **terms)
    client.enter_ladder(id_of(ladder), code="acorn")
    world.work()
    client.me()
    world.work()
    [game] = client.me()["games"]
    client.report_fault(game)
    requests.expect(bo, f"{ladder}/entries", 403, {}, {"code": "beech"})
    requests.expect(bo, f"{ladder}/entries", 200, {}, {"code": "acorn"})
    return {"ladder": id_of(ladder), "game": game["id"]}


def _running_game(world, ada, bo):
    game = ada.create("cluk-cluk", [{}, {}, {"bot": "random"}], private=True)
    ada.join(game, entropy="žluťoučký 🐔")
    ok(bo.post(f"{game}/join", invite=ada.see(game)["invite"]))
    ok(ada.send(game, {"type": "pass"}))
    world.go_down(5)
    return game


def _answers(ada):
    """Read every list, ladder and game that ada may see."""
    paths = ["/v1/me", "/v1/me/games", "/v1/me/ladders", "/v1/me/disputes", "/v1/games"]
    paths += ["/v1/ladders", "/v1/open-tables", "/v1/aliases", "/v1/keys", "/v1/players/cy"]
    games = ada.see("/v1/games")["games"] + ada.see("/v1/me/games")["games"]
    for ladder in ada.see("/v1/me/ladders")["ladders"]:
        parts = "", "/events", "/evidence", "/rulings"
        paths += [f"/v1/ladders/{ladder['id']}{part}" for part in parts]
        games += ada.see("/v1/games", ladder=ladder["id"])["games"]
    signatures = {}
    for game in games:
        path = f"/v1/games/{game['id']}"
        paths.append(path)
        if ada.see(path)["you"] is not None:
            paths.append(f"{path}/disputes")
        if game["status"] == "finished":
            paths.append(f"{path}/evidence")
            # It covers every byte of the replay, which is too long to keep twice.
            signatures[f"{path}/replay"] = {"signature": ada.see(f"{path}/replay")["signature"]}
        else:
            paths.append(f"{path}/events")
    return {path: _without_now(ada.see(path)) for path in paths} | signatures


def _without_now(value):
    if isinstance(value, dict):
        return {name: _without_now(item) for name, item in value.items() if name != "now"}
    return [_without_now(item) for item in value] if isinstance(value, list) else value

"""Steps on ladders with invitations, and on hosted ones."""

import csv
from functools import partial
from urllib.parse import quote

from tests.everything import web
from tests.everything.answers import STUDENT_ID
from tests.everything.steps import any_text, step
from tests.everything.steps_ladders import signed_entry
from tests.everything.steps_tables import committed_join, signature
from tests.everything.web import Request

_LADDER = "/v1/ladders/{id}"
_SUBMISSION = _LADDER + "/submissions/{submission}"


def _ask(run, name, route, subject=None, body=None, token=None, **more):
    """Send a request from an address of its own, so that only its player's limits apply."""
    request = Request(route, subject, body, **more)
    return run.send(name, request, address=run.new_address(), token=token)


def _create(run, **terms):
    """Create a ladder from a class list of two. Return it, its host, and each name's invitation."""
    if len(free := run.model.free_players()) < 3:
        return None
    host, *names = run.dice.sample(free, 3)
    text = "ID;Name\n" + "".join(f"{STUDENT_ID}{n};{name}\n" for n, name in enumerate(names))
    listed = _ask(run, None, "POST /v1/class-lists", body={"text": text}).json
    terms |= {"name": any_text(run), "game": "piou-piou", "players": 2, "games": 1, "scoring": 2}
    terms |= {"invitations": True, "allowed": listed["names"], "student_ids": listed["student_ids"]}
    if not (created := _ask(run, host, "POST /v1/ladders", body=terms)).ok:
        return None
    sheet = run.read(host, f"GET {_LADDER}/invitations.csv", created.json["id"]).text
    codes = [row["invitation"] for row in csv.DictReader(sheet.splitlines())]
    return run.model.ladders[created.json["id"]], host, dict(zip(names, codes, strict=True))


@step(0.6)
def enter_by_invitation(run):
    if made := _create(run):
        ladder, host, codes = made
        for invited, code in codes.items():
            name = run.dice.choice([it for it in run.model.free_players() if it != host])
            may_enter = name == invited or name not in (*ladder.terms["allowed"], *ladder.entrants)
            may_enter |= name in ladder.entrants  # the code is asked for only the first time
            answer = _ask(run, name, f"POST {_LADDER}/entries", ladder.id, {"code": code})
            is_right = answer.ok == may_enter or answer.status == 429
            run.expect(is_right, "an invitation admits the wrong player", answer.text)


@step(0.8)
def host_a_contest(run):
    """Play a hosted ladder's one game. No other step could, so it is ended here."""
    if made := _create(run, hosted=True, move_seconds=15):
        ladder, host, codes = made
        for name, code in codes.items():
            _hand_in_and_enter(run, ladder, host, name, code, stranger=({*codes} - {name}).pop())
        _ask(run, host, f"POST {_LADDER}/runner", ladder.id, {"runner": "lab"})
        run.work()
        _ask(run, host, f"POST {_LADDER}/runner", ladder.id, {"runner": "lab", "stopping": True})
        for game_id in list(ladder.playing):
            _play(run, ladder, host, run.model.games[game_id])
        while ladder.playing:
            run.pass_time(16)
            run.work()
        _ask(run, host, f"DELETE {_LADDER}", ladder.id)


def _for_entrant(run, ladder, host, name):
    token, entrant = run.model.players[host].token, f"{ladder.id}/{quote(name)}"
    return partial(_ask, run, name, token=token, entrant=entrant)


def _hand_in_and_enter(run, ladder, host, name, code, stranger):
    handed = _ask(run, name, f"POST {_LADDER}/submissions", ladder.id, file=b"play", invite=code)
    if not handed.ok:
        run.expect(handed.status == 429, "a sound hand-in is refused", handed.text)
        return
    run.model.authors.setdefault(ladder.id, []).append(name)
    own = {"submission": handed.json["id"]}
    for reader in (name, host, stranger):
        for route in (f"GET {_SUBMISSION}", f"GET {_SUBMISSION}/zip", f"GET {_LADDER}/submissions"):
            answer = _ask(run, reader, route, ladder.id, **own)
            is_shown = answer.ok and (own["submission"] in answer.text or "play" in answer.text)
            is_right = is_shown == (reader != stranger) or answer.status == 429
            run.expect(is_right, "a submission is open to the wrong players", route)
    trial = {"trial": {"status": "passed", "outcome": "It won."}}
    _ask(run, host, f"PATCH {_SUBMISSION}", ladder.id, trial, **own)
    entry = {"version": "v1", "joins": True} | signed_entry(ladder, name, "enter", "v1", True)
    _for_entrant(run, ladder, host, name)(f"POST {_LADDER}/entries", ladder.id, entry)


def _play(run, ladder, host, game):
    names = game.names("reserved")
    for name in names[: run.dice.choice([1, 2, 2, 2])]:
        act = _for_entrant(run, ladder, host, name)
        act("POST /v1/games/{id}/join", game.id, committed_join(name, game))
    if game.table.status == "running":
        request, author = Request("GET /v1/games/{id}", game.id), run.model.players[names[0]]
        seen = web.send(
            run.servers.apps[0], request, author.token, author.address, {request.route: 0}
        )
        run.expect(seen.json.get("you") is None, "an author has their hosted bot's seat")
        resign = {"type": "resign"}
        resign |= {"step": game.table.wait.step, **signature(run, names[0], game, resign)}
        _for_entrant(run, ladder, host, names[0])("POST /v1/games/{id}/commands", game.id, resign)
        run.work()
        run.findings.reached["a hosted game"] += ladder.games_played

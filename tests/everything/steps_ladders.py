"""Steps on ladders and disputes."""

from domain.log.timestamps import timestamp
from roost.evidence.protocol.entries import signed_terms
from roost.evidence.protocol.signatures import Signer
from tests.everything import read_ladders
from tests.everything.invariants import read_around
from tests.everything.limits import LIMITS
from tests.everything.model import plain
from tests.everything.steps import BOTS, GAMES, NAMES, any_text, anyone, as_typed, step
from tests.everything.steps_tables import private_key_of
from tests.everything.web import Request

_LADDER = "/v1/ladders/{id}"


def _any_ladder(run):
    ladders = list(run.model.ladders.values())
    running = [ladder for ladder in ladders if ladder.status == "running"]
    return run.pick(running if run.chance(0.9) else ladders)


def _roster(run):
    """Return a few names. Those that nobody has registered yet need an entry code."""
    names = NAMES if run.chance(0.25) else list(run.model.players)
    return [as_typed(run, it) for it in run.dice.sample(names, run.dice.choice([2, 2, 3]))]


def _in(run, seconds):
    return timestamp(round((run.time.now() + seconds) * 1000))


def _signed(run, ladder, name, act, version=None, joins=False):
    """Return the `signed` field of an entry or a withdrawal, or now and then none."""
    if not run.chance(0.9 if ladder.terms["signed_entries"] else 0.6):
        return {}
    return signed_entry(ladder, name, act, version, joins)


def signed_entry(ladder, name, act, version, joins):
    shown = {"terms": signed_terms(ladder.terms), "seen": ladder.seq}
    asked = {"ladder": ladder.id, "name": name, "act": act, "version": version, "joins": joins}
    statement = Signer(private_key_of(name)).sign("entry", asked | shown)
    return {"signed": {field: statement[field] for field in (*shown, "key", "signature")}}


@step(2)
def create_ladder(run):
    dice, name = run.dice, anyone(run)
    terms = {
        "name": any_text(run),
        "game": dice.choice(GAMES),
        "players": dice.choice([2, 2, 2, 3]),
        "bots": dice.sample(BOTS, dice.choice([0, 0, 1, 1, 2])),
        "games": dice.choice([2, 4, 6]),
        "move_seconds": dice.choice([15, 60]),
        "concurrency": dice.choice([1, 2]),
        "private": run.chance(0.2),
        "wait_for_player": run.chance(0.8),
        "grace_seconds": dice.choice([20, 600]),
        "signed_entries": run.chance(0.3),
        "scoring": dice.choice([1, 2]),
    }
    if run.chance(0.4):
        terms |= {"schedule": "round_robin", "allowed": _roster(run), "wait_for_player": False}
    rarer = {
        "allowed": _roster(run),
        "entry_code": run.entry_code,
        "starts_at": _in(run, 30),
        "ends_at": _in(run, 2000),
        "games_per_hour": 120,
    }
    terms |= {term: value for term, value in rarer.items() if run.chance(0.15)}
    if "allowed" in terms and run.chance(0.6):
        terms["entry_code"] = run.entry_code
    own = [it for it in run.model.ladders.values() if it.terms["creator"] == name]
    has_room = sum(ladder.status == "running" for ladder in own) < LIMITS["ladders"]
    if (answer := run.act(name, "POST /v1/ladders", body=terms)).ok:
        run.expect(has_room, "a new ladder passes the limit on ladders")
        for _ in range(dice.randrange(4)):
            enter_ladder(run, run.model.ladders[answer.json["id"]])


@step(5)
def enter_ladder(run, ladder=None):
    if not (ladder := ladder or _any_ladder(run)):
        return
    entered = [it.name for it in ladder.entrants.values() if it.status == "entered"]
    listed = [plain(it) for it in ladder.terms["allowed"] or () if it not in entered]
    name = anyone(run, *(it for it in run.model.players if plain(it) in listed))
    body = {
        "joins": run.chance(0.9 if ladder.terms["signed_entries"] else 0.5),
        "version": run.dice.choice([None, None, None, "v1", "v2"]),
        "code": run.entry_code.upper() if run.chance(0.9) else "a guess",
    }
    body |= _signed(run, ladder, name, "enter", body["version"], body["joins"])
    if run.act(name, f"POST {_LADDER}/entries", ladder.id, body).ok:
        run.expect(ladder.entrants[name].status == "entered", "an entry was not recorded")


@step(1)
def leave_ladder(run):
    if (ladder := _any_ladder(run)) and (entrant := run.pick(ladder.entrants)):
        if run.chance(0.5):
            name, query = anyone(run, entrant), {}
        else:
            name, query = anyone(run, ladder.terms["creator"]), {"name": as_typed(run, entrant)}
        request = Request(f"DELETE {_LADDER}/entries", ladder.id, query=query)
        if not query and (body := _signed(run, ladder, name, "withdraw")):
            request = Request(f"POST {_LADDER}/withdrawals", ladder.id, body)
        if run.insist(name, request).ok:
            status = ladder.entrants[entrant if query else name].status
            run.expect(status != "entered", "an entrant who left is still entered")


@step(2)
def edit_ladder(run):
    if ladder := _any_ladder(run):
        changes = {
            "name": any_text(run),
            "paused": not ladder.terms["paused"] and run.chance(0.5),
            "allowed": run.dice.choice([None, _roster(run)]),
            "bots": run.dice.sample(BOTS, run.dice.randrange(2)),
            "games": run.dice.choice([2, 8]),
            "entry_code": run.dice.choice([None, run.entry_code]),
        }
        body = dict(run.dice.sample(list(changes.items()), run.dice.choice([1, 2])))
        name = anyone(run, ladder.terms["creator"])
        if run.act(name, f"PATCH {_LADDER}", ladder.id, body).ok:
            run.expect(name == ladder.terms["creator"], "a stranger edits a ladder")


@step(0.8)
def stop_ladder(run):
    if ladder := _any_ladder(run):
        name = anyone(run, ladder.terms["creator"])
        if run.insist(name, Request(f"DELETE {_LADDER}", ladder.id)).ok:
            is_right = name == ladder.terms["creator"] and ladder.status != "running"
            run.expect(is_right, "a ladder is stopped by a stranger, or not at all")


@step(0.3)
def verify_ladder(run):
    if ladder := run.pick(run.model.ladders.values()):
        read_ladders.verify(run, ladder)


@step(2)
def report_a_fault(run):
    running = run.model.games_that_are("running")
    if game := run.pick(it for it in running if it.ladder and it.table.awaited("player")):
        name = game.table.seats[game.table.awaited("player")[0]].name
        run.act(name, "POST /v1/games/{id}/faults", game.id, {"step": game.table.wait.step})


@step(4)
def dispute(run):
    games = [game for game in run.model.games.values() if game.names("player")]
    on_ladders = [game for game in games if game.ladder]
    hosts = {it: ladder.terms["creator"] for it, ladder in run.model.ladders.items()}
    for_a_host = [game for game in on_ladders if hosts[game.ladder] not in game.names("player")]
    if game := run.pick(run.dice.choice([games, on_ladders, for_a_host]) or games):
        body = {"reason": any_text(run), "seq": run.dice.randint(1, game.table.seq)}
        name = anyone(run, *game.names("player"))
        if (answer := run.act(name, "POST /v1/games/{id}/disputes", game.id, body)).ok:
            filed = game.disputes[answer.json["id"]]
            is_right = (filed["name"], filed["reason"]) == (name, body["reason"])
            run.expect(is_right, "a dispute is not stored as it was filed")


@step(4)
def rule(run):
    """The ladder's host or the operator closes a dispute."""
    games = run.model.games.values()
    pending = [(it, each) for it in games for each in it.disputes.values() if not each["ruling"]]
    if not pending:
        return
    game, filed = run.pick([it for it in pending if it[0].ladder] or pending)
    status, ruling = run.dice.choice(["upheld", "upheld", "rejected"]), any_text(run)
    if game.ladder and run.chance(0.8):
        host = run.model.ladders[game.ladder].terms["creator"]
        name, body = anyone(run, host), {"dispute": filed["id"], "status": status, "ruling": ruling}
        if not run.act(name, f"POST {_LADDER}/rulings", game.ladder, body).ok:
            return
        run.expect(name == host and name not in game.names("player"), "the wrong player rules")
    else:
        run.note(f"the operator closes {filed['id']} as {status}: {ruling}")
        run.servers.close_dispute(filed["id"], status, ruling)
        run.catch_up()
    run.expect((filed["status"], filed["ruling"]) == (status, ruling), "a ruling is not stored")
    run.findings.reached["a voided game"] += game.is_voided
    read_around(run, game)

"""Steps before and after play: creating, joining, leaving, waiting, rematches and quick match."""

from nacl.signing import SigningKey

from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.committed_entropy import committed_entropy, prove_entropy
from roost.evidence.protocol.seat_keys import bound_key
from tests.everything import read_games, read_lists
from tests.everything.limits import LIMITS
from tests.everything.steps import BOTS, GAMES, anyone, as_typed, step
from tests.everything.steps_operator import ban
from tests.everything.web import Request


def private_key_of(name):
    return name.encode().ljust(32, b".")


def _key_of(name):
    return SigningKey(private_key_of(name))


def _signed(name, game, seat, step_number, command):
    key, table = _key_of(name), game.table
    shown = {"seen": {"seq": table.seq, "hash": table.hash}, "key": bytes(key.verify_key).hex()}
    statement = {"game": game.id, "name": name, "seat": seat, "step": step_number, **shown}
    message = b"roost/1/statement/" + canonical({**statement, "command": command, "replaces": None})
    return {**shown, "signature": key.sign(message).signature.hex()}


def signature(run, name, game, command):
    """Return the `signed` field for a seat that has a key. Now and then, an override."""
    table, seat = game.table, game.table.seat_of(name)
    key = None if seat is None else bound_key(table.seats[seat].entropy)
    if key is None:
        return {}
    if command["type"] != "leave" and run.chance(0.1):
        return {"signed": {"replaces": key}}
    return {"signed": _signed(name, game, seat, table.wait.step, command)}


def committed_join(name, game):
    """Return the body of a join with the entropy that the player's key has fixed."""
    key, created = bytes(_key_of(name).verify_key).hex(), game.events[0]["hash"]
    proof = prove_entropy(private_key_of(name), created)
    body = {"entropy": committed_entropy(key, created, proof)}
    return body | {"signed": _signed(name, game, None, 0, {"type": "join", **body}), "proof": proof}


def take_seat(run, name, game):
    body = {"entropy": run.dice.randbytes(16).hex()} if game.ladder or run.chance(0.7) else {}
    if body and run.chance(0.5):
        body["entropy"] = f"ed25519:{bytes(_key_of(name).verify_key).hex()}:{body['entropy']}"
        body["signed"] = _signed(name, game, None, 0, {"type": "join", **body})
    if (ladder := run.model.ladders.get(game.ladder)) and name in game.names("reserved"):
        key = bytes(_key_of(name).verify_key).hex()
        if key in ladder.games[game.id].keys and (
            ladder.terms["signed_entries"] or run.chance(0.9)
        ):
            body = committed_join(name, game)
            run.findings.reached["committed entropy"] += 1
    invite = game.invite if run.chance(0.9) else None
    is_invited = game.table.status == "waiting" and name in game.names("reserved")
    answer = run.act(name, "POST /v1/games/{id}/join", game.id, body, invite=invite)
    if answer.ok:
        run.expect(name in game.names("player"), "a join was accepted, but gave no seat")
    elif is_invited:
        run.expect(answer.status in (401, 429), "a reserved seat is refused", answer.text)


def _check_new_table(run, name, hosted_before, answer, what):
    """Check a table that a request has just made, against the limit and the bans."""
    if answer.ok and answer.changed:
        game = run.model.games[answer.json["id"]]
        run.expect(hosted_before < LIMITS["open_games"], f"{what} passes the limit on open games")
        banned = [it for it in game.names("reserved") if it in run.model.banned]
        run.expect(not banned, f"{what} reserves a seat for a banned player", f"{name}: {banned}")


@step(9)
def create_game(run):
    dice, name, kind = run.dice, anyone(run), run.dice.choice(GAMES)
    others = dice.sample(list(run.model.players), 2)
    seats = [
        dice.choice([{}, {}, {"player": as_typed(run, it)}, {"bot": dice.choice(BOTS)}])
        for it in [name, *others][: dice.choice([2, 2, 2, 3])]
    ]
    options = {
        "move_seconds": dice.choice([None, 15, 60, 600]),
        "bot_delay_ms": dice.choice([0, 1500]),
        "private": run.chance(0.25),
    }
    if kind == "piou-piou":
        options["max_turns"] = dice.choice([6, 20])
    hosted = run.model.count_unfinished(name, created=True)
    body = {"game": kind, "seats": seats, "options": options}
    answer = run.act(name, "POST /v1/games", body=body)
    _check_new_table(run, name, hosted, answer, "a new table")
    if answer.ok and run.chance(0.6):
        take_seat(run, name, run.model.games[answer.json["id"]])


@step(1)
def ask_for_a_hint(run):
    running = run.model.games_that_are("running")
    game = run.pick(it for it in running if len(it.names("player")) == 1)
    if game and (name := game.names("player")[0]) not in run.model.banned:
        read_games.hint(run, name, game)


@step(12)
def join(run):
    waiting = run.model.games_that_are("waiting")
    if game := run.pick(waiting if run.chance(0.95) else run.model.games.values()):
        take_seat(run, anyone(run, *game.names("reserved")), game)


@step(2)
def leave(run):
    if game := run.pick(it for it in run.model.games_that_are("waiting") if it.names("player")):
        name = anyone(run, *game.names("player"))
        body = signature(run, name, game, {"type": "leave"})
        if body or run.chance(0.4):
            answer = run.insist(name, Request("POST /v1/games/{id}/leave", game.id, body))
        else:
            answer = run.insist(name, Request("DELETE /v1/games/{id}/join", game.id))
        if answer.ok:
            run.expect(name not in game.names("player"), "leaving keeps the seat")


@step(2)
def cancel(run):
    if game := run.pick(run.model.games_that_are("waiting")):
        creator = game.table.created["creator"]
        name = anyone(run, creator)
        answer = run.insist(name, Request("DELETE /v1/games/{id}", game.id))
        may_cancel = name == creator and name not in run.model.banned
        run.expect(answer.ok == may_cancel == bool(game.table.result), "the wrong player cancels")


@step(2)
def decline(run):
    if game := run.pick(it for it in run.model.games_that_are("waiting") if it.names("reserved")):
        name = anyone(run, *game.names("reserved"))
        is_barred = game.ladder or name in run.model.banned
        seat = None if is_barred else game.table.seat_of(name, "reserved")
        if (answer := run.act(name, "POST /v1/games/{id}/decline", game.id)).status != 429:
            is_right = answer.ok == (seat is not None) == bool(game.table.result)
            run.expect(is_right and game.declined_by == seat, "the wrong player declines")


@step(3)
def rematch(run):
    if game := run.pick(run.model.games_that_are("finished")):
        name = anyone(run, *game.names("player", "reserved"))
        hosted = run.model.count_unfinished(name, created=True)
        answer = run.act(name, "POST /v1/games/{id}/rematch", game.id)
        _check_new_table(run, name, hosted, answer, "a rematch")
        if answer.ok:
            run.expect(not answer.json["result"], "a rematch is a game that has ended")


@step(2)
def wait_at_a_table(run):
    """A member waits at an open table in one of the ways that keep it on offer."""
    game = run.pick(it for it in run.model.games_that_are("waiting") if it.names("open"))
    name = game and run.pick(it for it in game.members() if it not in run.model.banned)
    if not name:
        return
    run.pass_time(run.dice.choice([1, 100, 301]))
    ways = [
        Request("GET /v1/games/{id}", game.id),
        Request("GET /v1/games/{id}", game.id, query={"after": game.table.seq, "wait": 1}),
        Request("GET /v1/games/{id}/stream", game.id),
        Request("POST /v1/commands", body={"following": {game.id: None}, "wait": 1}),
    ]
    if name in game.names("player"):
        ways += [Request("GET /v1/me/stream"), Request("POST /v1/commands", body={"wait": 1})]
    request, began = run.dice.choice(ways), run.time.now()
    run.note(f"{name} waits at {game.id} by {request}")
    if (answer := run.insist(name, request)).ok:
        game.visited = began
        if answer.is_stream:
            answer.messages()
            answer.close()
        read_lists.open_tables(run, None)


@step(3)
def quick_match(run):
    house = run.dice.choice([None, *BOTS])
    name = anyone(run)
    if (game := run.queue.ask(name, run.dice.choice(GAMES), house)) and run.chance(0.6):
        take_seat(run, name, game)


@step(2)
def withdraw_from_quick_match(run, name=None):
    name, kind = name or anyone(run), run.dice.choice(GAMES)
    run.queue.withdraw(name, kind, Request("DELETE /v1/quick-match", query={"game": kind}))


@step(1.5)
def poll_quick_match(run):
    """A few players ask again and again. Some never join, and other things happen meanwhile."""
    kind, free = run.dice.choice(GAMES), run.model.free_players()
    joins = {name: run.chance(0.5) for name in run.dice.sample(free, min(len(free), 3))}
    names = list(joins)[: run.dice.choice([2, 2, 3])]
    for _ in range(run.dice.randint(1, 6)):
        for name in names:
            game = run.queue.ask(name, kind)
            if game and joins[name] and name in game.names("reserved"):
                take_seat(run, name, game)
            if run.chance(0.12):
                run.dice.choice([ban, withdraw_from_quick_match])(run, name)
        run.pass_time(run.dice.choice([2, 8, 9]))

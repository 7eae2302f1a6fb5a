"""Steps on accounts, and what the operator does or suffers: bans, hiding, restarts, outages."""

from domain.log.timestamps import to_millis
from tests.everything.invariants import read_around, settle
from tests.everything.model import Player
from tests.everything.steps import NAMES, any_spelling, step
from tests.everything.web import Request

_CLASSROOM = "10.9.0.1"
_MOST_BANNED = 2


def _wait_for_every_node(run):
    """Wait as `roost admin` does, until no node's cache is older than the act."""
    run.time.advance(1)


@step(1)
def register(run, name=None):
    """Register a name and repeat the request. A name that is taken is refused in any spelling."""
    name = name or run.dice.choice(NAMES)
    if name in run.model.players:
        answer = run.send(None, Request("POST /v1/players", body={"name": any_spelling(run, name)}))
        run.expect(not answer.ok, "a name is registered twice")
        return
    address = run.dice.choice([_CLASSROOM, run.new_address()])
    request = Request("POST /v1/players", body={"name": name}, key=run.dice.randbytes(16).hex())
    if (answer := run.send(None, request, address=address)).ok:
        run.model.players[name] = Player(name, answer.json["token"], address)
        if (again := run.send(None, request, address=address)).status != 429:
            run.same(again.json, answer.json, "a repeated sign-up")


@step(1)
def change_token(run):
    """A player renews their token, or the operator resets it. The old one must then end."""
    player = run.model.players[run.pick(run.model.free_players())]
    old = player.token
    if run.chance(0.5):
        run.note(f"the operator resets the token of {player.name}")
        player.token = run.servers.reset_token(player.name)
        _wait_for_every_node(run)
        while player.other_tokens:
            _check_ended(run, player.other_tokens.popitem()[1]["token"])
    elif (answer := run.insist(player.name, Request("POST /v1/me/token"))).ok:
        player.token = answer.json["token"]
    run.expect(run.read(player.name, "GET /v1/me").ok, "a new token does not work")
    _check_ended(run, old)


def _check_ended(run, token):
    answer = run.send(None, Request("GET /v1/me"), token=token, address=run.new_address())
    run.expect(answer.status == 401, "an old token still works")


@step(2)
def use_several_tokens(run):
    """A player makes or revokes a token, and then tries each one that they have."""
    player = run.model.players[run.pick(run.model.free_players())]
    name, tokens = player.name, player.other_tokens
    if tokens and run.chance(0.4):
        made = tokens.pop(run.pick(tokens))
        run.insist(name, Request("DELETE /v1/me/tokens/{token_id}", made["id"]))
        _check_ended(run, made["token"])
    else:
        body = {"label": "a program", "scope": run.dice.choice(["full", "read"])}
        answer = run.insist(name, Request("POST /v1/me/tokens", body=body))
        tokens[answer.json["id"]] = answer.json
    for made in tokens.values():
        listed = run.insist(name, Request("GET /v1/me/tokens"), token=made["token"]).json["tokens"]
        run.expect({it["id"] for it in listed} == {"first", *tokens}, "the wrong tokens are listed")
        game = run.pick(it for it in run.model.games.values() if name in it.members())
        if game and made["scope"] == "read":
            run.insist(name, Request("GET /v1/games/{id}", game.id), token=made["token"])
            request = Request("POST /v1/games/{id}/commands", game.id, {"type": "resign"})
            answer = run.insist(name, request, token=made["token"])
            run.expect(answer.status == 403, "a token for reading makes a move")


@step(1.5)
def ban(run, name=None):
    name = name or run.dice.choice(run.model.free_players())
    if len(run.model.banned) < _MOST_BANNED and name not in run.model.banned:
        run.note(f"the operator bans {name}")
        run.servers.ban(name)
        _wait_for_every_node(run)
        run.findings.reached["a ban"] += 1
        _note_ban(run, name)


@step(1)
def close_account(run):
    """A player closes their account. Before a worker sees to it, the schedule may be lost."""
    if len(run.model.banned) < _MOST_BANNED:
        name = run.dice.choice(run.model.free_players())
        answer = run.insist(name, Request("DELETE /v1/me"))
        running = (it.terms for it in run.model.ladders.values() if it.status == "running")
        if any(terms["hosted"] and terms["creator"] == name for terms in running):
            run.expect(answer.status == 403, "a host leaves a contest that nobody else can run")
            return
        run.findings.reached["a closed account"] += 1
        if run.chance(0.2):
            run.note("the operator rebuilds what was lost")
            run.stored.forget_derived()
            run.expect(not run.servers.rebuild(), "a rebuild meets problems")
        _note_ban(run, name, is_own_wish=True)
        run.same(answer.json, {"alias": run.model.shown_name(name)}, "a closed account")
        detail = run.insist(name, Request("GET /v1/me")).json["detail"]
        run.expect("closed" in detail, "a closed account's refusal does not say so", detail)


def _note_ban(run, name, is_own_wish=False):
    run.model.set_banned(name, True, is_own_wish)
    run.queue.forget(name)
    run.shut_outs += 1
    run.catch_up()
    settle(run)


@step(1.5)
def unban(run):
    if name := run.pick(run.model.banned):
        run.note(f"the operator lifts the ban on {name}")
        run.servers.unban(run.dice.choice([name, run.model.shown_name(name)]))
        _wait_for_every_node(run)
        run.model.set_banned(name, False)


@step(2.5)
def hide(run):
    """Hide a game or a ladder: often a game that something else refers to."""
    model, games = run.model, list(run.model.games.values())
    kinds = [
        list(model.games),
        list(model.ladders),
        [game.id for game in games if game.ladder],
        [game.id for game in games if game.ladder and game.disputes],
        [it["game"] for ladder in model.ladders.values() for it, _ in ladder.rulings.values()],
        [game.table.created["rematch_of"] for game in games],
    ]
    if some_id := run.pick(it for it in run.dice.choice(kinds) if it and it not in model.hidden):
        run.note(f"the operator hides {some_id}")
        run.servers.hide(some_id)
        _wait_for_every_node(run)
        model.hidden.append(some_id)
        run.expect(not run.catch_up(), "hiding changes a log")
        run.shut_outs += 1
        if some_id in model.games:
            read_around(run, model.games[some_id])


@step(0.8)
def unhide(run):
    if some_id := run.pick(run.model.hidden):
        run.note(f"the operator shows {some_id} again")
        run.servers.unhide(some_id)
        _wait_for_every_node(run)
        run.model.hidden.remove(some_id)


@step(0.2)
def stop_anyones_ladder(run):
    if ladder := run.pick(run.model.ladders.values()):
        run.note(f"the operator stops {ladder.id}")
        run.servers.stop_ladder(ladder.id)
        run.catch_up()
        run.expect(ladder.status != "running", "the operator cannot stop a ladder")


@step(0.5)
def lose_caches(run):
    node = run.dice.choice([0, 1, "the workers"])
    run.note(f"restart: {node}")
    if node == "the workers":
        run.servers.restart_workers()
        return
    while run.streams:
        run.streams.pop().answer.close()
    run.servers.restart(node)


@step(0.5)
def rebuild(run):
    """Rebuild, half the time after the derived keys have been lost."""
    is_lost = run.chance(0.5)
    run.note("the operator rebuilds" + " what was lost" * is_lost)
    if is_lost:
        run.stored.forget_derived()
    problems = run.servers.rebuild()
    run.expect(not problems, "a rebuild meets problems", problems)
    run.expect(not run.catch_up(), "a rebuild changes a log")


@step(0.3)
def go_down(run):
    """No web node runs for a while. Nobody may lose a move by it."""
    settle(run)
    seconds = run.dice.choice([10, 100])
    run.note(f"an outage of {seconds} s")
    running = {game: len(game.events) for game in run.model.games_that_are("running")}
    ends = {game: game.table.deadline for game in running}
    began = run.time.now()
    run.time.advance(seconds)
    run.servers.beat()
    run.has_had_outage = True
    settle(run)
    for game, seq in running.items():
        timeouts = [it for it in game.events[seq:] if it["data"].get("by") == "timeout"]
        had_time = ends[game] and to_millis(ends[game]) / 1000 > began + 1
        run.expect(not (timeouts and had_time), "an outage costs a player a move", game.id)
